#pragma once

#include <span>
#include <string>

#include "parsers/evidence.h"
#include "src/output/terminal.h"
#include "src/wording/report.h"

namespace dumpsleuth {

// A report, and what else is needed to print it.
struct Document {
  const Report& report;
  std::span<const EvidenceFile> files;
  std::span<const std::string> paths;  // What `files` were opened from.
  Style style;
  bool verbose = false;         // Leave nothing out: every thread, pool and finding.
  std::string_view blind_spot;  // What of the evidence could not be seen; empty when it is whole.
};

std::string text_report(const Document& document);
std::string json_report(const Document& document);
std::string markdown_report(const Document& document);
std::string html_report(const Document& document);
std::string dot_report(const Document& document);

}  // namespace dumpsleuth
