#include "analyzers/memory/loaders.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "analyzers/java/object.h"
#include "parsers/heap/heap_contents.h"

namespace dumpsleuth {
namespace {

// Tomcat's loaders, and those of the servers that grew from it.
bool was_stopped(const JavaObject& loader) {
  const std::string state = loader.heap().text(loader["state.name"].id()).value_or("");
  return state == "STOPPED" || state == "DESTROYED" ||
         (loader["started"].integer() == 0 && !loader["resourceEntries"].is_absent());
}

}  // namespace

std::vector<ClassLoaderInfo> class_loaders_of(const Heap& heap) {
  std::map<ObjectId, std::vector<const HeapClass*>> by_loader;
  for (const HeapClass* type : heap.classes()) by_loader[heap.contents()->origin_of(*type).loader].push_back(type);

  std::unordered_map<std::string_view, int> copies;
  const auto is_defined_again = [&](const HeapClass* type) {
    if (copies.empty()) {
      for (const HeapClass* other : heap.classes()) ++copies[other->name];
    }
    return copies[type->name] > 1;
  };
  std::vector<ClassLoaderInfo> loaders;
  loaders.reserve(by_loader.size());
  for (auto& [id, classes] : by_loader) {
    const JavaObject loader(heap, id);
    const bool is_replaced = loader["ucp.closed"].integer() == 1 && std::ranges::any_of(classes, is_defined_again);
    loaders.push_back({id, std::move(classes), is_replaced || was_stopped(loader)});
  }
  return loaders;
}

}  // namespace dumpsleuth
