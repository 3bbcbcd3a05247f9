#pragma once

#include <span>
#include <string_view>
#include <unordered_set>

#include "analyzers/java/object.h"

// Tells a secret by where it is kept, since nothing in a bare password shows that it is one.
namespace dumpsleuth {

// Whether the object, as a map's key or the element before another, announces a secret: "password", "--token".
bool announces_a_secret(const JavaObject& key);

// By the field's name, or because it is the value of a pair whose key announces one.
bool is_secret_field(const JavaObject& owner, std::string_view field);

// Those of the objects that some secret field points at. Costs a pass over the heap.
std::unordered_set<ObjectId> kept_as_secrets(const Heap& heap, std::span<const ObjectId> objects);

}  // namespace dumpsleuth
