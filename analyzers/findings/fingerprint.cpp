#include "analyzers/findings/fingerprint.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "analyzers/java/names.h"
#include "analyzers/stacks/frames.h"

namespace dumpsleuth {
namespace {

// "com.shop.orders" of "com.shop.orders.db.OrderStore".
std::string_view leading_packages(std::string_view class_name) {
  std::size_t end = 0;
  for (int part = 0; part < 3 && class_name.find('.', end + 1) != std::string_view::npos; ++part) {
    end = class_name.find('.', end + 1);
  }
  return class_name.substr(0, end);
}

// FNV-1a: std::hash may differ between builds.
std::uint64_t stable_hash(std::string_view text) {
  std::uint64_t hash = 0xCBF2'9CE4'8422'2325;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100'0000'01B3;
  return hash;
}

// Only what a thread dump alone shows too, so that the heap's presence makes no difference.
std::string resource_part(const Resource& resource) {
  if (resource.kind == ResourceKind::Future || resource.kind == ResourceKind::Executor) return "task";
  const bool has_own_type = resource.kind == ResourceKind::Pool || resource.kind == ResourceKind::Monitor;
  return fmt::format("{} {}", to_string(resource.kind), has_own_type ? resource.type : "");
}

std::string method_part(const Frame& frame) {
  return without_generated_parts(frame.class_name) + " " + without_generated_parts(frame.method);
}

// Applications borrow through one helper, so it is the helper's caller that tells their bugs apart.
std::string caller_part(const Thread& thread) {
  const auto caller = std::find_if(thread.stack.begin(), thread.stack.end(), [&](const Frame& frame) {
    return frame.class_name != thread.place->class_name && is_application_frame(frame);
  });
  return caller == thread.stack.end() ? "" : method_part(*caller);
}

void add_culprit_parts(const Scene& scene, const WaitGraph& graph, const Case& found, std::set<std::string>& parts) {
  std::map<std::string, std::set<std::string>> callers_by_method;
  std::set<const Frame*> seen;
  for (const ThreadIndex index : found.culprits) {
    const Thread& thread = scene.threads[index];
    const Wait* wait = graph.active_wait(index);
    const bool is_off_cycle = !found.cycle.empty() && wait != nullptr &&
                              !std::binary_search(found.roots.begin(), found.roots.end(), wait->resource);
    if (is_off_cycle || !thread.place || !seen.insert(thread.stack.data()).second) continue;
    const bool borrows = wait != nullptr && graph.resources[wait->resource].kind == ResourceKind::Pool;
    callers_by_method[method_part(*thread.place)].insert(borrows ? caller_part(thread) : "");
  }
  // With several callers the method itself is at fault, and which of them are caught is chance.
  for (const auto& [method, callers] : callers_by_method) {
    parts.insert(callers.size() == 1 ? method + " " + *callers.begin() : method);
  }
}

}  // namespace

std::string fingerprint_of(const Scene& scene, const WaitGraph& graph, const Case& found) {
  std::set<std::string> parts;
  for (const ResourceIndex index : found.roots) parts.insert(resource_part(graph.resources[index]));
  add_culprit_parts(scene, graph, found, parts);
  // Who happens to wait behind a cause varies, so without culprits only their application counts.
  for (const ThreadIndex waiter : found.culprits.empty() ? found.waiters : std::span<const ThreadIndex>()) {
    if (const std::optional<Frame>& place = scene.threads[waiter].place)
      parts.emplace(leading_packages(place->class_name));
  }

  std::string text(to_string(found.kind));
  for (const std::string& part : parts) text += "\n" + part;
  return fmt::format("v1-{:016x}", stable_hash(text));
}

}  // namespace dumpsleuth
