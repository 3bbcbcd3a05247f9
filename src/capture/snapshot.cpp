#include "src/capture/snapshot.h"

#include <fmt/core.h>

#include <algorithm>

#include "parsers/threads/read_thread_dumps.h"
#include "parsers/threads/scan.h"
#include "src/capture/attach.h"
#include "src/capture/drop_box.h"
#include "src/capture/errors.h"
#include "src/capture/masking.h"
#include "src/capture/sampler.h"

namespace dumpsleuth::capture {
namespace {

// The JVM reports a failure to write as a success, with the cause in its last line.
Bytes file_written_for(const Jvm& jvm, DropBox& box, const Request& request, Seconds patience) {
  const std::string answer = ask(jvm, request, patience, [&] { return box.has_grown(); });
  std::optional<Bytes> file = box.take();
  if (file && !threads::contains(answer, "incomplete")) return std::move(*file);
  const std::vector<std::string> lines = split(answer, "\n");
  throw CaptureError(fmt::format("JVM {} could not write it: {}", jvm.pid(), lines.empty() ? "" : lines.back()));
}

// Idle carriers end, so a thread dump may show no sign. This asks nothing of the Java heap.
bool has_had_virtual_threads(const Jvm& jvm, const Snapshot& snapshot, Seconds patience) {
  constexpr int kFirstWithThem = 19;
  // The banner has "(21.0.2+13", but JDK 8 gives HotSpot's version, "(25.412-b08", and no list of threads after it.
  const auto version = threads::integer_at(threads::after(snapshot.threads, "("));
  if (version < kFirstWithThem || !threads::contains(snapshot.threads, "Threads class SMR info")) return false;
  return threads::contains(ask(jvm, {"jcmd", "VM.class_hierarchy jdk.internal.misc.CarrierThread"}, patience),
                           "CarrierThread/");
}

bool is_nearly_full(const std::optional<CollectorCounters>& counters) {
  return counters && counters->old_max_bytes > 0U && counters->old_used_bytes > *counters->old_max_bytes / 10 * 9;
}

bool lists_virtual_threads(const Bytes& json) {
  const std::vector<ThreadDump> dumps = read_thread_dumps("the list of virtual threads", json);
  return !dumps.empty() && std::any_of(dumps.front().threads.begin(), dumps.front().threads.end(),
                                       [](const DumpedThread& thread) { return thread.is_virtual; });
}

// A reference takes 8 bytes in the file, and mostly 4 in memory.
std::uint64_t most_bytes_of_heap_dump(const Jvm& jvm) {
  constexpr std::uint64_t kClassesAndNames = 64 << 20;
  const std::vector<std::string> kilobytes = jvm.process().status("RssAnon");
  const std::uint64_t resident = kilobytes.empty() ? 0 : std::stoull(kilobytes.front()) << 10;
  // The counters lag behind what was allocated since the last collection.
  return std::max(resident, 2 * jvm.perf_data().heap_used_bytes().value_or(resident)) + kClassesAndNames;
}

}  // namespace

ProcessSample take_sample(const Jvm& jvm, const ProcessSample* previous) {
  const PerfData perf = jvm.perf_data();
  ProcessSample sample = sample_process(jvm.process(), previous);
  sample.collector = perf.collector(*sample.epoch_seconds);
  return sample;
}

void add_thread_dump(const Jvm& jvm, Snapshot& snapshot, Seconds patience) {
  snapshot.threads = masked_thread_dump(ask(jvm, {"threaddump", "-l"}, patience));
}

void add_virtual_threads(const Jvm& jvm, Snapshot& snapshot, Seconds patience) {
  if (!has_had_virtual_threads(jvm, snapshot, patience)) return;
  // The list is made by Java code, and -XX:+ExitOnOutOfMemoryError would end the JVM for it.
  if (is_nearly_full(snapshot.sample.collector)) throw CaptureError("the heap is too full to make the list safely");
  constexpr std::uint64_t kUsualSize = 16 << 20;
  DropBox box(jvm, kUsualSize, {});
  const std::string command = "Thread.dump_to_file -format=json " + box.path();
  const Bytes json = file_written_for(jvm, box, {"jcmd", command}, patience);
  if (lists_virtual_threads(json)) snapshot.virtual_threads = masked_json_dump(json.view);
}

Bytes take_heap(const Jvm& jvm, const std::string& place, Seconds patience) {
  DropBox box(jvm, most_bytes_of_heap_dump(jvm), place);
  // -all spares the JVM a full collection, and keeps the addresses that the thread dump shows.
  return file_written_for(jvm, box, {"dumpheap", box.path(), "-all"}, patience);
}

}  // namespace dumpsleuth::capture
