#include "src/commands/heap.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <stdexcept>

#include "analyzers/memory/account.h"
#include "analyzers/memory/growth.h"
#include "parsers/error.h"
#include "parsers/evidence.h"
#include "src/exit_status.h"
#include "src/heap/answers.h"
#include "src/output/output.h"
#include "src/output/progress_bar.h"

namespace dumpsleuth {
namespace {

constexpr std::size_t kAllRows = SIZE_MAX / 2;

std::size_t limit_of(const HeapOptions& options, std::size_t by_default) {
  const std::size_t limit = options.limit.value_or(by_default);
  return limit != 0 ? limit : kAllRows;
}

bool wants_owners(const HeapOptions& options) {
  return options.grouping == Grouping::ByOwner || !options.other_file.empty();
}

// Keeps a heap open, and gathers what its reader should know of it.
class OpenHeaps {
 public:
  explicit OpenHeaps(const HeapOptions& options) : wants_owners_(wants_owners(options)) {}

  const Heap& open(const std::string& path) {
    const Evidence& evidence = evidence_.emplace_back(open_evidence({path}, progress_bar()));
    if (!evidence.latest_heap()) throw InputError(path, "is a thread dump; this command needs an hprof or a heap.json");
    const Heap& heap = *evidence.latest_heap();
    about_.notes.insert(about_.notes.end(), evidence.notes.begin(), evidence.notes.end());
    for (const std::string& loss : heap.source().losses) {
      about_.notes.push_back(fmt::format("{}: {} What it lacks is not counted.", heap.source().file, loss));
    }
    if (!heap.contents()->is_whole_heap() && !wants_owners_) {
      about_.has_sizes = false;
      about_.notes.push_back(fmt::format("{} is a summary: it has only some objects and fields, and no sizes.", path));
    }
    return heap;
  }

  Target target(const Heap& heap, const std::string& words, std::size_t most) {
    Target found = find_target(heap, words, most);
    if (found.is_also_thread) {
      about_.notes.push_back(
          fmt::format("'{0}' is both a class and a thread. This is the class; for the thread, write '{1}{0}'.", words,
                      kThreadPrefix));
    }
    return found;
  }

  const AboutHeap& about() const { return about_; }

 private:
  bool wants_owners_;  // Those a summary has for the whole heap.
  std::vector<Evidence> evidence_;
  AboutHeap about_;
};

// `ask` gets the heap that is named first, and may open another.
template <typename Ask>
int answer(const HeapOptions& options, Ask ask) {
  const Output output(options.output, {options.file, options.later_file, options.other_file});
  OpenHeaps heaps(options);
  const auto result = ask(heaps.open(options.file), heaps);
  output.write(options.format == HeapFormat::Json ? heap_answer_json(result, heaps.about())
                                                  : heap_answer_text(result, heaps.about(), output.style()));
  return kExitClean;
}

std::vector<HistogramRow> whole_histogram(const Heap& heap) {
  return histogram_of(heap, heap.contents()->class_totals());
}

MemoryAccount require_account(const Heap& heap) {
  std::optional<MemoryAccount> account = account_of(heap);
  if (!account) throw InputError(heap.source().file, "is a summary with nothing on memory; give the hprof");
  return std::move(*account);
}

OwnersAnswer list_owners(const Heap& first, const Heap* second, std::size_t most) {
  const bool is_reversed = second != nullptr && second->source().time_ms < first.source().time_ms;
  OwnersAnswer owners{require_account(second == nullptr || is_reversed ? first : *second)};
  if (second != nullptr) owners.earlier = require_account(is_reversed ? *second : first);
  owners.rows = changes_between(owners.earlier.value_or(MemoryAccount()), owners.account);
  owners.rows.resize(std::min(owners.rows.size(), most));
  return owners;
}

}  // namespace

int run_heap_histogram(const HeapOptions& options) {
  const RE2 filter(options.filter, RE2::Quiet);
  if (!filter.ok()) throw std::runtime_error(fmt::format("--filter is no regular expression: {}", filter.error()));
  return answer(options, [&](const Heap& heap, OpenHeaps& heaps) {
    HistogramAnswer histogram{.rows = whole_histogram(heap),
                              .shown = limit_of(options, options.format == HeapFormat::Text ? 25 : 0),
                              .is_comparison = !options.later_file.empty()};
    if (histogram.is_comparison) {
      histogram.rows = growth_between(histogram.rows, whole_histogram(heaps.open(options.later_file)));
    }
    std::erase_if(histogram.rows, [&](const HistogramRow& row) { return !RE2::PartialMatch(row.name, filter); });
    histogram.shown = std::min(histogram.shown, histogram.rows.size());
    return histogram;
  });
}

int run_heap_inspect(const HeapOptions& options) {
  return answer(options, [&](const Heap& heap, OpenHeaps& heaps) {
    const std::size_t most = limit_of(options, 10);
    Target target = heaps.target(heap, options.target, most);
    std::vector<InspectedObject> objects = inspect(heap, target, {options.depth, most, options.show_secrets});
    return InspectionAnswer{std::move(target), std::move(objects)};
  });
}

int run_heap_referrers(const HeapOptions& options) {
  return answer(options, [&](const Heap& heap, OpenHeaps& heaps) {
    const std::size_t most = limit_of(options, 5);
    Target target = heaps.target(heap, options.target, most);
    std::vector<ObjectReferrers> objects = find_referrers(heap, objects_or_classes(target), most);
    return ReferrersAnswer{std::move(target), std::move(objects)};
  });
}

int run_heap_path(const HeapOptions& options) {
  return answer(options, [&](const Heap& heap, OpenHeaps& heaps) {
    const Target target = heaps.target(heap, options.target, kAllRows);
    const std::size_t most = limit_of(options, 3);
    PathsAnswer paths{.paths = shortest_paths(ObjectGraph(heap), objects_or_classes(target), most),
                      .instances = target.count};
    if (!target.classes.empty() && target.count > 1) paths.merged = merge_paths(heap, target.classes, most);
    return paths;
  });
}

int run_heap_retained(const HeapOptions& options) {
  const std::size_t most = limit_of(options, 10);
  const bool compares = !options.other_file.empty();
  if (!options.target.empty() && (compares || options.grouping != Grouping::ByObject)) {
    throw std::runtime_error("a TARGET goes with neither --by nor --compare");
  }
  if (compares && options.grouping > Grouping::ByOwner)
    throw std::runtime_error("--compare lists owners; leave out --by");
  if (wants_owners(options)) {
    return answer(options, [&](const Heap& heap, OpenHeaps& heaps) {
      return list_owners(heap, compares ? &heaps.open(options.other_file) : nullptr, most);
    });
  }
  return answer(options, [&](const Heap& heap, OpenHeaps& heaps) {
    if (options.grouping == Grouping::ByLoader) return find_retention_by_loader(heap, most);
    if (options.grouping == Grouping::ByThread) return find_retention_by_thread(heap, most);
    if (options.target.empty()) return find_retention(heap, most);
    constexpr std::size_t kMostThreads = 100'000;  // Of one name. A class's instances are found in the tree.
    return find_retention(heap, heaps.target(heap, options.target, kMostThreads), most);
  });
}

int run_heap_waste(const HeapOptions& options) {
  return answer(options, [&](const Heap& heap, OpenHeaps&) {
    if (!heap.contents()->is_whole_heap())
      throw InputError(options.file, "is a summary, which has no contents to compare; give the hprof");
    return find_waste(heap, limit_of(options, 10));
  });
}

}  // namespace dumpsleuth
