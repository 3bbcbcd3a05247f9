#pragma once

#include <cstddef>

#include "analyzers/java/object.h"

// The JDK's collections, and copies of them in libraries, recognised by their fields. A listing is incomplete when the
// layout is not known, part of it is missing, or it has more than `most` items.
namespace dumpsleuth {

inline constexpr std::size_t kMostItems = 1'000'000;

struct MapEntry {
  JavaObject node;  // The map's own object that points at the key and the value.
  JavaObject key;
  JavaObject value;
};

// Hash, tree and identity maps, and their unmodifiable or synchronized wrappers.
Listing<MapEntry> entries_of(const JavaObject& map, std::size_t most = kMostItems);

// The non-null elements of an array, list, set, queue or deque.
Listing<JavaObject> elements_of(const JavaObject& collection, std::size_t most = kMostItems);

}  // namespace dumpsleuth
