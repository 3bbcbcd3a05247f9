#include "parsers/mat/read_mat_exports.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>

#include "parsers/error.h"
#include "parsers/limits.h"
#include "parsers/mat/query_facts.h"
#include "parsers/mat/same_heap.h"
#include "parsers/mat/threads_file.h"
#include "parsers/mat/view.h"

namespace dumpsleuth {
namespace mat {
namespace {

constexpr std::string_view kExportAgain = "export it again in full (in batch mode, with -limit=1000000)";

const TableFormat* format_of(std::string_view text) {
  for (const TableFormat* format : {&kHtmlFormat, &kTextFormat, &kCsvFormat}) {
    if (format->recognises(text)) return format;
  }
  return nullptr;
}

bool is_empty_result(std::string_view text) {
  return trim(head_of(text)).starts_with("Your Query did not yield any result");
}

// The exports, sorted by what they are.
struct Sources {
  std::vector<const MatExport*> threads_files;
  std::vector<const Table*> views;
  std::vector<QueryResult> results;
};

// Each result is read after those that help to understand it.
int reading_order(const QueryResult& result) {
  if (result.lists_pools()) return result.has_field("internalPool") ? 0 : 1;
  if (result.has_field("parkBlocker")) return 2;
  return result.has_field("name") ? 3 : 4;
}

bool lists_every_pool(const QueryResult& result) {
  const std::vector<Row>& rows = result.table->rows();
  const auto sizes_every_row = [&](const ResultColumn& column) {
    return column.ends_with("maxTotal") &&
           std::none_of(rows.begin(), rows.end(), [&](const Row& row) { return is_null(row.cells[column.index]); });
  };
  return result.table->why_partial().empty() &&
         std::any_of(result.columns.begin(), result.columns.end(), sizes_every_row);
}

std::unique_ptr<FactHeap> build_heap(const Sources& sources) {
  check_same_heap(sources.results);
  Facts facts;
  for (const MatExport* file : sources.threads_files) read_threads_file(file->name, file->text.view, facts);
  for (const Table* view : sources.views) read_view(*view, facts);
  std::vector<QueryResult> results = sources.results;
  std::stable_sort(results.begin(), results.end(),
                   [](const QueryResult& a, const QueryResult& b) { return reading_order(a) < reading_order(b); });
  for (const QueryResult& result : results) read_query_result(result, facts);

  auto heap = facts.finish();
  if (std::any_of(results.begin(), results.end(), lists_every_pool))
    heap->mark_search_complete({"idleObjects", "maxTotal"});
  return heap;
}

bool is_named_holder(const FactHeap& heap, const HeapThread& thread) {
  return !thread.locals.empty() && heap.text(heap.field(thread.object, "name").bits).has_value();
}

bool has_named_holder(const FactHeap& heap) {
  return std::any_of(heap.threads().begin(), heap.threads().end(),
                     [&](const HeapThread& thread) { return is_named_holder(heap, thread); });
}

// Whether there is something on each of pools, loans and threads.
bool covers_a_proof(const FactHeap& heap) {
  const auto has = [&](std::string_view field) { return !heap.objects_with(std::array{field}).items.empty(); };
  return has("maxTotal") && (has("key") || has("dataSource") || has("memberOf")) && has_named_holder(heap);
}

class ExportSet {
 public:
  explicit ExportSet(std::vector<std::string>& notes) : notes_(notes) {}

  void add(const MatExport& file) {
    const std::string_view text = file.text.view;
    if (text.size() > limits::kMatExportBytes) {
      throw InputError(file.name,
                       fmt::format("is larger than {} MiB, the limit for a MAT export; give the hprof instead",
                                   limits::kMatExportBytes >> 20));
    }
    bool is_used = false;
    if (is_threads_file(text)) {
      is_used = true;
      const bool is_cut = file.is_cut || !text.ends_with('\n');
      keep(&Sources::threads_files, &file, file.name, is_cut ? "is cut short" : "");
    } else if (const TableFormat* format = format_of(text)) {
      for (Table& table : format->read(file.name, text)) {
        if (file.is_cut) table.mark_partial("is cut short");
        table.check_batch_limit();
        is_used = add_table(tables_.emplace_back(std::move(table))) || is_used;
      }
    }
    (is_used ? used_ : unused_).push_back(file.name);
  }

  // A partial export spoils a proof, so it is used only when the whole ones leave a gap.
  std::unique_ptr<FactHeap> finish() {
    if (!unused_.empty()) {
      notes_.push_back(fmt::format("Nothing for a proof is in {}: it needs pools, threads or references.",
                                   fmt::join(unused_, ", ")));
    }
    if (used_.empty()) return nullptr;
    auto heap = build_heap(whole_);
    if (!gaps_.empty() && covers_a_proof(*heap)) {
      for (const std::string& gap : gaps_) notes_.push_back(gap + ", so it was left out.");
    } else if (!gaps_.empty()) {
      heap = build_heap(all_);
      for (const std::string& gap : gaps_)
        heap->edit_source().losses.push_back(fmt::format("{}; {}.", gap, kExportAgain));
    }
    if (!all_.threads_files.empty() && !has_named_holder(*heap)) {
      heap->edit_source().losses.push_back(
          fmt::format("{} names no threads; also export MAT's thread_overview.", all_.threads_files.front()->name));
    }
    heap->edit_source().file = fmt::format("{}", fmt::join(used_, ", "));
    heap->edit_source().format = "mat";
    return heap;
  }

 private:
  bool add_table(const Table& table) {
    if (table.header().empty()) return false;
    if (is_view(table)) {
      if (view_has_facts(table)) keep(&Sources::views, &table, table.file(), table.why_partial());
      return view_has_facts(table);
    }
    const QueryResult result(table);
    if (result.columns.empty()) return false;
    if (!result.unread.empty()) {
      notes_.push_back(fmt::format("{} has aliases of unknown meaning ({}); head such a column with its field path.",
                                   table.file(), fmt::join(result.unread, ", ")));
    }
    keep(&Sources::results, result, table.file(), table.why_partial());
    return true;
  }

  template <typename Source>
  void keep(std::vector<Source> Sources::*list, const Source& source, std::string_view file,
            std::string_view why_partial) {
    (all_.*list).push_back(source);
    if (why_partial.empty()) {
      (whole_.*list).push_back(source);
    } else {
      gaps_.push_back(fmt::format("{} {}", file, why_partial));
    }
  }

  std::vector<std::string>& notes_;
  std::deque<Table> tables_;
  Sources all_;
  Sources whole_;
  std::vector<std::string> gaps_;
  std::vector<std::string> used_;
  std::vector<std::string> unused_;
};

}  // namespace
}  // namespace mat

bool is_mat_export(std::string_view text) {
  return mat::is_threads_file(text) || mat::is_empty_result(text) || mat::format_of(text) != nullptr;
}

std::unique_ptr<FactHeap> read_mat_exports(std::span<const MatExport> exports, std::vector<std::string>& notes) {
  mat::ExportSet set(notes);
  for (const MatExport& file : exports) set.add(file);
  return set.finish();
}

}  // namespace dumpsleuth
