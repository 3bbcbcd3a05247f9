#include "parsers/process/perf_data.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "parsers/threads/scan.h"

namespace dumpsleuth {
namespace {

// 0 beyond the end.
template <typename Integer>
Integer native_at(std::string_view bytes, std::size_t offset) {
  Integer value = 0;
  if (offset + sizeof value <= bytes.size()) std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

std::string c_string_at(std::string_view bytes, std::size_t offset) {
  bytes.remove_prefix(std::min(offset, bytes.size()));
  return std::string(bytes.substr(0, bytes.find('\0')));
}

std::string collector_name(const PerfData& perf) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kSigns = {{{"GarbageFirst", "G1"},
                                                                                    {"CMS", "CMS"},
                                                                                    {"ParScav", "Parallel"},
                                                                                    {":MSC", "Serial"},
                                                                                    {"Shenandoah", "Shenandoah"},
                                                                                    {"Z", "Z"}}};
  const std::string names = fmt::format("{} {} {}", perf.text("sun.gc.policy.name"),
                                        perf.text("sun.gc.collector.1.name"), perf.text("sun.gc.collector.2.name"));
  for (const auto& [sign, name] : kSigns) {
    if (threads::contains(names, sign)) return std::string(name);
  }
  return {};
}

// The counter for Metaspace's maximum is only its reserved address space. The last option counts.
std::optional<std::uint64_t> metaspace_limit(std::string_view options) {
  constexpr std::string_view kOption = "-XX:MaxMetaspaceSize=";
  const std::size_t at = options.rfind(kOption);
  if (at == options.npos) return std::nullopt;
  options.remove_prefix(at + kOption.size());
  const auto size = threads::take_integer<std::uint64_t>(options);
  const std::size_t unit = options.empty() ? options.npos : std::string_view("kKmMgGtT").find(options.front());
  return size && unit != options.npos ? *size << (10 * (unit / 2 + 1)) : size;
}

}  // namespace

PerfData PerfData::from_memory(std::string_view bytes) {
  PerfData perf;
  if (!bytes.starts_with("\xca\xfe\xc0\xc0")) return perf;
  // Offsets in the prologue, and in each entry.
  constexpr std::size_t kFirstEntry = 24;
  constexpr std::size_t kName = 4;
  constexpr std::size_t kType = 12;
  constexpr std::size_t kValue = 16;
  constexpr std::size_t kEntryHeader = 20;
  std::size_t at = native_at<std::uint32_t>(bytes, kFirstEntry);
  for (std::size_t size = 0; (size = native_at<std::uint32_t>(bytes, at)) >= kEntryHeader; at += size) {
    const std::string_view entry = bytes.substr(at, size);
    const std::size_t value = native_at<std::uint32_t>(entry, kValue);
    perf.values_[c_string_at(entry, native_at<std::uint32_t>(entry, kName))] =
        native_at<char>(entry, kType) == 'J' ? std::to_string(native_at<std::int64_t>(entry, value))
                                             : c_string_at(entry, value);
  }
  return perf;
}

std::string_view PerfData::text(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::string_view() : found->second;
}

std::optional<std::uint64_t> PerfData::number(std::string_view name) const {
  std::string_view digits = text(name);
  return threads::take_integer<std::uint64_t>(digits);
}

std::optional<std::uint64_t> PerfData::heap_used_bytes() const {
  std::optional<std::uint64_t> total;
  for (const auto& [name, value] : values_) {
    if (name.starts_with("sun.gc.generation.") && name.ends_with(".used")) {
      total = total.value_or(0) + number(name).value_or(0);
    }
  }
  return total;
}

std::optional<CollectorCounters> PerfData::collector(double epoch_seconds) const {
  const auto frequency = static_cast<double>(number("sun.os.hrt.frequency").value_or(0));
  if (frequency == 0) return std::nullopt;
  CollectorCounters counters{.collector = collector_name(*this),
                             .old_used_bytes = number("sun.gc.generation.1.space.0.used"),
                             .old_max_bytes = number("sun.gc.generation.1.maxCapacity"),
                             .metaspace_used_bytes = number("sun.gc.metaspace.used"),
                             .metaspace_max_bytes = metaspace_limit(text("java.rt.vmArgs"))};
  const auto of = [&](int collector, std::string_view counter) {
    return number(fmt::format("sun.gc.collector.{}.{}", collector, counter)).value_or(0);
  };
  const int full = counters.collector == "Z" ? 2 : 1;
  counters.young_collections = of(0, "invocations");
  counters.young_seconds = of(0, "time") / frequency;
  counters.full_collections = of(full, "invocations");
  counters.full_seconds = of(full, "time") / frequency;

  const double uptime = epoch_seconds - number("sun.rt.createVmBeginTime").value_or(0) / 1e3;
  for (const int collector : {full, 0}) {  // A young collection may contain a full one.
    if (of(collector, "lastEntryTime") <= of(collector, "lastExitTime")) continue;
    counters.seconds_in_current_collection = std::max(0.0, uptime - of(collector, "lastEntryTime") / frequency);
    std::uint64_t& count = collector == 0 ? counters.young_collections : counters.full_collections;
    if (count > 0) --count;  // The JVM counts a collection as it starts.
  }
  return counters;
}

}  // namespace dumpsleuth
