#include <fmt/core.h>

#include <set>

#include "analyzers/java/names.h"
#include "analyzers/judge/narration.h"
#include "analyzers/words.h"

namespace dumpsleuth {

std::string verb(std::size_t count, std::string_view plural_form) {
  if (count != 1) return std::string(plural_form);
  if (plural_form == "are") return "is";
  return plural_form == "have" ? "has" : std::string(plural_form) + "s";
}

const Resource* Narration::root_pool() const {
  for (const ResourceIndex index : found.roots) {
    if (graph.resources[index].pool != nullptr) return &graph.resources[index];
  }
  return nullptr;
}

bool Narration::is_guessed() const {
  return std::any_of(found.roots.begin(), found.roots.end(),
                     [&](ResourceIndex r) { return graph.resources[r].is_guessed; });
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
  return resources.size() == 1 ? graph.resources[resources.front()].label : count_of(resources);
}

std::string Narration::waiting_clause() const {
  if (found.waiters.empty()) return "New work has to wait for " + name_of(found.resources);
  return fmt::format("{} {} for {}", counted(found.waiters.size(), "thread"), verb(found.waiters.size(), "wait"),
                     name_of(found.resources));
}

std::string Narration::root_types() const {
  std::set<std::string> types;
  for (const ResourceIndex index : found.roots) {
    const Resource& resource = graph.resources[index];
    if (resource.kind == ResourceKind::Monitor) {
      types.insert(resource.type.empty() ? "a monitor" : resource.type + " monitor");
    } else {
      types.insert(resource.kind == ResourceKind::ClassInit ? "class initialisation" : resource.type);
    }
  }
  return listed(std::vector(types.begin(), types.end()));
}

std::string Narration::who(std::span<const ThreadIndex> threads) const {
  if (threads.size() != 1) return fmt::format("{} ({})", counted(threads.size(), "thread"), scene.names_of(threads));
  const Thread& thread = scene.threads[threads.front()];
  return thread.name.empty() && thread.id ? fmt::format("thread #{}", *thread.id) : scene.names_of(threads);
}

std::string Narration::place_of(ThreadIndex thread) const {
  const std::optional<Frame>& frame = scene.threads[thread].place;
  return frame ? to_string(*frame) : std::string();
}

std::string Narration::in_method(std::span<const ThreadIndex> threads) const {
  std::map<std::pair<std::string_view, std::string_view>, int> counts;
  for (const ThreadIndex thread : threads) {
    if (const std::optional<Frame>& frame = scene.threads[thread].place) ++counts[{frame->class_name, frame->method}];
  }
  const auto commonest =
      std::max_element(counts.begin(), counts.end(), [](const auto& a, const auto& b) { return a.second < b.second; });
  if (commonest == counts.end()) return {};
  return " in " + method_name({commonest->first.first, commonest->first.second});
}

std::string Narration::route_of(const Custody& custody) const {
  std::vector<std::string> steps;
  if (starts_in_thread_local(custody.path)) steps.emplace_back("a ThreadLocal");
  std::string_view container;
  for (const Reference& reference : custody.path) {
    const std::string_view owner =
        reference.is_static ? class_named_by(*scene.heap, reference.from) : scene.object(reference.from).class_name();
    if (container.empty() && !owner.empty()) container = simple_name(owner);
    const bool is_entry = reference.field == "value" || reference.field == "key";
    if (reference.field.empty() || is_jdk_class(owner) || (owner.empty() && is_entry)) continue;
    const std::string type = without_generated_parts(simple_name(owner));
    steps.push_back(
        fmt::format("{}{}{}{}", reference.is_static ? "static " : "", type, type.empty() ? "" : ".", reference.field));
  }
  if (steps.empty()) {
    if (custody.path.size() <= 1) return "a local variable";
    return container.empty() ? "an object of its own" : "a " + std::string(container);
  }
  constexpr std::size_t kMostSteps = 4;
  if (steps.size() > kMostSteps) {
    steps.erase(steps.begin() + 2, steps.end() - 2);
    steps.insert(steps.begin() + 2, "...");
  }
  return joined(steps, " → ");
}

}  // namespace dumpsleuth
