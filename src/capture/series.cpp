#include "src/capture/series.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <filesystem>

#include "analyzers/analyze.h"
#include "parsers/heap_json/heap_json.h"
#include "parsers/process/sample_json.h"
#include "src/capture/errors.h"
#include "src/output/output.h"
#include "src/output/progress_bar.h"
#include "src/wording/report.h"

namespace dumpsleuth::capture {

std::size_t Series::dumps() const {
  return std::count_if(snapshots_.begin(), snapshots_.end(), [](const Snapshot& one) { return !one.threads.empty(); });
}

std::vector<ProcessSample> Series::silence() const {
  if (snapshots_.size() < 2 || !snapshots_.back().sample.jvm_did_not_answer) return {};
  return {snapshots_[snapshots_.size() - 2].sample, snapshots_.back().sample};
}

bool Series::add_dump(bool with_virtual_threads) {
  Snapshot snapshot{take_sample(jvm_, snapshots_.empty() ? nullptr : &snapshots_.back().sample)};
  try {
    add_thread_dump(jvm_, snapshot, patience_);
    if (with_virtual_threads) add_virtual_threads(jvm_, snapshot, patience_);
  } catch (const NoAnswer& error) {
    problems_.push_back(snapshot.threads.empty() ? error.what()
                                                 : fmt::format("virtual threads are not listed: {}", error.what()));
  } catch (const std::runtime_error& error) {
    if (snapshot.threads.empty()) throw;
    problems_.push_back(fmt::format("virtual threads are not listed: {}", error.what()));
  }
  const bool answered = !snapshot.threads.empty();
  snapshot.sample.jvm_did_not_answer = !answered;
  snapshots_.push_back(std::move(snapshot));
  if (!answered) {
    snapshots_.push_back({take_sample(jvm_, &snapshots_.back().sample)});
    snapshots_.back().sample.jvm_did_not_answer = true;
  }
  return answered;
}

void Series::add_heap(const std::string& place, bool keep_hprof) {
  heap_json_.clear();
  const Bytes bytes = take_heap(jvm_, place, patience_);
  std::vector<InputFile> all = files();
  all.push_back({.name = folder_ + "/heap.hprof", .content = bytes, .stored = bytes});
  try {
    if (keep_hprof) save_privately(all.back());
  } catch (const std::runtime_error& error) {
    problems_.push_back(fmt::format("the heap is not kept: {}", error.what()));
  }
  heap_json_ = write_heap_json(*summarize_heap(read_evidence(std::move(all), progress_bar())));
}

void Series::keep_last(std::size_t dumps) {
  while (snapshots_.size() > dumps) snapshots_.pop_front();
  heap_json_.clear();
}

void Series::save() {
  const std::vector<InputFile> all = files();
  if (!all.empty()) std::filesystem::create_directories(folder_);
  for (; saved_files_ < all.size(); ++saved_files_)
    Output(all[saved_files_].name).write(all[saved_files_].content.view);
}

bool Series::proves_deadlock() const {
  if (snapshots_.empty() || snapshots_.back().threads.empty()) return false;
  const Evidence latest = read_evidence(files(snapshots_.size() - 1));
  const Report report = report_on(latest);
  return report.verdict == Verdict::Deadlock && report.certainty == Certainty::Proven;
}

std::vector<InputFile> Series::files(std::size_t first_snapshot) const {
  std::vector<InputFile> all;
  const auto add = [&](const std::string& name, const std::string& text) {
    if (!text.empty())
      all.push_back({.name = folder_ + "/" + name, .content = Bytes::copy_of(text), .is_member = true});
  };
  for (std::size_t number = first_snapshot + 1; number <= snapshots_.size(); ++number) {
    const Snapshot& snapshot = snapshots_[number - 1];
    const std::string dump_file = fmt::format("{:02}-threads.txt", number);
    ProcessSample sample = snapshot.sample;
    if (!snapshot.threads.empty()) sample.dump_file = dump_file;
    add(fmt::format("{:02}-process.json", number), write_sample_json(sample));
    add(dump_file, snapshot.threads);
    add(fmt::format("{:02}-virtual-threads.json", number), snapshot.virtual_threads);
  }
  add("heap.json", heap_json_);
  return all;
}

void Series::save_privately(const InputFile& hprof) const {
  const mode_t usual = ::umask(0077);
  const std::unique_ptr<const mode_t, void (*)(const mode_t*)> restore(&usual,
                                                                       [](const mode_t* mask) { ::umask(*mask); });
  const std::uintmax_t free = std::filesystem::space(folder_).available;
  if (free < hprof.content.view.size()) {
    throw CaptureError(fmt::format("{} has only {} MB free for the heap's {} MB", folder_, free >> 20,
                                   hprof.content.view.size() >> 20));
  }
  Output(hprof.name).write(hprof.content.view);
}

std::string default_folder_name(pid_t pid) {
  const std::time_t time = std::time(nullptr);
  std::tm local{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%Y%m%d-%H%M%S", ::localtime_r(&time, &local));
  return fmt::format("dumpsleuth-{}-{}", pid, text.data());
}

void check_writable_folder(const std::string& folder) {
  std::filesystem::path nearest = std::filesystem::absolute(folder);
  std::error_code ignored;
  while (!std::filesystem::exists(nearest, ignored) && nearest.has_relative_path()) nearest = nearest.parent_path();
  if (::access((nearest / ".").c_str(), W_OK) == 0) return;
  throw CaptureError(fmt::format("{}: cannot write: {}; choose another folder with -o", folder, last_system_error()));
}

}  // namespace dumpsleuth::capture
