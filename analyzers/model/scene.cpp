#include "analyzers/model/scene.h"

#include <algorithm>

namespace dumpsleuth {

std::optional<ThreadIndex> Scene::thread_of(const JavaObject& thread) const {
  const ThreadIndex* found = thread_by_object.find(thread.id());
  return found != nullptr ? std::optional(*found) : std::nullopt;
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

}  // namespace dumpsleuth
