#include "parsers/process/perf_data.h"

#include <variant>

#include "testing/catch.h"

namespace dumpsleuth {
namespace {

template <typename Integer>
std::string native_bytes(Integer value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string perf_memory(const std::map<std::string, std::variant<std::int64_t, std::string>>& counters) {
  std::string bytes = "\xca\xfe\xc0\xc0" + std::string(20, '\0') + native_bytes(32) + native_bytes(0);
  for (const auto& [name, value] : counters) {
    const bool is_number = value.index() == 0;
    const std::string data = is_number ? native_bytes(std::get<0>(value)) : std::get<1>(value) + '\0';
    const int data_offset = static_cast<int>(21 + name.size());
    for (const int field : {data_offset + static_cast<int>(data.size()), 20, 0}) bytes += native_bytes(field);
    bytes.append(4, is_number ? 'J' : 'B').append(native_bytes(data_offset)).append(name).append(1, '\0').append(data);
  }
  return bytes;
}

std::string memory_in_a_full_collection() {
  return perf_memory({{"sun.os.hrt.frequency", 1000},
                      {"sun.rt.createVmBeginTime", 100'000},
                      {"sun.gc.policy.name", "ParScav:MSC"},
                      {"java.rt.vmArgs", "-XX:MaxMetaspaceSize=1g -XX:MaxMetaspaceSize=64M -Xmx1g"},
                      {"sun.gc.collector.0.invocations", 7},
                      {"sun.gc.collector.0.time", 500},
                      {"sun.gc.collector.1.invocations", 3},
                      {"sun.gc.collector.1.time", 8000},
                      {"sun.gc.collector.1.lastExitTime", 17'000},
                      {"sun.gc.collector.1.lastEntryTime", 18'000},
                      {"sun.gc.generation.0.space.0.used", 5},
                      {"sun.gc.generation.1.space.0.used", 90},
                      {"sun.gc.generation.1.maxCapacity", 100}});
}

TEST_CASE("a collection that is under way is timed apart from those that have ended") {
  const PerfData perf = PerfData::from_memory(memory_in_a_full_collection());
  CHECK(perf.collector(120) == CollectorCounters{"Parallel", 7, 0.5, 2, 8, 2, 90, 100, {}, 64 << 20});
  CHECK(perf.heap_used_bytes() == 95U);
}

TEST_CASE("counters that are cut or damaged anywhere give no more than the whole") {
  const std::string whole = memory_in_a_full_collection();
  for (std::size_t at = 0; at < whole.size(); ++at) {
    CHECK(PerfData::from_memory(whole.substr(0, at)).heap_used_bytes().value_or(0) <= 95);
    CHECK_NOTHROW(PerfData::from_memory(std::string(whole).replace(at, 1, "\xff")).collector(120));
  }
}

}  // namespace
}  // namespace dumpsleuth
