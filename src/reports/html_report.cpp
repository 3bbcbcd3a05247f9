#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analyzers/java/frames.h"
#include "src/output/escape.h"
#include "src/output/html.h"
#include "src/reports/diagram.h"
#include "src/reports/memory_picture.h"
#include "src/reports/phrases.h"
#include "src/reports/thread_groups.h"

namespace dumpsleuth {
namespace {

constexpr std::size_t kHtmlPools = 20;
constexpr std::size_t kHtmlFindings = 20;
constexpr std::size_t kHtmlLines = 50;
constexpr std::size_t kHtmlGroups = 2000;

struct BarPart {
  std::string_view look;
  double amount = 0;
};

std::string stacked_bar(double total, std::initializer_list<BarPart> parts) {
  if (total <= 0) return {};
  std::string out = R"(<span class="bar">)";
  for (const auto& [look, amount] : parts) {
    if (amount > 0)
      out += fmt::format(R"(<i class="{0}" title="{0}" style="width:{1:.1f}%"></i>)", look, 100 * amount / total);
  }
  return out + "</span>";
}

std::string occupancy_bar(const ReportResource& pool) {
  if (!pool.in_use || !pool.capacity) return {};
  return stacked_bar(*pool.capacity, {{pool.in_use >= pool.capacity ? "full" : "working", double(*pool.in_use)}});
}

class HtmlReport {
 public:
  explicit HtmlReport(const Document& document) : document_(document), report_(document.report) {}

  std::string write() {
    verdict();
    const bool is_of_memory = report_.verdict == Verdict::Memory;
    if (report_.memory && is_of_memory) out_ += memory_picture(*report_.memory);
    graph();
    if (!report_.findings.empty()) cause(report_.findings.front(), "h2");
    pools();
    findings();
    if (report_.memory && !is_of_memory) out_ += memory_picture(*report_.memory);
    timeline();
    threads();
    out_ += element("h2", "Input files") + html_table(inputs_table(document_));
    for (const std::string& note : first_lines(document_, report_.notes, kHtmlLines, "note"))
      out_ += element("p", note);
    return html_page(report_title(report_), out_);
  }

 private:
  void verdict() {
    std::string_view tone = report_.verdict == Verdict::Healthy ? "healthy" : "warning";
    if (!report_.findings.empty()) tone = to_string(report_.findings.front().severity);
    out_ += element("span", headline(report_.verdict, report_.certainty), fmt::format("badge {}", tone));
    // That summary is a paragraph.
    out_ += report_.verdict == Verdict::Memory
                ? element("h1", report_.findings.front().title) + element("p", report_.summary)
                : element("h1", report_.summary);
    for (const std::string& symptom : first_lines(document_, report_.symptoms, kHtmlLines, "symptom"))
      out_ += element("p", symptom);
  }

  void graph() {
    const Diagram graph = diagram_of(document_);
    if (graph.boxes.empty()) return;
    for (const Diagram::Box& box : graph.boxes) {
      if (box.thread) linked_.insert(*box.thread);
    }
    out_ += svg_diagram(graph) + element("p", graph.left_out, "faint");
  }

  void pools() {
    const PoolListing listing = list_pools(document_, kHtmlPools);
    if (listing.pools.empty()) return;
    out_ += element("h2", "Pools");
    out_ += html_table(listing.table, [&](std::size_t row) {
      const ReportResource& pool = report_.resources[listing.pools[row]];
      const bool has_anchor = is_address(pool.object) && listed_objects_.insert(pool.object).second;
      return (has_anchor ? fmt::format(R"(<a id="object-{:x}"></a>)", pool.object) : "") + occupancy_bar(pool);
    });
    out_ += element("p", listing.left_out, "faint");
  }

  void cause(const ReportFinding& finding, std::string_view tag) {
    out_ += element(tag, "Root cause") + element("p", finding.cause);
    if (!finding.permanence.empty()) out_ += element("h3", "What made it permanent") + element("p", finding.permanence);
  }

  void findings() {
    const auto& all = report_.findings;
    const std::size_t shown = shown_count(document_, all.size(), kHtmlFindings);
    for (std::size_t index = 0; index < shown; ++index) {
      if (index > 0) {
        out_ += element("h2", "Also: " + headline(all[index])) + element("p", all[index].summary);
        cause(all[index], "h3");
      }
      proof_and_actions(all[index], index == 0 ? "h2" : "h3");
    }
    if (shown < all.size()) out_ += element("p", fmt::format("And {}.", counted(all.size() - shown, "more finding")));
  }

