#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "src/output/escape.h"
#include "src/reports/document.h"
#include "src/reports/phrases.h"
#include "src/reports/thread_groups.h"

namespace dumpsleuth {
namespace {

constexpr std::size_t kTextWidth = 118;
constexpr std::size_t kLinesBeforeBrevity = 45;  // Findings that start after this line lose their proof.
constexpr std::size_t kTextPools = 8;
constexpr std::size_t kTextFindings = 5;
constexpr std::size_t kTextDetails = 8;
constexpr std::size_t kTextGroups = 5;
constexpr std::size_t kTextListItems = 5;

class TextReport {
 public:
  explicit TextReport(const Document& document) : document_(document), report_(document.report) {}

  std::string write() {
    verdict();
    if (!report_.findings.empty()) cause(report_.findings.front());
    pools();
    findings();
    threads();
    sources();
    if (has_left_out_) out_ += paint(Ink::Dim, "\n--verbose lists every thread, pool and finding.") + "\n";
    return std::move(out_);
  }

 private:
  std::string paint(Ink ink, std::string_view text) const { return document_.style.paint(ink, text); }

  void heading(std::string_view text) { out_ += fmt::format("\n{}\n", paint(Ink::Bold, text)); }

  // Never wrapped: a command, or a line that people search for.
  void line(std::string_view lead, std::string_view text, Ink ink = Ink::Plain) {
    out_ += fmt::format("{}{}\n", lead, paint(ink, inert(text)));
  }

  void paragraph(std::string_view lead, std::string_view text, std::size_t hanging = 0) {
    const std::string safe = inert(text);
    const std::string margin(lead.size() + hanging, ' ');
    for (const std::string_view part : wrapped(safe, kTextWidth - margin.size())) {
      out_ += fmt::format("{}{}\n", lead, part);
      lead = margin;
    }
  }

  // Writes the first items of a list, and says how many others there are.
  template <typename Items, typename Write>
  void some(const Items& items, std::size_t most, std::string_view lead, std::string_view noun, const Write& write) {
    const std::size_t shown = shown_count(document_, items.size(), most);
    std::for_each_n(items.begin(), shown, write);
    if (shown == items.size()) return;
    line(lead, and_more(items.size() - shown, noun));
    has_left_out_ = true;
  }

  void verdict() {
    const Ink ink = !report_.findings.empty()             ? ink_of(report_.findings.front())
                    : report_.verdict == Verdict::Healthy ? Ink::Green
                                                          : Ink::Yellow;
    line(paint(ink, headline(report_.verdict, report_.certainty) + ": "), report_.summary, Ink::Bold);
    some(report_.symptoms, kTextListItems, "", "symptom", [&](const std::string& text) { paragraph("", text); });
  }

  static Ink ink_of(const ReportFinding& finding) {
    return finding.severity == Severity::Error ? Ink::Red : Ink::Yellow;
  }

  void cause(const ReportFinding& finding) {
    if (finding.cause.empty()) return;
    heading("Cause");
    paragraph("  ", finding.cause);
    if (!finding.permanence.empty()) paragraph("  ", "Why it lasts: " + finding.permanence);
  }

  void pools() {
    const PoolListing listing = list_pools(document_, kTextPools);
    if (listing.pools.empty()) return;
    out_ += "\n" + text_table(listing.table, document_.style, "  ");
    if (!listing.left_out.empty()) line("  ", listing.left_out);
    has_left_out_ |= !listing.left_out.empty();
  }

  void findings() {
    some(report_.findings, kTextFindings, "\n", "finding", [&](const ReportFinding& finding) {
      const bool is_first = &finding == &report_.findings.front();
      if (!is_first) line("\n" + paint(ink_of(finding), fmt::format("Also: {}: ", headline(finding))), finding.summary);
      if (!is_first && !document_.verbose && lines_of(out_).size() > kLinesBeforeBrevity) {
        if (!finding.cause.empty()) paragraph("  ", finding.cause);
        has_left_out_ = true;
        return;
      }
      if (!is_first) cause(finding);
      proof(finding);
      missing(finding);
      advice(finding, "Fix", true);
      advice(finding, "Also worth doing", false);
    });
  }

  void proof(const ReportFinding& finding) {
    if (finding.evidence.empty()) return;
    heading(proof_title(finding));
    int number = 0;
    std::set<std::string> commands;
    for (const Step& step : finding.evidence) {
      const std::string command = check_command(document_, step.citation);
      std::string place = cited_line(document_, step.citation);
      if (const std::string address = address_text(step.citation.object); command.empty() && !address.empty()) {
        place += fmt::format("{}object {}", place.empty() ? "" : ", ", address);
      }
      paragraph(fmt::format("{:>3}. ", ++number),
                fmt::format("{}{}: {}", step.topic, place.empty() ? "" : fmt::format(" [{}]", place), step.text));
      some(step.details, kTextDetails, "     - ", "line", [&](auto& detail) { paragraph("     - ", detail); });
      if (!command.empty() && commands.insert(command).second) line("     ", "$ " + command, Ink::Cyan);
    }
  }

  void missing(const ReportFinding& finding) {
    if (!finding.missing.empty()) heading("To be sure");
    for (const MissingEvidence& item : finding.missing) {
      paragraph("  - ", item.what);
      for (const std::string& command : lines_of(item.how_to_get)) line("      ", command, Ink::Cyan);
    }
  }

  void advice(const ReportFinding& finding, std::string_view title, bool cures_cause) {
    const auto fits = [&](const Advice& item) { return item.cures_cause == cures_cause; };
    const auto& all = finding.advice;
    if (std::any_of(all.begin(), all.end(), fits)) {
      heading(!cures_cause && std::all_of(all.begin(), all.end(), fits) ? "What to do" : title);
    }
    for (const Advice& item : all) {
      if (fits(item)) paragraph("  - ", item.text);
    }
  }

  void threads() {
    heading(thread_census(report_));
    some(busy_groups(report_), kTextGroups, "  ", "group", [&](const ThreadGroup& group) {
      const ReportThread& first = report_.threads[group.front()];
      paragraph("  ", fmt::format("{}: {}", group_state(report_, group), name_pattern(report_, group)), 2);
      if (const std::string location = location_text(first); !location.empty()) line("    at ", location, Ink::Dim);
      has_left_out_ |= !document_.verbose && group.size() > 1;
      if (document_.verbose) everyone(group);
    });
    if (!document_.verbose) return;
    for (const ThreadGroup& group : group_threads(report_, [](ThreadIndex) { return 0; })) {
      if (report_.threads[group.front()].role != Role::Idle) continue;
      line("  ", group_state(report_, group));
      everyone(group);
    }
  }

  void everyone(const ThreadGroup& group) {
    for (const ThreadIndex index : group) line("      ", thread_line(document_, index));
  }

  void sources() {
    heading("Read from");
    some(report_.dumps, kTextListItems, "  ", "dump", [&](const DumpSummary& dump) {
      line("  ", fmt::format("{}: {} thread dump, {}{}{}", dump.file, dump.dialect,
                             counted(dump.java_threads, "thread"), dump.time.empty() ? "" : ", ", dump.time));
    });
    if (report_.heap) line("  ", fmt::format("{}: heap ({})", report_.heap->file, report_.heap->format));
    some(report_.notes, kTextListItems, "  ", "note", [&](const std::string& note) { paragraph("  ", note, 2); });
  }

  const Document& document_;
  const Report& report_;
  std::string out_;
  bool has_left_out_ = false;
};

}  // namespace

std::string text_report(const Document& document) { return TextReport(document).write(); }

}  // namespace dumpsleuth
