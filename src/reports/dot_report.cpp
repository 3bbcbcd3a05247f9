#include <fmt/format.h>

#include "src/output/escape.h"
#include "src/reports/diagram.h"
#include "src/reports/phrases.h"

namespace dumpsleuth {
namespace {

// Graphviz reads both backslash sequences and entities in a quoted label.
std::string dot_label(const std::vector<std::string>& lines) {
  std::string label;
  for (const std::string& line : lines) {
    if (!label.empty()) label += "\\n";
    for (const char c : inert(line)) {
      if (c == '"' || c == '\\') label += '\\';
      label += c;
      if (c == '&') label += "amp;";
    }
  }
  return fmt::format("\"{}\"", label);
}

}  // namespace

std::string dot_report(const Document& document) {
  const Report& report = document.report;
  const Diagram graph = diagram_of(document);
  const std::string title = fmt::format("{}: {}", headline(report.verdict, report.certainty), report.summary);
  const std::vector<std::string_view> title_lines = wrapped(title, 100);
  std::vector<std::string> caption(title_lines.begin(), title_lines.end());
  if (!graph.left_out.empty()) caption.push_back(graph.left_out);

  std::string out = fmt::format(
      "digraph waits {{\n"
      "  graph [rankdir=LR, labelloc=t, fontname=Helvetica, label={}];\n"
      "  node [shape=box, fontname=Helvetica, fontsize=12, margin=0.15];\n"
      "  edge [fontname=Helvetica, fontsize=11];\n",
      dot_label(caption));
  for (std::size_t index = 0; index < graph.boxes.size(); ++index) {
    const Diagram::Box& box = graph.boxes[index];
    const auto [fill, outline] = colours_of(box.look);
    out += fmt::format("  n{} [label={}, style=\"filled{}\", fillcolor=\"{}\", color=\"{}\"];\n", index,
                       dot_label(box_lines(box)), box.thread ? ",rounded" : "", fill, outline);
  }
  const std::string emphasis = fmt::format(", color=\"{}\", penwidth=2", colours_of("deadlocked").outline);
  for (const Diagram::Arrow& arrow : graph.arrows) {
    out += fmt::format("  n{} -> n{} [label={}{}];\n", arrow.from, arrow.to, dot_label({arrow.label}),
                       arrow.in_cycle ? emphasis : "");
  }
  return out + "}\n";
}

}  // namespace dumpsleuth
