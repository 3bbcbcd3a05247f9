#pragma once

#include <string>
#include <vector>

#include "src/reports/document.h"

// Words and tables that several formats share. Nothing here is escaped.
namespace dumpsleuth {

// "Deadlock (proven)".
std::string headline(Verdict verdict, Certainty certainty);
std::string headline(const ReportFinding& finding);

// The title of the first finding, for the head of a page.
std::string report_title(const Report& report);

// "Proof", or "Evidence" when the finding is only likely.
std::string_view proof_title(const ReportFinding& finding);

// The thread's name and id, what it waits for, and its line in the dump.
std::string thread_line(const Document& document, ThreadIndex index);

// "412 threads: 100 deadlocked, 300 blocked, 12 idle."
std::string thread_census(const Report& report);

// "20 of 20", "3 of unlimited"; empty when the evidence does not say.
std::string occupancy(const ReportResource& resource);

// "jstack.txt:120"; empty when no line is cited.
std::string cited_line(const Document& document, const Citation& citation);

// "0x7c0012345"; empty when the evidence does not give the object's address.
std::string address_text(ObjectId object);

// The command that shows the cited object; empty when there is none.
std::string check_command(const Document& document, const Citation& citation);

// The lines of a text, which may have several.
std::vector<std::string> lines_of(std::string_view text);

// How many of `count` items to show. One more than `most` takes no more room than saying that it was left out.
std::size_t shown_count(const Document& document, std::size_t count, std::size_t most);

// "And 3 more lines."
std::string and_more(std::size_t count, std::string_view noun);

// The lines to show, and one that says how many were left out.
std::vector<std::string> first_lines(const Document& document, std::span<const std::string> lines, std::size_t most,
                                     std::string_view noun);

// The pools worth a row, those in trouble first.
struct PoolListing {
  std::vector<ResourceIndex> pools;
  Table table;           // A row for each of `pools`.
  std::string left_out;  // A sentence on the others; empty when there are none.
};
PoolListing list_pools(const Document& document, std::size_t most);

// A row for each thread dump.
Table timeline_table(const std::vector<DumpSummary>& dumps);

// A row for each file that was read, with its time and SHA-256. Reads the files in full.
Table inputs_table(const Document& document);

}  // namespace dumpsleuth
