#include "analyzers/memory/owners/purpose.h"

#include <re2/re2.h>

#include "analyzers/java/object.h"

namespace dumpsleuth {
namespace {

using Use = MemoryOwner::Use;

struct UseSign {
  Use use;
  RE2 pattern;  // Of "class.field:class of the value".
};

// The positive numbers in fields with a name such as maxSize, MAX_ENTRIES or capacity.
std::vector<std::pair<std::string_view, std::uint64_t>> settings_of(const JavaObject& object) {
  static const RE2 names(
      "(?i)(\\w*_)?(max(imum)?_?(size|elements|entries|capacity|items|weight|activeSessions)?|capacity|limit)");
  std::vector<std::pair<std::string_view, std::uint64_t>> settings;
  const ObjectDetails details = object.heap().contents()->details(object.id(), 0).value_or(ObjectDetails());
  for (const Member& member : details.members) {
    if (!RE2::FullMatch({member.name.data(), member.name.size()}, names)) continue;
    const std::int64_t value = JavaObject(object.heap(), member.value).integer().value_or(0);
    if (value > 0 && value != INT32_MAX && value < INT64_MAX / 2) settings.emplace_back(member.name, value);
  }
  return settings;
}

std::optional<std::uint64_t> containers_limit(const JavaObject& container, std::uint64_t entries) {
  static const RE2 bounded("(Blocking|Cache|Store)[^.]*$");
  for (const auto& [name, value] : settings_of(container)) {
    // Caffeine's and Guava's may be a weight, and they evict a little late.
    if (name == "maximum" || name == "maxWeight") return value;
    // An open hash table is enlarged at that size.
    const bool is_threshold = container["mask"].integer() && !container["loadFactor"].is_absent();
    if (is_threshold) continue;
    // Elsewhere a capacity is only the present size.
    if (value >= entries &&
        (name.starts_with("max") || RE2::PartialMatch(std::string(container.class_name()), bounded)))
      return value;
  }
  if (container.is_a("java.util.concurrent.ArrayBlockingQueue")) {
    return container.heap().contents()->details(container["items"].id(), 0).value_or(ObjectDetails()).length;
  }
  // An LRU cache, whose limit is in its code.
  const bool is_lru = container["accessOrder"].integer() == 1 && container.class_name() != "java.util.LinkedHashMap";
  return is_lru ? std::optional(0) : std::nullopt;
}

}  // namespace

Use use_of(std::span<const TrailStep> trail, std::size_t keeper_step, bool has_many_entries) {
  if (!has_many_entries) return Use::Buffer;
  static const std::array<UseSign, 5> signs{{
      {Use::UnsentWrites, {"OutboundBuffer|WriteQueue|BufferQueue"}},
      {Use::Tasks, {R"((Executor|ForkJoinPool|Timer|EventLoop)[^.]*\.\w*[qQ]ueues?:)"}},
      {Use::Sessions, {R"(\.\w*[sS]essions\w*:)"}},
      {Use::Listeners, {R"((?i)\.\w*(listener|observer|subscriber|callback|hook)\w*:)"}},
      {Use::Queue, {R"(:.*(Queue|BlockingDeque)(\$|$))"}},
  }};
  for (const UseSign& sign : signs) {
    for (const TrailStep& step : trail.subspan(keeper_step)) {
      const std::string text = (step.declaring != nullptr ? step.declaring->name : "") + "." + std::string(step.field) +
                               ":" + std::string(step.class_name());
      if (RE2::PartialMatch(text, sign.pattern)) return sign.use;
    }
  }
  return Use::Collection;
}

std::optional<std::uint64_t> limit_of(const KeeperTree& tree, std::span<const TrailStep> trail, std::uint64_t entries) {
  const Heap& heap = tree.heap();
  // The last step is an entry.
  for (const TrailStep& step : trail.first(trail.size() - 1)) {
    if (const auto limit = containers_limit({heap, step.object}, entries)) return limit;
  }
  // A weak map drops such an entry at its next use. A thread-local's map may never.
  const JavaObject entry(heap, trail.back().object);
  const bool has_dead_key =
      entry.is_a("java.lang.ref.WeakReference") && !tree.is_strongly_reachable(entry["referent"].id());
  if (has_dead_key && !entry.class_name().starts_with("java.lang.ThreadLocal")) return 0;

  // The keeper's own settings may be of anything, unless the pile has just that size.
  const ObjectId keeper = trail.front().from;
  const HeapClass* type = heap.class_of(keeper);
  for (const ObjectId holder : {keeper, type != nullptr ? type->id : 0}) {
    for (const auto& [name, value] : settings_of({heap, holder})) {
      if (value >= entries && value - entries <= value / 100) return value;
    }
  }
  return std::nullopt;
}

}  // namespace dumpsleuth
