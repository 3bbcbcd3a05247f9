#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "parsers/heap/heap.h"

namespace dumpsleuth {

// What a Value does not tell of its Java type.
enum class Notation : std::uint8_t { Plain, Boolean, Char, Byte, Float };

// A field, or an element of an array.
struct Member {
  std::string_view name;  // Empty for an element.
  Value value;
  Notation notation = Notation::Plain;
};

struct ObjectDetails {
  std::optional<std::uint64_t> shallow_bytes;
  std::optional<std::uint64_t> length;    // Of an array.
  const HeapClass* represents = nullptr;  // For a Class object, whose members are its static fields.
  std::vector<Member> members;            // A superclass's fields come first.
};

struct GcRoot {
  enum class Kind : std::uint8_t { Thread, Local, JniLocal, JniGlobal, SystemClass, Monitor, Other };
  ObjectId object = 0;
  Kind kind = Kind::Other;
  ObjectId thread = 0;           // Whose local it is.
  const Frame* frame = nullptr;  // Null when unknown.
};

struct ClassTotal {
  std::uint64_t instances = 0;
  std::uint64_t shallow_bytes = 0;

  ClassTotal& operator+=(const ClassTotal& more) {
    instances += more.instances;
    shallow_bytes += more.shallow_bytes;
    return *this;
  }
};

// Some of a heap's objects, and all that each keeps alive apart from its own class: what its fields and elements point
// at, and for a Class object its statics, superclass, loader, signers and protection domain.
struct HeapPart {
  static constexpr std::uint32_t kNoClass = UINT32_MAX;
  struct Object {
    ObjectId id = 0;
    std::uint64_t shallow_bytes = 0;
    std::uint32_t class_index = kNoClass;
    std::uint32_t reference_count = 0;  // When references are not asked for, the most that it can have.
  };
  // An array of more elements is among `objects` with no references. Those are read piece by piece.
  static constexpr std::uint32_t kLongArray = 1 << 16;
  std::vector<Object> objects;
  std::vector<Object> long_arrays;   // Only when references are asked for. `reference_count` is the length.
  std::vector<ObjectId> references;  // The first object's, then the second's, and so on.

  void clear() {
    objects.clear();
    long_arrays.clear();
    references.clear();
  }
};

// Who defined a class. Zero for the boot loader, and when unknown.
struct ClassOrigin {
  ObjectId loader = 0;
  ObjectId protection_domain = 0;
};

struct MemoryAccount;

// What memory analysis needs of a heap beyond what a proof does. Safe to call concurrently.
class HeapContents {
 public:
  virtual ~HeapContents() = default;

  // False for a summary, which has only some objects and no sizes.
  virtual bool is_whole_heap() const = 0;
  // By HeapClass::index. Garbage counts.
  virtual std::vector<ClassTotal> class_totals() const = 0;
  // The first `most` objects of exactly these classes, ordered by id.
  virtual std::vector<ObjectId> instances_of(std::span<const HeapClass* const> types, std::size_t most) const = 0;
  // Nothing when there is no such object. An array gives its first `most_elements`.
  virtual std::optional<ObjectDetails> details(ObjectId object, std::size_t most_elements) const = 0;
  // The first of the references that a HeapPart lists between the two. One that is no field has a name such as
  // "<loader>".
  virtual std::optional<Reference> link(ObjectId from, ObjectId to) const = 0;
  // May name objects that the heap lacks.
  virtual std::vector<GcRoot> roots() const = 0;
  virtual ClassOrigin origin_of(const HeapClass&) const { return {}; }
  // The elements of an array of primitives, as the dump has them.
  virtual std::string_view bytes_of(ObjectId) const { return {}; }
  // What a summary has kept of the whole heap's memory, or null.
  virtual const MemoryAccount* stored_account() const { return nullptr; }

  // Tells whoever opened the heap how far some long work on it has come.
  virtual void show_progress(std::string_view /*job*/, std::uint64_t /*done*/, std::uint64_t /*total*/) const {}

  // Together the parts hold every object.
  virtual std::size_t part_count() const = 0;
  // Replaces the content of `out`, whose `references` stay empty unless asked for.
  virtual void read_part(std::size_t part, bool with_references, HeapPart& out) const = 0;
  // The same for some objects of a whole heap, with their references.
  virtual void read_objects(std::span<const ObjectId> /*objects*/, HeapPart& /*out*/) const {}
  // Replaces `out` with the non-null ones among kLongArray elements of a long array.
  virtual void read_elements(ObjectId /*array*/, std::size_t /*first*/, std::vector<ObjectId>& /*out*/) const {}
};

}  // namespace dumpsleuth
