#include "analyzers/memory/gauges.h"

#include <algorithm>
#include <array>

#include "analyzers/java/collections.h"
#include "analyzers/java/frames.h"
#include "analyzers/java/names.h"
#include "analyzers/memory/loaders.h"
#include "parsers/heap/heap_contents.h"

namespace dumpsleuth {
namespace {

constexpr std::size_t kMostErrors = 1'000;

class GaugeReader {
 public:
  explicit GaugeReader(const Heap& heap) : heap_(heap) {}

  MemoryGauges read() && {
    for (const ClassTotal& total : heap_.contents()->class_totals()) gauges_.used_bytes += total.shallow_bytes;
    for (const HeapClass* type : heap_.classes()) {
      const std::string& name = type->name;
      if (name == "jdk.internal.misc.VM" || name == "sun.misc.VM") read_limit(*type);
      if (name == "java.nio.Bits") read_direct(*type, {"TOTAL_CAPACITY", "totalCapacity"}, {"MAX_MEMORY", "maxMemory"});
      // Netty allocates past the JDK's counter, and keeps its own.
      if (is_named(name, "util.internal.PlatformDependent"))
        read_direct(*type, {"DIRECT_MEMORY_COUNTER"}, {"DIRECT_MEMORY_LIMIT"});
      if (name == "java.lang.ref.Finalizer") gauges_.finalizer_queue = amount(static_of(*type, "queue")["queueLength"]);
      if (name == "java.lang.OutOfMemoryError[]") read_spare_errors(*type);
      if (name == "java.lang.OutOfMemoryError" || is_named(name, "util.internal.OutOfDirectMemoryError"))
        read_errors(*type);
    }
    for (const ClassLoaderInfo& loader : class_loaders_of(heap_)) gauges_.stopped_loaders += loader.is_stopped ? 1 : 0;
    return gauges_;
  }

 private:
  JavaObject static_of(const HeapClass& type, std::string_view field) const {
    return {heap_, heap_.static_field(type, field)};
  }
  static std::uint64_t amount(const JavaObject& number) {
    return std::max<std::int64_t>(number.integer().value_or(0), 0);
  }
  std::uint64_t first_amount(const HeapClass& type, std::initializer_list<std::string_view> fields) const {
    std::uint64_t most = 0;
    for (const std::string_view field : fields) most = std::max(most, amount(static_of(type, field)));
    return most;
  }

  // A dump does not state -Xmx, but the limit for direct buffers is Runtime.maxMemory() unless it is set.
  void read_limit(const HeapClass& vm) {
    const JavaObject saved = static_of(vm, "savedProps");
    const Listing<MapEntry> properties = entries_of(saved["map"] ? saved["map"] : saved);
    const bool is_set = std::ranges::any_of(properties.items, [&](const MapEntry& entry) {
      return heap_.text(entry.key.id()) == "sun.nio.MaxDirectMemorySize" && heap_.text(entry.value.id()) != "-1";
    });
    const std::uint64_t limit = amount(static_of(vm, "directMemory"));
    // Objects come out a little larger or smaller here than they were.
    if (properties.complete && !is_set && limit > gauges_.used_bytes / 10 * 8) gauges_.max_bytes = limit;
  }

  void read_direct(const HeapClass& type, std::initializer_list<std::string_view> used,
                   std::initializer_list<std::string_view> limit) {
    const std::uint64_t bytes = first_amount(type, used);
    if (bytes <= gauges_.direct_bytes || first_amount(type, limit) == 0) return;
    gauges_.direct_bytes = bytes;
    gauges_.max_direct_bytes = first_amount(type, limit);
  }

  // HotSpot makes a few errors at its start, and takes one out of their array whenever it needs one.
  void read_spare_errors(const HeapClass& type) {
    for (const ObjectId array : heap_.contents()->instances_of(std::array{&type}, kMostErrors)) {
      const std::optional<ObjectDetails> details = heap_.contents()->details(array, kMostErrors);
      const bool has_gap = details && std::ranges::count(details->members, Value::reference(0), &Member::value) > 0;
      if (has_gap && !gauges_.earlier_error) gauges_.earlier_error = MemoryKind::Unknown;
    }
  }

  // One that was thrown has both a message and a stack.
  void read_errors(const HeapClass& type) {
    for (const ObjectId id : heap_.contents()->instances_of(std::array{&type}, kMostErrors)) {
      const JavaObject error(heap_, id);
      const std::optional<MemoryKind> kind = kind_of_error(heap_.text(error["detailMessage"].id()).value_or(""));
      if (kind && error["backtrace"]) gauges_.earlier_error = kind;
    }
  }

  const Heap& heap_;
  MemoryGauges gauges_;
};

}  // namespace

MemoryGauges read_gauges(const Heap& heap) { return GaugeReader(heap).read(); }

double part_of(std::uint64_t part, std::uint64_t whole) {
  return static_cast<double>(part) / std::max(static_cast<double>(whole), 1.0);
}

bool is_getting_error(Stack stack) {
  constexpr std::size_t kInnermost = 8;
  return has_call(stack.first(std::min(stack.size(), kInnermost)), {{"java.lang.OutOfMemoryError", "<init>"}});
}

std::optional<MemoryKind> kind_of_error(std::string_view message) {
  constexpr auto kMessages = std::to_array<std::pair<std::string_view, MemoryKind>>({
      {"Java heap space", MemoryKind::Heap},
      {"GC overhead limit", MemoryKind::Heap},
      {"Requested array size", MemoryKind::ArraySize},
      {"Required array length", MemoryKind::ArraySize},
      {"irect buffer memory", MemoryKind::Direct},
      {"of direct memory", MemoryKind::Direct},
      {"Metaspace", MemoryKind::Classes},
      {"Compressed class space", MemoryKind::Classes},
      {"PermGen space", MemoryKind::Classes},
      {"native thread", MemoryKind::Threads},
      {"Failed to create a thread", MemoryKind::Threads},
  });
  for (const auto& [text, kind] : kMessages) {
    if (message.find(text) != std::string_view::npos) return kind;
  }
  return std::nullopt;
}

}  // namespace dumpsleuth
