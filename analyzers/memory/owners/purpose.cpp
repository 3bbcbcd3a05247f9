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

}  // namespace

Use use_of(std::span<const TrailStep> trail, std::size_t keeper_step, bool has_many_entries) {
  if (!has_many_entries) return Use::Buffer;
  static const std::array<UseSign, 5> signs{{
      {Use::UnsentWrites, {"OutboundBuffer|WriteQueue"}},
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

std::optional<std::uint64_t> limit_of(const Heap& heap, std::span<const TrailStep> trail, std::uint64_t entries) {
  static const RE2 bounded("(Blocking|Cache|Store)[^.]*$");
  // The last step is an entry.
  for (const TrailStep& step : trail.first(trail.size() - 1)) {
    const JavaObject object(heap, step.object);
    const auto setting = [&](std::string_view field) {
      const std::int64_t value = object[field].integer().value_or(0);
      return value > 0 && value != INT32_MAX && value < INT64_MAX / 2 ? value : 0;
    };
    // Caffeine's and Guava's, which may be a weight. They evict a little late.
    for (const std::string_view field : {"maximum", "maxWeight"}) {
      if (setting(field) > 0) return setting(field);
    }
    for (const std::string_view field : {"maximumSize", "maxSize", "maxEntries", "maxActiveSessions", "capacity"}) {
      // Elsewhere a capacity is only the present size.
      const bool is_bound = field != "capacity" || RE2::PartialMatch(step.class_name(), bounded);
      if (is_bound && setting(field) > 0 && static_cast<std::uint64_t>(setting(field)) >= entries)
        return setting(field);
    }
    if (object.is_a("java.util.concurrent.ArrayBlockingQueue")) {
      return heap.contents()->details(object["items"].id(), 0).value_or(ObjectDetails()).length;
    }
    // An LRU cache, whose limit is in its code.
    if (object["accessOrder"].integer() == 1 && object.class_name() != "java.util.LinkedHashMap") return 0;
  }
  return std::nullopt;
}

}  // namespace dumpsleuth
