#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/reports/document.h"

namespace dumpsleuth {

// The findings as a picture's worth of boxes and arrows. Threads that wait for and hold the same things are one box,
// and so are many resources of one type in one finding. Nothing here is escaped.
struct Diagram {
  enum class Column : std::uint8_t { Waiters, Resources, Holders };

  // One of the resources in a box.
  struct Gauge {
    std::string label;
    std::string value;           // "20 of 20".
    std::optional<double> full;  // From 0 to 1.
  };

  struct Box {
    Column column = Column::Resources;
    std::string_view look;  // A role, "resource" or "leaked".
    std::string title;
    std::vector<std::string> lines;
    std::vector<Gauge> gauges;
    std::optional<ThreadIndex> thread;  // One of those in the box.
  };

  struct Arrow {
    std::size_t from = 0;  // In `boxes`.
    std::size_t to = 0;
    std::string label;
    bool in_cycle = false;
  };

  std::vector<Box> boxes;  // None without findings.
  std::vector<Arrow> arrows;
  std::string left_out;  // A sentence; empty when all is drawn.
};

Diagram diagram_of(const Document& document);

// The box as lines of text, for formats that draw no gauges.
std::vector<std::string> box_lines(const Diagram::Box& box);

// The fill and the outline of a look, on a light background.
struct BoxColours {
  std::string_view fill;
  std::string_view outline;
};
BoxColours colours_of(std::string_view look);

// An <svg> element that takes its colours from the page. A box of threads links to "#thread-INDEX".
std::string svg_diagram(const Diagram& graph);

}  // namespace dumpsleuth
