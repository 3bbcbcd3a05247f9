#include "src/commands/batch.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <optional>
#include <utility>

#include "parsers/error.h"
#include "parsers/input/walk.h"
#include "parsers/parallel.h"
#include "src/batch/stored.h"
#include "src/batch/triage.h"
#include "src/exit_status.h"
#include "src/output/evidence_guard.h"
#include "src/output/output.h"
#include "src/output/progress_bar.h"
#include "src/reports/document.h"

namespace dumpsleuth {
namespace {

// The folder of full reports that an HTML index links to: "index-reports" beside "index.html".
class ReportPages {
 public:
  explicit ReportPages(const std::filesystem::path& index)
      : folder_(index.parent_path() / (plain_name(index.stem()) + "-reports")) {}

  bool contains(const std::string& file) const {
    return file.ends_with(".html") && is_same_file(file, folder_ / std::filesystem::path(file).filename());
  }

  // Returns the page's address from the index.
  std::string save(const Report& report, const Evidence& evidence) const {
    std::vector<std::string> paths;
    for (const EvidenceFile& entry : evidence.files) {
      if (!entry.file.is_member) paths.push_back(entry.file.name);
    }
    const std::string& first = evidence.files.front().file.name;
    // A log can have several incidents.
    const std::string place = fmt::format("{}:{}", first, evidence.dumps.empty() ? 0 : evidence.dumps.front().line);
    const std::string name = fmt::format("{}-{:016x}.html", plain_name(first), std::hash<std::string>()(place));
    std::error_code ignored;  // Output says what is wrong.
    std::filesystem::create_directory(folder_, ignored);
    Output(folder_ / name).write(html_report({report, evidence.files, paths}));
    return folder_.filename() / name;
  }

 private:
  // The end of the text, fit for a file name and a URL.
  static std::string plain_name(std::string text) {
    constexpr std::size_t kLongest = 60;
    text.erase(0, text.size() - std::min(text.size(), kLongest));
    std::replace_if(
        text.begin(), text.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, '-');
    return text.erase(0, text.find_first_not_of('-'));
  }

  std::filesystem::path folder_;
};

// What an earlier run wrote into a walked folder is no input. A dump that is named as the output still is.
void remove_own_files(std::vector<std::string>& files, const BatchOptions& options) {
  for (const std::string& own : {options.output, options.baseline, options.new_baseline}) {
    if (own.empty()) continue;
    std::erase_if(files, [&](const std::string& file) { return is_same_file(own, file) && evidence_in(file).empty(); });
  }
}

int exit_status(const Batch& batch, const BatchOptions& options) {
  const auto& all = batch.incidents;
  const auto unreadable = std::count_if(all.begin(), all.end(), [](auto& one) { return !one.was_analysed(); });
  const auto blind = std::count_if(all.begin(), all.end(), [](auto& one) { return !one.blind_spot.empty(); });
  if (unreadable > 0) print_diagnostic(fmt::format("{} could not be read", counted(unreadable, "incident")));
  if (blind > 0) print_diagnostic(fmt::format("{} could be read only in part", counted(blind, "incident")));
  const auto is_failure = [&](const IncidentSummary& one) { return one.counts_as_failure(options.fail_on); };
  if (options.new_baseline.empty() && std::any_of(all.begin(), all.end(), is_failure)) return kExitFindings;
  // A dump that nobody could read must not pass for a healthy one.
  const bool is_excused = options.fail_on == FailOn::Never && unreadable < std::ssize(all);
  return unreadable + blind > 0 && !is_excused ? kExitUnusable : kExitClean;
}

}  // namespace

int run_batch(const BatchOptions& options) {
  Walk found = walk(options.paths);
  std::vector<std::string>& files = found.files;
  remove_own_files(files, options);
  std::vector<std::string> inputs = files;
  inputs.insert(inputs.end(), options.paths.begin(), options.paths.end());
  std::optional<Output> new_baseline;
  if (!options.new_baseline.empty()) new_baseline.emplace(options.new_baseline, inputs);
  inputs.push_back(options.baseline);
  const Output output(options.output, inputs);
  const auto baseline =
      options.baseline.empty() ? std::vector<BaselineEntry>() : read_baseline(open_input(options.baseline).front());

  TriageSettings settings{options.jobs > 0 ? options.jobs : static_cast<int>(worker_count()), progress_bar()};
  const ReportPages pages(options.output);
  if (options.format == batch_html && output.is_file()) {
    std::erase_if(files, [&](const std::string& file) { return pages.contains(file) && evidence_in(file).empty(); });
    settings.save_page = [&](const Report& report, const Evidence& evidence) { return pages.save(report, evidence); };
  }
  Batch batch = triage(found, std::exchange(settings, {}));
  if (batch.incidents.empty()) {
    throw InputError(fmt::format("{}", fmt::join(options.paths, ", ")),
                     fmt::format("no incident found among {}", counted(batch.skipped.size(), "file")));
  }
  batch.apply_baseline(baseline);
  if (batch.former_entries_used > 0 && !new_baseline) {
    print_diagnostic(
        fmt::format("{} has {} in the form of release 0.1.0, which is too broad: two bugs can share one. Rewrite the "
                    "file with --write-baseline on dumps of the hangs that you accept",
                    options.baseline, counted(batch.former_entries_used, "fingerprint")));
  }
  batch.fail_blind_incidents(options.fail_on);
  output.write(options.format({batch, options.fail_on, output.style(), options.verbose}));
  if (new_baseline) new_baseline->write(write_baseline(batch));
  return exit_status(batch, options);
}

}  // namespace dumpsleuth
