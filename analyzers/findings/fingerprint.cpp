#include "analyzers/findings/fingerprint.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analyzers/java/names.h"
#include "analyzers/pools/pool.h"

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

}  // namespace

std::string fingerprint_of(const Scene& scene, const WaitGraph& graph, const Case& found) {
  std::set<std::string> parts;
  for (const ResourceIndex index : found.roots) {
    const Resource& resource = graph.resources[index];
    // Only what a thread dump alone shows too, so that the heap's presence makes no difference.
    const bool is_task = resource.kind == ResourceKind::Future || resource.kind == ResourceKind::Executor;
    const std::string_view kind = resource.pool != nullptr ? resource.pool->library->name : to_string(resource.kind);
    parts.insert(is_task ? "task"
                         : fmt::format("{} {}", kind, resource.kind == ResourceKind::Monitor ? resource.type : ""));
  }

  // Who happens to wait behind a cause varies, so without culprits only their application counts.
  const bool has_culprits = !found.culprits.empty();
  std::set<const Frame*> seen;
  for (const ThreadIndex index : has_culprits ? found.culprits : found.waiters) {
    const Thread& thread = scene.threads[index];
    const Wait* wait = graph.active_wait(index);
    const bool is_aside = !found.cycle.empty() && wait != nullptr &&
                          !std::binary_search(found.roots.begin(), found.roots.end(), wait->resource);
    const std::optional<Frame> frame =
        is_aside || !seen.insert(thread.stack.data()).second ? std::nullopt : thread.place;
    if (!frame) continue;
    parts.insert(has_culprits
                     ? without_generated_parts(frame->class_name) + " " + without_generated_parts(frame->method)
                     : std::string(leading_packages(frame->class_name)));
  }

  std::string text(to_string(found.kind));
  for (const std::string& part : parts) text += "\n" + part;
  return fmt::format("v1-{:016x}", stable_hash(text));
}

}  // namespace dumpsleuth
