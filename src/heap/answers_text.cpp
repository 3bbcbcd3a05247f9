#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "analyzers/privacy/secrets.h"
#include "src/heap/answers.h"
#include "src/output/escape.h"

namespace dumpsleuth {
namespace {

constexpr std::string_view kHowToSeeMore = "--limit shows more";

std::string label_text(const ObjectLabel& label) {
  std::string text = label.class_name.empty() ? "object" : label.class_name;
  if (label.is_class) text.insert(0, "class ");
  if (is_address(label.id)) text += fmt::format(" @ {:#x}", label.id);
  if (label.thread) text += fmt::format(" \"{}\"", *label.thread);
  return text;
}

std::string bytes_text(std::uint64_t bytes) {
  if (bytes < 1000) return counted(bytes, "byte");
  constexpr std::array kUnits{"kB", "MB", "GB", "TB"};
  std::size_t unit = 0;
  auto amount = static_cast<double>(bytes) / 1000;
  for (; amount >= 999.95 && unit + 1 < kUnits.size(); ++unit) amount /= 1000;
  return fmt::format("{:.1f} {}", amount, kUnits[unit]);
}

std::string change_text(std::int64_t change) {
  const auto bits = static_cast<std::uint64_t>(change);
  return change == 0 ? "0" : fmt::format("{}{}", change < 0 ? '-' : '+', with_commas(change < 0 ? -bits : bits));
}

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

// Gathers an answer's lines, making each inert.
class HeapPage {
 public:
  HeapPage(const AboutHeap& about, const Style& style) : about_(about), style_(style) {}

  void line(std::size_t level, std::string_view text, Ink ink = Ink::Plain) {
    text_.append(2 * level, ' ').append(style_.paint(ink, inert(text))).append("\n");
  }

  void heading(std::string_view text) {
    if (!text_.empty()) text_ += '\n';
    line(0, text, Ink::Bold);
  }

  // Leaves out the columns of bytes for a heap without sizes.
  void table(Table table) {
    for (std::size_t column = table.columns.size(); column-- > 0 && !about_.has_sizes;) {
      if (!table.columns[column].heading.ends_with("ytes")) continue;
      table.columns.erase(table.columns.begin() + column);
      for (auto& row : table.rows) row.erase(row.begin() + column);
    }
    if (!table.rows.empty()) text_ += text_table(table, style_, "  ");
  }

  void path(std::size_t level, const RootPath& path) {
    for (const PathStep& step : path.steps) {
      if (step.skipped_before > 0) line(level, fmt::format("... {}", counted(step.skipped_before, "step")), Ink::Dim);
      const bool is_root = &step == &path.steps.front();
      line(level, is_root ? fmt::format("{} ({})", label_text(step.object), step.via)
                          : fmt::format("{} -> {}", step.via, label_text(step.object)));
    }
  }

  void members(std::size_t level, const ValueView& view) {
    for (const ValueView& member : view.members) value(level, member);
    if (view.has_more) line(level, fmt::format("... {}", kHowToSeeMore), Ink::Dim);
  }

  void value(std::size_t level, const ValueView& view) {
    std::string name = view.name.empty() ? "- " : view.name + " = ";
    if (!view.key.empty()) name = value_text(view.key.front()) + " => ";
    line(level, name + value_text(view));
    members(level + 1, view);
  }

  void left_out_of(const Target& target) {
    if (target.objects.size() >= target.count) return;
    text_ += '\n';
    line(0, fmt::format("{} of {}; {}.", target.objects.size(), counted(target.count, "object"), kHowToSeeMore));
  }

  // "5.1 MB in 20 objects"
  std::string amount(std::uint64_t objects, std::uint64_t bytes) const {
    return (about_.has_sizes ? bytes_text(bytes) + " in " : "") + counted(objects, "object");
  }

  std::string share(const Retained& part, const Retained& whole) const {
    const auto weight = [&](const Retained& of) {
      return static_cast<double>(about_.has_sizes ? of.bytes : of.objects);
    };
    return fmt::format("{:.1f}%", 100 * weight(part) / std::max(weight(whole), 1.0));
  }

  std::string finish() {
    if (!about_.notes.empty()) text_ += '\n';
    for (const std::string& note : about_.notes) line(0, "Note: " + note, Ink::Yellow);
    return std::move(text_);
  }

 private:
  const AboutHeap& about_;
  const Style& style_;
  std::string text_;
};

void add_accumulation(HeapPage& page, const Accumulation& accumulation, const Retained& reachable) {
  const auto& [retainer, contents, path] = accumulation;
  const std::string where = path.steps.size() < 2 ? ""
                                                  : fmt::format(" ({} of {})", path.steps.back().via,
                                                                path.steps[path.steps.size() - 2].object.class_name);
  page.heading(fmt::format("Memory accumulates in {}{}", label_text(retainer.object), where));
  page.line(1, fmt::format("It retains {}, {} of what is reachable:",
                           page.amount(retainer.retained.objects, retainer.retained.bytes),
                           page.share(retainer.retained, reachable)));
  for (const HistogramRow& row : contents) {
    page.line(2, fmt::format("{}: {}", row.name, page.amount(row.total.instances, row.total.shallow_bytes)));
  }
  page.line(1, path.is_strong ? "Path from a root:" : "Path from a root, through a soft or weak reference:");
  page.path(2, path);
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
      for (const ValueView& local : frame.locals) page.value(2, local);
    }
    page.members(1, value);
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

std::string heap_answer_text(const Retention& answer, const AboutHeap& about, const Style& style) {
  HeapPage page(about, style);
  page.heading(fmt::format("Reachable: {}. Unreachable: {}.",
                           page.amount(answer.reachable.objects, answer.reachable.bytes),
                           page.amount(answer.garbage.objects, answer.garbage.bytes)));
  for (const Accumulation& accumulation : answer.accumulations) add_accumulation(page, accumulation, answer.reachable);
  if (answer.objects.empty()) return page.finish();

  Table objects{.columns = {{"Retained bytes", true}, {"Share", true}, {"Objects", true}, {"Retainer"}}};
  for (const Retainer& row : answer.objects) {
    objects.rows.push_back({with_commas(row.retained.bytes), page.share(row.retained, answer.reachable),
                            with_commas(row.retained.objects), label_text(row.object)});
  }
  page.heading("Largest retainers");
  page.table(std::move(objects));

  Table classes{
      .columns = {{"Retained bytes", true}, {"Share", true}, {"Instances", true}, {"Shallow bytes", true}, {"Class"}}};
  for (const ClassRetention& row : answer.classes) {
    classes.rows.push_back({with_commas(row.retained.bytes), page.share(row.retained, answer.reachable),
                            with_commas(row.reachable.instances), with_commas(row.reachable.shallow_bytes), row.name});
  }
  page.heading("By class");
  page.table(std::move(classes));
  return page.finish();
}

}  // namespace dumpsleuth