  void proof_and_actions(const ReportFinding& finding, std::string_view tag) {
    if (!finding.evidence.empty()) {
      out_ += element(tag, proof_title(finding)) + "<ol>\n";
      for (const Step& one : finding.evidence) step(one);
      out_ += "</ol>\n";
    }
    if (!finding.missing.empty()) out_ += element(tag, "Missing evidence");
    for (const MissingEvidence& missing : finding.missing) {
      out_ += element("p", missing.what) + "<pre>";
      for (const std::string& line : lines_of(missing.how_to_get)) out_ += markup_escaped(line) + "\n";
      out_ += "</pre>\n";
    }
    if (!finding.advice.empty()) out_ += element(tag, "Actions");
    out_ += "<ul>\n";
    for (const Advice& advice : finding.advice) {
      out_ += fmt::format("<li>{}{}</li>\n", advice.cures_cause ? "<b>Fix:</b> " : "", markup_escaped(advice.text));
    }
    out_ += "</ul>\n" + element("p", "Fingerprint " + finding.fingerprint, "faint");
  }

  void step(const Step& item) {
    out_ += fmt::format("<li><b>{}.</b> {}\n", markup_escaped(item.topic), markup_escaped(item.text));
    if (!item.details.empty()) {
      out_ += R"(<ul class="details">)";
      for (const std::string& detail : first_lines(document_, item.details, kHtmlLines, "line"))
        out_ += element("li", detail);
      out_ += "</ul>";
    }
    out_ += fmt::format(R"(<div class="sources faint">{}</div></li>)", sources(item.citation));
  }

  std::string sources(const Citation& citation) {
    const std::string line = cited_line(document_, citation);
    std::string out = element("span", line);
    if (citation.thread) {
      linked_.insert(*citation.thread);
      out = fmt::format(R"(<a href="#thread-{}">Stack{}{}</a>)", *citation.thread, line.empty() ? "" : " at ",
                        markup_escaped(line));
    }
    const std::string command = check_command(document_, citation);
    if (listed_objects_.contains(citation.object)) {
      out += fmt::format(R"(<a href="#object-{0:x}">Pool {0:#x}</a>)", citation.object);
    } else if (command.empty()) {
      out += element("code", address_text(citation.object));
    }
    return out + element("code", command, "command");
  }

  void timeline() {
    if (report_.dumps.size() < 2) return;
    const std::vector<DumpSummary> dumps = report_.dumps;
    int most = 0;
    for (const DumpSummary& dump : report_.dumps) most = std::max(most, dump.java_threads);
    out_ += element("h2", "Timeline") + html_table(timeline_table(dumps), [&](std::size_t row) {
              const DumpSummary& dump = dumps[row];
              return stacked_bar(
                  most,
                  {{"waiting", double(dump.waiting)}, {"working", double(dump.working)}, {"idle", double(dump.idle)}});
            });
  }

  void threads() {
    out_ += element("h2", "Threads") + element("p", thread_census(report_));
    out_ += search_box("Search names, frames and resources");
    const std::vector<ThreadGroup> groups = group_threads(report_, [&](ThreadIndex index) {
      const ReportThread& thread = report_.threads[index];
      const auto kind = thread.waits_for ? std::optional(report_.resources[*thread.waits_for].kind) : std::nullopt;
      return std::tuple(thread.stack.data(), thread.stack.size(), kind);
    });
    const std::size_t shown = shown_count(document_, groups.size(), kHtmlGroups);
    std::size_t left_out = 0;
    for (std::size_t index = 0; index < groups.size(); ++index) {
      const std::string anchors = anchors_in(groups[index]);
      if (index < shown || !anchors.empty()) {
        thread_group(groups[index], anchors);
      } else {
        ++left_out;
      }
    }
    if (left_out > 0) out_ += element("p", fmt::format("And {}.", counted(left_out, "more group")));
  }

  std::string anchors_in(const ThreadGroup& group) const {
    std::string anchors;
    for (const ThreadIndex index : group) {
      if (linked_.contains(index)) anchors += fmt::format(R"(<span id="thread-{}"></span>)", index);
    }
    return anchors;
  }

  void thread_group(const ThreadGroup& group, std::string_view anchors) {
    const ReportThread& first = report_.threads[group.front()];
    out_ += fmt::format(R"(<details class="searchable {}{}"><summary>{}{}{}{}</summary><pre>)", to_string(first.role),
                        anchors.empty() ? "" : " cited", anchors, element("b", group_state(report_, group)),
                        element("span", name_pattern(report_, group)), element("code", location_text(first), "faint"));
    for (const Frame& frame : first.stack) {
      const std::string text = markup_escaped(to_string(frame));
      out_ += FrameRef(&frame) == first.application_frame ? fmt::format("at <mark>{}</mark>\n", text)
                                                          : fmt::format("at {}\n", text);
    }
    out_ += first.stack.empty() ? "No Java frames" : "";
    out_ += R"(</pre><pre class="names">)";
    for (const ThreadIndex index : group) out_ += markup_escaped(thread_line(document_, index)) + "\n";
    out_ += "</pre></details>\n";
  }

  const Document& document_;
  const Report& report_;
  std::string out_;
  std::set<ThreadIndex> linked_;       // Threads that something above the list of threads links to.
  std::set<ObjectId> listed_objects_;  // Pools that have a row to link to.
};

}  // namespace

std::string html_report(const Document& document) { return HtmlReport(document).write(); }

}  // namespace dumpsleuth
