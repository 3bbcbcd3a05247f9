#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "src/output/escape.h"
#include "src/output/markdown.h"
#include "src/reports/diagram.h"
#include "src/reports/phrases.h"
#include "src/reports/thread_groups.h"

namespace dumpsleuth {
namespace {

constexpr std::size_t kMarkdownRows = 20;
constexpr std::size_t kMarkdownFindings = 10;

// Mermaid reads HTML and Markdown in labels, so all but plain punctuation becomes one of its own entities.
std::string mermaid_label(const std::vector<std::string>& lines) {
  std::string label;
  for (const std::string& line : lines) {
    if (!label.empty()) label += "<br>";
    const std::string text = inert(line);
    for (std::size_t at = 0; at < text.size(); ++at) {
      const auto c = static_cast<unsigned char>(text[at]);
      const bool is_plain = std::isalnum(c) != 0 || c > '~' || std::string_view(" .,-()").find(c) != std::string::npos;
      label += is_plain ? text.substr(at, 1) : fmt::format("#{};", static_cast<int>(c));
      // It looks for formulas and icons after it has read the entities. An invisible word joiner stops that.
      const std::string_view rest = std::string_view(text).substr(at);
      if (rest.starts_with("$$") || rest.starts_with(":fa-")) label += "#8288;";
    }
  }
  return fmt::format("\"{}\"", label);
}

std::string mermaid_graph(const Diagram& graph) {
  std::string out = "```mermaid\nflowchart LR\n";
  for (std::size_t index = 0; index < graph.boxes.size(); ++index) {
    const Diagram::Box& box = graph.boxes[index];
    const std::string label = mermaid_label(box_lines(box));
    const auto [fill, outline] = colours_of(box.look);
    out += box.thread ? fmt::format("  n{}({})\n", index, label) : fmt::format("  n{}[{}]\n", index, label);
    out += fmt::format("  style n{} fill:{},stroke:{},color:#000\n", index, fill, outline);
  }
  for (const Diagram::Arrow& arrow : graph.arrows) {
    out += fmt::format("  n{} {}|{}| n{}\n", arrow.from, arrow.in_cycle ? "==>" : "-->", mermaid_label({arrow.label}),
                       arrow.to);
  }
  return out + "```\n\n";
}

class MarkdownReport {
 public:
  explicit MarkdownReport(const Document& document) : document_(document), report_(document.report) {}

  std::string write() {
    out_ = fmt::format("# {}\n\n", markdown_escaped(report_title(report_)));
    section("##", "Summary");
    out_ += fmt::format("**{}.** ", headline(report_.verdict, report_.certainty));
    paragraph(report_.summary);
    graph();
    impact();
    findings();
    if (report_.dumps.size() > 1) {
      section("##", "Timeline");
      table(timeline_table(report_.dumps), "dump");
    }
    section("##", "Input files");
    table(inputs_table(document_), "file");
    for (const std::string& note : first_lines(document_, report_.notes, kMarkdownRows, "note")) paragraph(note);
    return out_ + "Written by dumpsleuth " DUMPSLEUTH_VERSION ".\n";
  }

 private:
  void section(std::string_view level, std::string_view title) { out_ += fmt::format("{} {}\n\n", level, title); }

  void paragraph(std::string_view text) {
    if (!text.empty()) out_ += markdown_escaped(text) + "\n\n";
  }

  void table(Table rows, std::string_view noun) {
    const std::size_t left_out = rows.rows.size() - shown_count(document_, rows.rows.size(), kMarkdownRows);
    rows.rows.resize(rows.rows.size() - left_out);
    out_ += markdown_table(rows);
    if (left_out > 0) paragraph(and_more(left_out, noun));
  }

  void graph() {
    const Diagram graph = diagram_of(document_);
    if (graph.boxes.empty()) return;
    out_ += mermaid_graph(graph);
    paragraph(graph.left_out);
  }

  void impact() {
    section("##", "Impact");
    for (const std::string& symptom : first_lines(document_, report_.symptoms, kMarkdownRows, "symptom"))
      paragraph(symptom);
    paragraph(thread_census(report_));
    const std::vector<ThreadGroup> groups = busy_groups(report_);
    const std::size_t shown = shown_count(document_, groups.size(), kMarkdownRows);
    std::for_each_n(groups.begin(), shown, [&](const ThreadGroup& group) {
      const std::string location = location_text(report_.threads[group.front()]);
      out_ += fmt::format("- {}: {}{}\n", markdown_escaped(group_state(report_, group)),
                          markdown_code(name_pattern(report_, group)),
                          location.empty() ? "" : " at " + markdown_code(location));
    });
    if (shown < groups.size()) out_ += fmt::format("- And {}.\n", counted(groups.size() - shown, "more group"));
    if (shown > 0) out_ += "\n";

    const PoolListing listing = list_pools(document_, kMarkdownRows);
    if (!listing.pools.empty()) out_ += markdown_table(listing.table);
    paragraph(listing.left_out);
  }

  void findings() {
    const auto& all = report_.findings;
    const std::size_t shown = shown_count(document_, all.size(), kMarkdownFindings);
    for (std::size_t index = 0; index < shown; ++index) {
      if (index > 0) {
        section("##", "Also: " + headline(all[index]));
        paragraph(all[index].summary);
      }
      finding(all[index], index == 0 ? "##" : "###");
    }
    if (shown < all.size()) paragraph(fmt::format("And {}.", counted(all.size() - shown, "more finding")));
  }

  void finding(const ReportFinding& item, std::string_view level) {
    section(level, "Root cause");
    paragraph(item.cause);
    out_ += fmt::format("Fingerprint: {}\n\n", markdown_code(item.fingerprint));
    if (!item.evidence.empty()) section(level, proof_title(item));
    int number = 0;
    for (const Step& one : item.evidence) step(++number, one);
    if (!item.permanence.empty()) section(level, "What made it permanent");
    paragraph(item.permanence);
    if (!item.missing.empty()) section(level, "Missing evidence");
    for (const MissingEvidence& missing : item.missing) {
      paragraph(missing.what);
      for (const std::string& line : lines_of(missing.how_to_get)) out_ += fmt::format("    {}\n", inert(line));
      out_ += "\n";
    }
    if (item.advice.empty()) return;
    section(level, "Actions");
    for (const Advice& advice : item.advice) {
      out_ += fmt::format("- [ ] {}{}\n", advice.cures_cause ? "**Fix:** " : "", markdown_escaped(advice.text));
    }
    out_ += "\n";
  }

  void step(int number, const Step& item) {
    const std::string marker = fmt::format("{}. ", number);
    const std::string margin(marker.size(), ' ');
    out_ += fmt::format("{}**{}.** {}\n", marker, markdown_escaped(item.topic), markdown_escaped(item.text));
    for (const std::string& detail : first_lines(document_, item.details, kMarkdownRows, "line")) {
      out_ += fmt::format("{}- {}\n", margin, markdown_escaped(detail));
    }

    const std::string command = check_command(document_, item.citation);
    std::vector<std::string> sources;
    for (const std::string& source :
         {cited_line(document_, item.citation), command.empty() ? address_text(item.citation.object) : command}) {
      if (!source.empty()) sources.push_back(markdown_code(source));
    }
    if (!sources.empty()) out_ += fmt::format("\n{}See {}.\n", margin, fmt::join(sources, " and "));
    out_ += "\n";
  }

  const Document& document_;
  const Report& report_;
  std::string out_;
};

}  // namespace

std::string markdown_report(const Document& document) { return MarkdownReport(document).write(); }

}  // namespace dumpsleuth
