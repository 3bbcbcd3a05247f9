#include "src/commands/capture.h"

#include <fmt/core.h>

#include <filesystem>
#include <thread>

#include "analyzers/privacy/secrets.h"
#include "src/capture/errors.h"
#include "src/capture/present.h"
#include "src/exit_status.h"
#include "src/output/output.h"

namespace dumpsleuth {
namespace {

// With the default interval they span the 30 s after which a wait counts as stuck.
constexpr int kDefaultDumps = 4;

int list_jvms() {
  Table table{{{"PID", true}, {"UID", true}, {"Running for"}, {"Name"}}};
  for (const capture::Jvm& jvm : capture::all_jvms()) {
    const auto milliseconds = static_cast<std::int64_t>(jvm.process().uptime_seconds()) * 1000;
    table.rows.push_back({std::to_string(jvm.pid()), std::to_string(jvm.account().user), span_of_time(milliseconds),
                          without_secrets(jvm.name())});
  }
  if (table.rows.empty()) print_diagnostic("no JVM is running here; for one in a container, run this on its host");
  const Output output;
  if (!table.rows.empty()) output.write(text_table(table, output.style()));
  return kExitClean;
}

std::string new_folder(const CaptureOptions& options, pid_t pid) {
  std::string folder = std::filesystem::path(options.folder).lexically_normal();
  if (folder.size() > 1 && folder.ends_with('/')) folder.pop_back();
  if (folder.empty()) {
    const std::string name = folder = capture::default_folder_name(pid);
    for (int copy = 2; std::filesystem::exists(folder); ++copy) folder = fmt::format("{}-{}", name, copy);
  }
  capture::check_writable_folder(folder);
  if (std::filesystem::exists(folder) && !std::filesystem::is_empty(folder)) {
    throw capture::CaptureError(folder + ": is not empty; name a new folder");
  }
  return folder;
}

// Each dump is saved as it comes, since the JVM may be killed at any time, and so may we.
void take_dumps(capture::Series& series, const CaptureOptions& options) {
  const int wanted = options.dumps.value_or(kDefaultDumps);
  for (int number = 1;; ++number) {
    const bool answered = series.add_dump(number == 1 || number == wanted);
    for (const std::string& problem : series.take_problems()) print_diagnostic(problem);
    series.save();
    if (!answered || number == wanted || (!options.dumps && series.proves_deadlock())) return;
    if (number == 1) {
      print_diagnostic(
          fmt::format("taking {} dumps of JVM {}, {:g} s apart", wanted, series.jvm().pid(), options.interval_seconds));
    }
    std::this_thread::sleep_for(capture::Seconds(options.interval_seconds));
  }
}

// The dumps are worth a report even when this fails.
void try_to_take_heap(capture::Series& series, const CaptureOptions& options) {
  try {
    series.add_heap(options.heap_folder, options.keep_heap);
    series.save();
    const std::vector<std::string> problems = series.take_problems();
    for (const std::string& problem : problems) print_diagnostic(problem);
    if (options.keep_heap && problems.empty()) print_diagnostic("heap.hprof has secrets; remove it before sharing");
  } catch (const std::runtime_error& error) {
    print_diagnostic(fmt::format("no heap was taken: {}; see --heap-dir and --timeout", error.what()));
  }
}

}  // namespace

int run_capture(const CaptureOptions& options) {
  if (options.jvm.empty()) return list_jvms();
  capture::Jvm jvm = capture::find_jvm(options.jvm);
  std::string folder = new_folder(options, jvm.pid());
  capture::Series series(std::move(jvm), std::move(folder), capture::Seconds(options.timeout_seconds));
  try {
    take_dumps(series, options);
  } catch (const capture::CaptureError& error) {
    if (series.dumps() == 0) throw;
    print_diagnostic(error.what());
  }
  if ((options.heap || options.keep_heap) && series.silence().empty()) try_to_take_heap(series, options);
  print_diagnostic("the evidence is in " + series.folder());
  return capture::present(series, options.analysis);
}

}  // namespace dumpsleuth
