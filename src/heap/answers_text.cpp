#include <fmt/core.h>

#include "analyzers/privacy/secrets.h"
#include "src/heap/page.h"
#include "src/wording/memory_terms.h"

namespace dumpsleuth {
namespace {

struct ScalarText {
  std::string operator()(std::monostate) const { return ""; }
  std::string operator()(const ValueView::Text& text) const {
    return fmt::format("\"{}\"{}", text.content, text.is_cut ? "..." : "");
  }
  std::string operator()(const auto& plain) const { return fmt::format("{}", plain); }
};

std::string value_text(const ValueView& view) {
  if (view.kind == ValueView::Kind::Unknown) return "?";
  if (view.kind == ValueView::Kind::Masked) return std::string(kMask);
  if (view.kind == ValueView::Kind::Null) return "null";
  if (view.scalar.index() != 0) return std::visit(ScalarText(), view.scalar);
  return label_text(view.object) + (view.size ? ", size " + with_commas(*view.size) : "");
}

void add_members(HeapPage& page, std::size_t level, const ValueView& view);

void add_value(HeapPage& page, std::size_t level, const ValueView& view) {
  std::string name = view.name.empty() ? "- " : view.name + " = ";
  if (!view.key.empty()) name = value_text(view.key.front()) + " => ";
  page.line(level, name + value_text(view));
  add_members(page, level + 1, view);
}

void add_members(HeapPage& page, std::size_t level, const ValueView& view) {
  for (const ValueView& member : view.members) add_value(page, level, member);
  if (view.has_more) page.line(level, fmt::format("... {}", kHowToSeeMore), Ink::Dim);
}

void add_merged_paths(HeapPage& page, const MergedPaths& merged, std::uint64_t instances) {
  page.heading(fmt::format("{} of {} are strongly reachable", with_commas(merged.strongly_reachable),
                           counted(instances, "instance")));
  std::uint64_t left = merged.strongly_reachable;
  for (const auto& [count, example, path] : merged.ways) {
    page.line(1,
              fmt::format("{} ({}), such as {:#x}:", with_commas(count), share_text(count, merged.strongly_reachable),
                          example),
              Ink::Cyan);
    for (const std::string& line : path_lines(path)) page.line(2, line);
    left -= count;
  }
  if (left > 0) page.line(1, fmt::format("... {} in other ways; {}", with_commas(left), kHowToSeeMore), Ink::Dim);
}

}  // namespace

std::string heap_answer_text(const HistogramAnswer& answer, const AboutHeap& about, const Style& style) {
  HeapPage page(about, style);
  const HistogramRow sum = answer.total();
  page.heading(
      fmt::format("{} of {}{}", page.amount(sum.total.instances, sum.total.shallow_bytes),
                  counted(answer.rows.size(), "class", "classes"),
                  answer.is_comparison ? ", from " + page.amount(sum.before.instances, sum.before.shallow_bytes) : ""));

  Table table{.columns = {{"Instances", true}, {"Bytes", true}, {"Class"}}};
  if (answer.is_comparison) table.columns.insert(table.columns.begin(), {{"+Instances", true}, {"+Bytes", true}});
  for (const HistogramRow& row : std::span(answer.rows).first(answer.shown)) {
    std::vector<std::string>& cells = table.rows.emplace_back();
    if (answer.is_comparison) cells = {change_text(row.more_instances()), change_text(row.more_bytes())};
    cells.insert(cells.end(), {with_commas(row.total.instances), with_commas(row.total.shallow_bytes), row.name});
  }
  page.table(std::move(table));
  if (answer.shown < answer.rows.size()) page.line(1, fmt::format("... {}", kHowToSeeMore), Ink::Dim);
  return page.finish();
}

std::string heap_answer_text(const InspectionAnswer& answer, const AboutHeap& about, const Style& style) {
  HeapPage page(about, style);
  for (const auto& [value, shallow_bytes, frames] : answer.objects) {
    std::string title = value_text(value);
    if (value.scalar.index() != 0) title = fmt::format("{} = {}", label_text(value.object), title);
    page.heading(title + (shallow_bytes ? fmt::format(" ({})", counted(*shallow_bytes, "byte")) : ""));
    for (const FrameView& frame : frames) {
      page.line(1, frame.call.empty() ? "in no known frame" : "at " + frame.call, Ink::Cyan);
      for (const ValueView& local : frame.locals) add_value(page, 2, local);
    }
    add_members(page, 1, value);
  }
  page.left_out_of(answer.target);
  return page.finish();
}

std::string heap_answer_text(const ReferrersAnswer& answer, const AboutHeap& about, const Style& style) {
  HeapPage page(about, style);
  for (const auto& [object, referrers] : answer.objects) {
    page.heading(label_text(object));
    for (const auto& [from, via, more_alike] : referrers.items) {
      page.line(1, from ? fmt::format("<- {} of {}", via, label_text(*from)) : fmt::format("<- GC root: {}", via));
      if (more_alike > 0) page.line(1, fmt::format("   ... and {} more like it", with_commas(more_alike)), Ink::Dim);
    }
    if (referrers.complete && referrers.items.empty()) page.line(1, "Nothing points at it.");
    if (!referrers.complete) {
      page.line(1, about.notes.empty() ? fmt::format("... {}", kHowToSeeMore) : "... there may be more", Ink::Dim);
    }
  }
  page.left_out_of(answer.target);
  return page.finish();
}

std::string heap_answer_text(const PathsAnswer& answer, const AboutHeap& about, const Style& style) {
  HeapPage page(about, style);
  if (answer.merged) add_merged_paths(page, *answer.merged, answer.instances);
  if (answer.paths.empty()) {
    page.line(0, about.notes.empty() ? "No path from a GC root: it is garbage." : "No path from a GC root was found.");
  }
  for (const RootPath& path : answer.paths) {
    page.heading(fmt::format("{} to {}", path.is_strong ? "Path" : "Only a soft or weak path",
                             label_text(path.steps.back().object)));
    page.path(1, path);
  }
  return page.finish();
}

}  // namespace dumpsleuth
