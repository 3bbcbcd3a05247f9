#include "analyzers/judge/fingerprint.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "analyzers/java/frames.h"
#include "analyzers/java/names.h"
#include "analyzers/words.h"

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

// Applications borrow through a helper or two, so for a pool it takes the innermost call in each of several classes
// to tell their bugs apart.
std::vector<std::string> telling_calls(const Thread& thread, bool borrows) {
  constexpr std::size_t kMostClasses = 3;
  std::vector<std::string> calls{method_part(*thread.place)};
  for (const Frame& frame : application_calls(thread.stack, borrows ? kMostClasses : 0)) {
    if (frame != *thread.place) calls.push_back(method_part(frame));
  }
  return calls;
}

void add_culprit_parts(const Scene& scene, const WaitGraph& graph, const Case& found, std::set<std::string>& parts) {
  std::map<std::string, std::vector<std::string>> common_calls;  // By the innermost.
  std::set<const Frame*> seen;
  for (const ThreadIndex index : found.culprits) {
    const Thread& thread = scene.threads[index];
    const Wait* wait = graph.active_wait(index);
    const bool is_off_cycle = !found.cycle.empty() && wait != nullptr &&
                              !std::binary_search(found.roots.begin(), found.roots.end(), wait->resource);
    if (is_off_cycle || !thread.place || !seen.insert(thread.stack.data()).second) continue;
    const bool borrows = wait != nullptr && graph.resources[wait->resource].kind == ResourceKind::Pool;
    const std::vector<std::string> calls = telling_calls(thread, borrows);
    // Where the callers part ways, which of them are caught is chance.
    std::vector<std::string>& common = common_calls.try_emplace(calls.front(), calls).first->second;
    common.erase(std::mismatch(common.begin(), common.end(), calls.begin(), calls.end()).first, common.end());
  }
  for (const auto& [innermost, calls] : common_calls) parts.insert(joined(calls, " "));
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
