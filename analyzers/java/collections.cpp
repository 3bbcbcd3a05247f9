#include "analyzers/java/collections.h"

#include <algorithm>
#include <unordered_set>

namespace dumpsleuth {
namespace {

constexpr int kMostWrappers = 8;

// Follows unmodifiable, synchronized and set-from-map wrappers to what holds the data.
JavaObject unwrapped(JavaObject collection) {
  for (int depth = 0; depth < kMostWrappers; ++depth) {
    const JavaObject inner = collection.first_of({"c", "m", "al", "q"});
    if (!inner) break;
    collection = inner;
  }
  return collection;
}

Listing<JavaObject> array_elements(const JavaObject& array, std::size_t most) {
  if (!array) return {.complete = array.is_null()};
  std::vector<Reference> references;
  Listing<JavaObject> elements{.complete = array.heap().references(array.id(), most, references)};
  elements.items.reserve(references.size());
  for (const Reference& reference : references) elements.items.emplace_back(array.heap(), reference.to);
  return elements;
}

// Calls `visit` on each node that `pending` leads to through the `links` fields, until it returns false.
template <typename Visit>
bool walk_nodes(std::vector<JavaObject> pending, std::initializer_list<std::string_view> links, Visit visit) {
  std::reverse(pending.begin(), pending.end());
  std::unordered_set<ObjectId> seen;
  bool complete = true;
  while (!pending.empty()) {
    const JavaObject node = pending.back();
    pending.pop_back();
    if (node.is_unknown()) complete = false;
    if (!node || !seen.insert(node.id()).second) continue;
    if (!visit(node)) return false;
    for (const std::string_view link : links) pending.push_back(node[link]);
  }
  return complete;
}

Listing<MapEntry> linked_entries(const Listing<JavaObject>& heads, std::initializer_list<std::string_view> links,
                                 std::size_t most) {
  Listing<MapEntry> entries;
  const bool walked = walk_nodes(heads.items, links, [&](const JavaObject& node) {
    const JavaObject key = node.first_of({"key", "referent"});
    // ConcurrentHashMap's tree bins and forwarding nodes have no key.
    if (!key && node["hash"].integer() < 0) return !node["nextTable"];
    if (entries.items.size() == most) return false;
    entries.items.push_back({node, key, node.first_of({"val", "value"})});
    return true;
  });
  entries.complete = heads.complete && walked;
  return entries;
}

// IdentityHashMap has keys and values side by side in one array.
Listing<MapEntry> paired_entries(const JavaObject& table, const Listing<JavaObject>& slots, std::size_t most) {
  Listing<MapEntry> entries{.complete = slots.complete && slots.items.size() % 2 == 0};
  for (std::size_t slot = 0; entries.complete && slot < slots.items.size(); slot += 2) {
    if (entries.items.size() == most) return {entries.items, false};
    entries.items.push_back({table, slots.items[slot], slots.items[slot + 1]});
  }
  return entries;
}

}  // namespace

Listing<MapEntry> entries_of(const JavaObject& map, std::size_t most) {
  const JavaObject inner = unwrapped(map);
  if (const JavaObject root = inner["root"]; root || root.is_null()) {
    return linked_entries({{root}, true}, {"right", "left"}, most);
  }
  const JavaObject table = inner["table"];
  const Listing<JavaObject> slots = array_elements(table, std::max(most, most * 2));
  if (table.class_name() == "java.lang.Object[]") return paired_entries(table, slots, most);
  return linked_entries(slots, {"next", "first"}, most);
}

Listing<JavaObject> elements_of(const JavaObject& collection, std::size_t most) {
  if (collection.class_name().ends_with("[]")) return array_elements(collection, most);
  const JavaObject inner = unwrapped(collection);
  if (const JavaObject array = inner.first_of({"elementData", "array", "elements", "items", "queue", "a"});
      array.class_name().ends_with("[]")) {
    return array_elements(array, most);
  }

  Listing<JavaObject> elements;
  if (const JavaObject head = inner.first_of({"first", "head"});
      (head || head.is_null()) && inner["table"].is_absent()) {
    elements.complete = walk_nodes({head}, {"next"}, [&](const JavaObject& node) {
      const JavaObject item = node["item"];
      if (item && elements.items.size() == most) return false;
      if (item) elements.items.push_back(item);
      return !item.is_unknown() && !item.is_absent();
    });
    return elements;
  }

  const Listing<MapEntry> entries = entries_of(inner["map"] ? inner["map"] : inner, most);
  elements.complete = entries.complete;
  for (const MapEntry& entry : entries.items) {
    if (entry.key) elements.items.push_back(entry.key);
  }
  return elements;
}

}  // namespace dumpsleuth
