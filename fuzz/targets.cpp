#include "fuzz/targets.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "analyzers/analyze.h"
#include "parsers/error.h"
#include "parsers/heap_json/heap_json.h"
#include "parsers/process/perf_data.h"
#include "parsers/process/sample_json.h"
#include "src/batch/batch_reports.h"
#include "src/batch/stored.h"
#include "src/heap/answers.h"
#include "src/reports/document.h"
#include "src/threads/listings.h"
#include "src/wording/report.h"

namespace dumpsleuth::fuzz {
namespace {

constexpr std::string_view kNextFile = "\n--next-file--\n";
constexpr std::size_t kRows = 3;

void expect(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

void expect_inert(std::string_view output) {
  expect(output.find('\x1b') == std::string_view::npos, "no escape character from the input may reach the output");
}

template <typename Step>
void unless_refused(const Step& step) {
  try {
    step();
  } catch (const InputError& refusal) {
    expect(*refusal.what() != '\0', "a refusal has a message");
  }
}

void print_batch(Batch batch, const std::vector<BaselineEntry>& baseline) {
  batch.settle();
  if (batch.incidents.empty()) return;
  batch.apply_baseline(baseline);
  for (const auto format : {batch_text, batch_json, batch_markdown, batch_html, batch_junit}) {
    expect_inert(format({.batch = batch}));
  }
  expect_inert(write_baseline(batch));
}

void analyze_and_print(const Evidence& evidence) {
  const Report report = report_on(evidence);
  for (const auto format : {text_report, json_report, markdown_report, html_report, dot_report}) {
    expect_inert(format({.report = report, .files = evidence.files, .verbose = report.threads.size() % 2 == 0}));
  }
}

void list_threads(const Evidence& evidence) {
  ThreadGrouper grouper({});
  std::vector<GroupedDump> dumps;
  dumps.reserve(evidence.dumps.size());
  for (const ThreadDump& dump : evidence.dumps) {
    expect(dump.lost_lines <= dump.unread_lines, "a lost line is an unread one");
    dumps.push_back(grouper.group(dump));
  }
  expect_inert(text_listing(dumps, true, {}));
  expect_inert(json_listing(dumps));
  expect_inert(folded_listing(dumps, true));
}

void extract(const Evidence& evidence) {
  const std::string summary = write_heap_json(*summarize_heap(evidence));
  try {
    const auto heap = read_heap_json("summary", summary);
    expect(heap->source().losses.size() == evidence.latest_heap()->source().losses.size(),
           "a summary keeps what was lost");
  } catch (const InputError& refusal) {
    throw std::logic_error(fmt::format("a summary can be read back, but: {}", refusal.what()));
  }
}

template <typename Answer>
void print_answer(const Answer& answer) {
  expect_inert(heap_answer_text(answer, {}, {}));
  expect_inert(heap_answer_json(answer, {}));
}

void ask_about_class(const Heap& heap, const HeapClass& type) {
  const dumpsleuth::Target target = find_target(heap, type.name, kRows);
  const std::vector<ObjectId> objects = objects_or_classes(target);
  print_answer(InspectionAnswer{target, inspect(heap, target, {.depth = 2, .most = kRows})});
  print_answer(ReferrersAnswer{target, find_referrers(heap, objects, kRows)});
  print_answer(
      PathsAnswer{shortest_paths(ObjectGraph(heap), objects, kRows), merge_paths(heap, target.classes, kRows)});
  print_answer(find_retention(heap, target, kRows));
}

void run_heap_commands(const Heap& heap, std::size_t choice) {
  const std::vector<HistogramRow> rows = histogram_of(heap, heap.contents()->class_totals());
  print_answer(HistogramAnswer{.rows = rows, .shown = std::min(rows.size(), kRows)});
  unless_refused([&] {
    // One of them for each input, since each takes several passes.
    if (choice % 4 == 0) return print_answer(find_retention_by_loader(heap, kRows));
    if (choice % 4 == 1) return print_answer(find_retention_by_thread(heap, kRows));
    if (choice % 4 == 2 && heap.contents()->is_whole_heap()) return print_answer(find_waste(heap, kRows));
    print_answer(find_retention(heap, kRows));
  });
  if (!heap.classes().empty()) ask_about_class(heap, *heap.classes()[choice % heap.classes().size()]);
}

// Files are recognised by their content, so the targets for evidence differ only in their seeds.
void run_evidence(std::string_view input) {
  unless_refused([&] {
    const Evidence evidence = read_evidence(files_in(input));
    unless_refused([&] { analyze_and_print(evidence); });
    if (evidence.latest_heap() == nullptr) return list_threads(evidence);
    unless_refused([&] { extract(evidence); });
    run_heap_commands(*evidence.latest_heap(), std::hash<std::string_view>()(input));
  });
}

void run_stored(std::string_view input) {
  Batch batch;
  std::vector<BaselineEntry> baseline;
  for (const InputFile& file : files_in(input)) {
    unless_refused([&] {
      if (auto earlier = read_earlier_report(file.name, file.content.view)) return batch.absorb(std::move(*earlier));
      baseline = read_baseline(file);
    });
  }
  print_batch(std::move(batch), baseline);
}

void run_packed(std::string_view input) {
  unless_refused([&] { read_evidence(unpack(files_in(input).front())); });
}

void run_perf_data(std::string_view input) {
  const PerfData perf = PerfData::from_memory(input);
  perf.heap_used_bytes();
  read_sample_json("sample", write_sample_json({.collector = perf.collector(0)}));
}

constexpr std::array kTargets{
    Target{"threads", run_evidence},   Target{"dialects", run_evidence},    Target{"travelled", run_evidence},
    Target{"html", run_evidence},      Target{"samples", run_evidence},     Target{"hprof", run_evidence, false},
    Target{"heap_json", run_evidence}, Target{"memory", run_evidence},      Target{"mat", run_evidence},
    Target{"stored", run_stored},      Target{"packed", run_packed, false}, Target{"perf_data", run_perf_data, false},
};

}  // namespace

// Each in an allocation of exactly its size, so that a read past its end is noticed.
std::vector<InputFile> files_in(std::string_view input) {
  std::vector<InputFile> files;
  for (std::size_t start = 0; start <= input.size();) {
    const std::string_view part = input.substr(start, input.find(kNextFile, start) - start);
    const auto copy = std::make_shared<const std::vector<char>>(part.begin(), part.end());
    const Bytes bytes{{copy->data(), copy->size()}, copy};
    files.push_back({.name = fmt::format("file-{}", files.size()), .content = bytes, .stored = bytes});
    start += part.size() + kNextFile.size();
  }
  return files;
}

std::span<const Target> targets() { return kTargets; }

}  // namespace dumpsleuth::fuzz
