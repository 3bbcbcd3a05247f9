#include <fmt/core.h>

#include <set>

#include "analyzers/java/names.h"
#include "analyzers/scene/application.h"
#include "src/wording/narration.h"

namespace dumpsleuth {
namespace {

std::optional<Frame> frame_to_show(const Thread& thread) {
  return thread.history.motion == Motion::Burns ? thread.history.loop_frame : thread.place;
}

}  // namespace

Citation cite(const Scene& scene, ThreadIndex thread) {
  const Thread& cited = scene.threads[thread];
  if (cited.dumped != nullptr && !cited.moved && (cited.dumped->line != 0 || !cited.object)) {
    return {.file = cited.dump->file, .line = cited.dumped->line, .thread = thread};
  }
  return {.object = is_address(cited.object.id()) ? cited.object.id() : 0, .thread = thread};
}

std::string names_of(const Scene& scene, std::span<const ThreadIndex> threads) {
  std::vector<std::string_view> names;
  names.reserve(threads.size());
  for (const ThreadIndex index : threads) names.push_back(scene.threads[index].name);
  return names_in_short(names);
}

const Resource* Narration::root(ResourceKind kind) const {
  for (const ResourceIndex index : found.roots) {
    if (graph.resources[index].kind == kind) return &graph.resources[index];
  }
  return nullptr;
}

bool Narration::is_guessed() const {
  return std::any_of(found.roots.begin(), found.roots.end(),
                     [&](ResourceIndex r) { return graph.resources[r].is_guessed(); });
}

std::vector<ThreadIndex> Narration::victims() const {
  std::vector<ThreadIndex> others;
  std::set_difference(found.waiters.begin(), found.waiters.end(), found.culprits.begin(), found.culprits.end(),
                      std::back_inserter(others));
  return others;
}

std::string Narration::count_of(std::span<const ResourceIndex> resources) const {
  std::vector<std::string> parts;
  for (const auto& group : grouped(resources, [&](ResourceIndex index) { return graph.resources[index].kind; })) {
    const bool all_full = std::all_of(group.begin(), group.end(), [&](ResourceIndex index) {
      const Resource& resource = graph.resources[index];
      return resource.pool != nullptr && resource.capacity >= 0 && resource.in_use >= resource.capacity;
    });
    parts.push_back(all_full ? counted(group.size(), "saturated pool")
                             : counted_resources(graph.resources[group.front()].kind, group.size()));
  }
  return listed(parts);
}

std::string Narration::name_of(std::span<const ResourceIndex> resources) const {
  return resources.size() == 1 ? label(graph.resources[resources.front()]) : count_of(resources);
}

std::string Narration::waiting_clause() const {
  if (found.waiters.empty()) return "New work has to wait for " + name_of(found.resources);
  return fmt::format("{} {} for {}", counted(found.waiters.size(), "thread"), verb(found.waiters.size(), "wait"),
                     name_of(found.resources));
}

std::string Narration::victims_clause() const {
  const std::vector<ThreadIndex> behind = victims();
  if (behind.empty()) return {};
  // Where the culprits are a library's threads, only the victims show the user's own code.
  const auto is_own = [&](const Thread& thread) { return is_at_home(scene, thread); };
  return fmt::format(", with {} waiting behind {}{}", counted(behind.size(), "thread"),
                     found.culprits.size() == 1 ? "it" : "them",
                     scene.any(found.culprits, is_own) ? "" : in_method(scene.those(behind, is_own)));
}

std::string Narration::root_types() const {
  std::set<std::string> types;
  for (const ResourceIndex index : found.roots) types.insert(type_of(graph.resources[index]));
  return listed(std::vector(types.begin(), types.end()));
}

std::string Narration::who(std::span<const ThreadIndex> threads) const {
  if (threads.size() > 1 && scene.all(threads, [](const Thread& thread) { return thread.name.empty(); }))
    return counted(threads.size(), "unnamed thread");
  if (threads.size() != 1) return fmt::format("{} ({})", counted(threads.size(), "thread"), names_of(scene, threads));
  const Thread& thread = scene.threads[threads.front()];
  return thread.name.empty() && thread.id ? fmt::format("thread #{}", *thread.id) : names_of(scene, threads);
}

std::string Narration::place_of(ThreadIndex thread) const {
  const std::optional<Frame> frame = frame_to_show(scene.threads[thread]);
  return frame ? to_string(*frame) : std::string();
}

std::string Narration::in_method(std::span<const ThreadIndex> threads) const {
  std::map<std::pair<std::string_view, std::string_view>, int> counts;
  for (const ThreadIndex thread : threads) {
    if (const std::optional<Frame> frame = frame_to_show(scene.threads[thread]))
      ++counts[{frame->class_name, frame->method}];
  }
  const auto commonest =
      std::max_element(counts.begin(), counts.end(), [](const auto& a, const auto& b) { return a.second < b.second; });
  if (commonest == counts.end()) return {};
  return " in " + method_name({commonest->first.first, commonest->first.second});
}

std::string Narration::route_of(std::span<const Reference> path) const {
  std::vector<std::string> steps;
  if (starts_in_thread_local(path)) steps.emplace_back("a ThreadLocal");
  std::string_view container;
  for (const Reference& reference : path) {
    const std::string_view owner =
        reference.is_static ? class_named_by(*scene.heap, reference.from) : scene.object(reference.from).class_name();
    if (container.empty() && !owner.empty()) container = simple_name(owner);
    const bool is_entry = reference.field == "value" || reference.field == "key";
    if (reference.field.empty() || reference.field.starts_with("arg$") || is_jdk_class(owner) ||
        (owner.empty() && is_entry))
      continue;
    const std::string type = without_generated_parts(simple_name(owner));
    steps.push_back(
        fmt::format("{}{}{}{}", reference.is_static ? "static " : "", type, type.empty() ? "" : ".", reference.field));
  }
  if (steps.empty()) {
    if (path.size() <= 1) return "a local variable";
    return container.empty() ? "an object of its own" : with_article(container);
  }
  constexpr std::size_t kMostSteps = 4;
  if (steps.size() > kMostSteps) {
    steps.erase(steps.begin() + 2, steps.end() - 2);
    steps.insert(steps.begin() + 2, "...");
  }
  return joined(steps, " → ");
}

}  // namespace dumpsleuth
