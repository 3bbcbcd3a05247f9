#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/frame.h"

namespace dumpsleuth {

// An object's address; 0 is null. An object whose address the evidence does not give has a made-up one.
using ObjectId = std::uint64_t;
inline constexpr ObjectId kFirstMadeUpId = 0xFFFF'0000'0000'0000;
constexpr bool is_address(ObjectId id) { return id != 0 && id < kFirstMadeUpId; }

struct HeapClass {
  ObjectId id = 0;                       // Of the Class object.
  std::string name;                      // As in Java source: "java.util.HashMap$Node[]", "byte[]".
  const HeapClass* super = nullptr;      // The chain always ends.
  std::vector<std::string_view> fields;  // The instance fields that this class itself declares.
  bool layout_known = false;             // Whether `super` and `fields` are given at all.
  std::uint32_t index = 0;               // In Heap::classes().
};

struct Value {
  enum class Kind : std::uint8_t {
    Unknown,  // The evidence does not say.
    Absent,   // The evidence shows that there is no such field.
    Reference,
    Integer,  // Also char, and boolean as 0 or 1.
    Real,     // `bits` is a double.
  };
  Kind kind = Kind::Unknown;
  std::uint64_t bits = 0;

  static Value absent() { return {Kind::Absent, 0}; }
  static Value reference(ObjectId id) { return {Kind::Reference, id}; }
  static Value integer(std::int64_t number) { return {Kind::Integer, static_cast<std::uint64_t>(number)}; }
  bool operator==(const Value&) const = default;
};

// `from` points at `to`. A static field's `from` is the Class object.
struct Reference {
  ObjectId from = 0;
  ObjectId to = 0;
  std::string_view field;   // Empty for an element of an array, or when the evidence does not name the field.
  std::uint32_t index = 0;  // Of the element.
  bool is_static = false;
};

struct Local {
  ObjectId object = 0;
  int frame = -1;  // Index in the stack; -1 when unknown.
};

// A thread that was alive. Its name, id and parkBlocker are fields of `object`.
struct HeapThread {
  ObjectId object = 0;
  Stack stack;                // Empty when unknown.
  std::vector<Local> locals;  // Java and JNI locals.
};

// A list, and whether the evidence shows that nothing is missing from it.
template <typename T>
struct Listing {
  std::vector<T> items;
  bool complete = false;
};

struct HeapSource {
  std::string file;
  std::string format;                   // "hprof", "heap.json" or "mat".
  std::optional<std::int64_t> time_ms;  // Since the epoch.
  bool threads_complete = false;        // Every platform thread is listed, with all its locals.
  std::vector<std::string> losses;      // Sentences on what was cut off or damaged. Nothing here is then proven.
};

class HeapContents;

// The one view of a heap, whatever file it came from. Every method accepts any id, and is safe to call concurrently.
class Heap {
 public:
  Heap() = default;
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  virtual ~Heap() = default;

  virtual const HeapSource& source() const = 0;
  virtual std::span<const HeapClass* const> classes() const = 0;
  virtual std::span<const HeapThread> threads() const = 0;

  // Null when the object or its class is not in the evidence. For a Class object, java.lang.Class or null.
  virtual const HeapClass* class_of(ObjectId object) const = 0;
  // Where a subclass hides a field, the superclass's is meant: applications extend the classes that we know.
  virtual Value field(ObjectId object, std::string_view name) const = 0;
  virtual Value static_field(const HeapClass& owner, std::string_view name) const = 0;
  // The content of a java.lang.String, or of a char[] (a thread's name before JDK 9), as UTF-8.
  virtual std::optional<std::string> text(ObjectId string) const = 0;
  // Tells a heap that is being summarised what may be kept of a string. No other text gets into the summary.
  virtual void allow_text(ObjectId /*string*/, std::string_view /*allowed*/) const {}

  // Appends the object's non-null references: fields, or elements in order. When it has more than `most`, stops there.
  // Returns whether those are all.
  virtual bool references(ObjectId object, std::size_t most, std::vector<Reference>& out) const = 0;
  // The non-null static references of all classes.
  virtual std::vector<Reference> static_references() const = 0;

  // Objects that have all of these fields, garbage included, ordered by id. Structure finds relocated copies of a
  // class, and subclasses. Cheap when few objects match.
  virtual Listing<ObjectId> objects_with(std::span<const std::string_view> fields) const = 0;
  // References to any of `targets` from objects (garbage included) and static fields, ordered by `from`.
  // Costs a pass over the heap, so ask for many at once. Incomplete when there are more than `most`.
  virtual Listing<Reference> referrers(std::span<const ObjectId> targets, std::size_t most) const = 0;

  // Sizes, roots and passes over all objects. Null when the heap does not offer them.
  virtual const HeapContents* contents() const { return nullptr; }
};

}  // namespace dumpsleuth
