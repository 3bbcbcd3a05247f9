#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "parsers/heap/heap.h"

namespace dumpsleuth {

// What a user's words name in a heap.
struct Target {
  std::vector<ObjectId> objects;          // The object, the threads, or the classes' first instances.
  std::vector<const HeapClass*> classes;  // When it was a class's name.
  std::uint64_t count = 0;                // How many objects there are in all.
  bool is_also_thread = false;            // A thread has the class's name.
};

// Before a name, it asks for the thread.
inline constexpr std::string_view kThreadPrefix = "thread:";

// Takes an address as jstack or MAT print it, a class's name with or without its package, or a thread's name.
// Throws InputError when it names nothing.
Target find_target(const Heap& heap, std::string_view words, std::size_t most);

// The objects, or for classes without instances their Class objects.
std::vector<ObjectId> objects_or_classes(const Target& target);

}  // namespace dumpsleuth
