#include "src/heap/page.h"

#include <fmt/core.h>

#include <algorithm>

#include "src/output/escape.h"
#include "src/wording/memory_terms.h"

namespace dumpsleuth {

std::string label_text(const ObjectLabel& label) {
  std::string text = label.class_name.empty() ? "object" : label.class_name;
  if (label.is_class) text.insert(0, "class ");
  if (is_address(label.id)) text += fmt::format(" @ {:#x}", label.id);
  if (label.thread) text += fmt::format(" \"{}\"", *label.thread);
  return text;
}

std::string change_text(std::int64_t change) {
  const auto bits = static_cast<std::uint64_t>(change);
  return change == 0 ? "0" : fmt::format("{}{}", change < 0 ? '-' : '+', with_commas(change < 0 ? -bits : bits));
}

void HeapPage::line(std::size_t level, std::string_view text, Ink ink) {
  text_.append(2 * level, ' ').append(style_.paint(ink, inert(text))).append("\n");
}

void HeapPage::heading(std::string_view text) {
  if (!text_.empty()) text_ += '\n';
  line(0, text, Ink::Bold);
}

void HeapPage::table(Table table) {
  for (std::size_t column = table.columns.size(); column-- > 0;) {
    const bool is_empty = std::ranges::all_of(table.rows, [&](const auto& row) { return row[column].empty(); });
    if (!is_empty && (about_.has_sizes || !table.columns[column].heading.ends_with("ytes"))) continue;
    table.columns.erase(table.columns.begin() + column);
    for (auto& row : table.rows) row.erase(row.begin() + column);
  }
  if (!table.rows.empty()) text_ += text_table(table, style_, "  ");
}

void HeapPage::path(std::size_t level, const RootPath& path) {
  for (const PathStep& step : path.steps) {
    if (step.skipped_before > 0) line(level, fmt::format("... {}", counted(step.skipped_before, "step")), Ink::Dim);
    const bool is_root = &step == &path.steps.front();
    line(level, is_root ? fmt::format("{} ({})", label_text(step.object), step.via)
                        : fmt::format("{} -> {}", step.via, label_text(step.object)));
  }
}

void HeapPage::left_out_of(const Target& target) {
  if (target.objects.size() >= target.count) return;
  text_ += '\n';
  line(0, fmt::format("{} of {}; {}.", target.objects.size(), counted(target.count, "object"), kHowToSeeMore));
}

std::string HeapPage::amount(std::uint64_t objects, std::uint64_t bytes) const {
  return (about_.has_sizes ? bytes_text(bytes) + " in " : "") + counted(objects, "object");
}

std::string HeapPage::share(const Amount& part, const Amount& whole) const {
  const auto weight = [&](const Amount& of) { return static_cast<double>(about_.has_sizes ? of.bytes : of.objects); };
  return fmt::format("{:.1f}%", 100 * weight(part) / std::max(weight(whole), 1.0));
}

std::string HeapPage::finish() {
  if (!about_.notes.empty()) text_ += '\n';
  for (const std::string& note : about_.notes) line(0, "Note: " + note, Ink::Yellow);
  return std::move(text_);
}

}  // namespace dumpsleuth
