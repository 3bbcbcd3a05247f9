#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "parsers/heap/heap.h"

// Who keeps a heap's memory. A summary stores this in place of the objects, so it has only the names of classes, fields
// and methods, with counts and sizes.
namespace dumpsleuth {

// A place in the code that keeps objects alive.
struct Keeper {
  enum class Kind : std::uint8_t {
    StaticField,
    Field,
    ThreadLocal,  // `member` is the field that has the ThreadLocal. Both names are empty when no field does.
    Local,        // `member` is a method.
    Root,         // The JVM itself keeps an object of the class.
  };
  Kind kind = Kind::Root;
  std::string class_name;
  std::string member;

  auto operator<=>(const Keeper&) const = default;  // NOLINT(modernize-use-nullptr): the compiler's own 0.
};

struct ClassShare {
  std::string name;
  std::uint64_t objects = 0;
  std::uint64_t bytes = 0;

  bool operator==(const ClassShare&) const = default;
};

// One reference on the way from a root.
struct KeepingStep {
  std::string via;  // A field, "[]", "<class>" or "<local>"; empty for the root.
  std::string class_name;
  bool is_class = false;  // Whether it leads to the Class object, whose fields are the static ones.

  bool operator==(const KeepingStep&) const = default;
};

// A frame of one of the heap's threads.
struct ThreadFrame {
  ObjectId thread = 0;
  int frame = -1;

  bool operator==(const ThreadFrame&) const = default;
};

// Where objects pile up. Each object of the heap is charged to at most one owner.
struct MemoryOwner {
  // What the pile is for, as far as the names around it tell.
  enum class Use : std::uint8_t { Collection, Buffer, Listeners, Sessions, Tasks, Queue, UnsentWrites };

  Keeper keeper;                     // The application's, where it has a field near the pile.
  std::optional<Keeper> inside;      // The library's field between that and the pile.
  std::optional<Keeper> in_entries;  // A field of the entries that has a pile of its own.
  std::vector<Keeper> shared_with;   // Others that keep the same entries.
  bool is_applications = false;      // The keeper or the entries are the application's own.
  Use use = Use::Collection;
  std::string container;         // The class of the collection, or of the array.
  ObjectId address = 0;          // Of one container.
  std::uint64_t containers = 1;  // More when each thread, or each instance of the keeper's class, has one.
  std::uint64_t entries = 0;
  std::optional<std::uint64_t> limit;  // What the container is set to evict or refuse at; 0 when it does not say.
  std::uint64_t objects = 0;
  std::uint64_t bytes = 0;
  std::uint64_t native_bytes = 0;
  std::vector<ClassShare> entry_classes;  // What the entries are, outermost first. Bytes include what they keep.
  std::vector<ClassShare> contents;       // The classes that take most of the bytes.
  std::vector<KeepingStep> path;          // To the container.
  std::vector<ObjectId> threads;          // Some of those through whose locals or fields the path leads.
  std::optional<ThreadFrame> used_at;     // Code that had the pile at hand.

  bool operator==(const MemoryOwner&) const = default;
};

// Class loaders that should be gone, or far too many of one kind.
struct LoaderPile {
  std::string loader_class;
  bool are_stopped = false;
  std::uint64_t loaders = 0;
  std::uint64_t classes = 0;
  MemoryOwner pin;  // What keeps most of them. Its bytes are all that the loaders keep.

  bool operator==(const LoaderPile&) const = default;
};

// What an OutOfMemoryError says has run out.
enum class MemoryKind : std::uint8_t { Unknown, Heap, ArraySize, Direct, Classes, Threads };

// What the JDK's own counters say, which takes no search.
struct MemoryGauges {
  std::uint64_t used_bytes = 0;  // Garbage included.
  std::optional<std::uint64_t> max_bytes;
  std::uint64_t direct_bytes = 0;
  std::optional<std::uint64_t> max_direct_bytes;
  std::uint64_t finalizer_queue = 0;
  std::uint64_t stopped_loaders = 0;        // Garbage included.
  std::optional<MemoryKind> earlier_error;  // One that was thrown before the dump.

  bool operator==(const MemoryGauges&) const = default;
};

struct MemoryAccount {
  MemoryGauges gauges;
  std::optional<std::uint64_t> estimated_max_bytes;  // From the addresses, where the gauges have none.
  std::uint64_t live_objects = 0;                    // Strongly reachable.
  std::uint64_t live_bytes = 0;
  std::uint64_t live_native_bytes = 0;
  std::uint64_t soft_bytes = 0;         // The collector frees these when it must.
  std::uint64_t finalizable_bytes = 0;  // Dead, but not yet finalized.
  std::vector<ClassShare> finalizable;  // The commonest classes among those.
  std::vector<MemoryOwner> owners;      // The largest first.
  std::optional<LoaderPile> loaders;
  std::optional<ThreadFrame> error_at;  // The application's innermost frame on the thread that ran out.

  bool operator==(const MemoryAccount&) const = default;
};

}  // namespace dumpsleuth
