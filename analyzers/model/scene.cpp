#include "analyzers/model/scene.h"

#include <algorithm>

#include "analyzers/words.h"

namespace dumpsleuth {

std::optional<ThreadIndex> Scene::thread_of(const JavaObject& thread) const {
  const auto found = thread_by_object.find(thread.id());
  if (found == thread_by_object.end()) return std::nullopt;
  return found->second;
}

std::vector<JavaObject> Scene::locals(const Thread& thread, std::size_t first, std::size_t last) const {
  if (thread.roots == nullptr) return {};
  std::vector<Local> chosen = thread.roots->locals;
  const auto depth = [](const Local& local) { return static_cast<std::size_t>(local.frame); };  // Unknown is last.
  std::erase_if(chosen,
                [&](const Local& local) { return local.frame >= 0 && (depth(local) < first || depth(local) > last); });
  std::stable_sort(chosen.begin(), chosen.end(), [&](const Local& a, const Local& b) { return depth(a) < depth(b); });
  std::vector<JavaObject> objects;
  objects.reserve(chosen.size());
  for (const Local& local : chosen) objects.push_back(object(local.object));
  return objects;
}

Citation Scene::cite(ThreadIndex thread) const {
  const Thread& cited = threads[thread];
  if (cited.dumped != nullptr && !cited.moved && (cited.dumped->line != 0 || !cited.object)) {
    return {.file = cited.dump->file, .line = cited.dumped->line, .thread = thread};
  }
  return {.object = is_address(cited.object.id()) ? cited.object.id() : 0, .thread = thread};
}

std::string Scene::names_of(std::span<const ThreadIndex> indexes) const {
  std::vector<std::string_view> names;
  names.reserve(indexes.size());
  for (const ThreadIndex index : indexes) names.push_back(threads[index].name);
  return names_in_short(names);
}

std::string Scene::how_to_get(Need need) const {
  const bool is_partial = heap != nullptr && heap->source().format != "hprof";
  return is_partial ? heap->how_to_get(need) : std::string(kTakeHeapDump);
}

}  // namespace dumpsleuth
