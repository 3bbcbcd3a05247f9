#pragma once

#include <string>
#include <vector>

#include "analyzers/memory/histogram.h"
#include "analyzers/memory/inspection.h"
#include "analyzers/memory/owners/merged_paths.h"
#include "analyzers/memory/owners/waste.h"
#include "analyzers/memory/referrers.h"
#include "analyzers/memory/retention.h"
#include "analyzers/model/memory.h"
#include "src/output/terminal.h"

// What the `heap` commands print. schemas/heap-commands.schema.json describes the JSON.
namespace dumpsleuth {

struct AboutHeap {
  bool has_sizes = true;
  std::vector<std::string> notes;
};

struct HistogramAnswer {
  std::vector<HistogramRow> rows;
  std::size_t shown = 0;  // The other rows only count in the total.
  bool is_comparison = false;

  HistogramRow total() const {
    HistogramRow sum;
    for (const HistogramRow& row : rows) {
      sum.total += row.total;
      sum.before += row.before;
    }
    return sum;
  }
};

struct InspectionAnswer {
  Target target;
  std::vector<InspectedObject> objects;
};

struct ReferrersAnswer {
  Target target;
  std::vector<ObjectReferrers> objects;
};

struct PathsAnswer {
  std::vector<RootPath> paths;
  std::optional<MergedPaths> merged;  // For a class with several instances.
  std::uint64_t instances = 0;
};

struct OwnersAnswer {
  MemoryAccount account;
  std::optional<MemoryAccount> earlier;
  std::vector<OwnerChange> rows;
};

std::string heap_answer_text(const HistogramAnswer& answer, const AboutHeap& about, const Style& style);
std::string heap_answer_text(const InspectionAnswer& answer, const AboutHeap& about, const Style& style);
std::string heap_answer_text(const ReferrersAnswer& answer, const AboutHeap& about, const Style& style);
std::string heap_answer_text(const PathsAnswer& answer, const AboutHeap& about, const Style& style);
std::string heap_answer_text(const Retention& answer, const AboutHeap& about, const Style& style);
std::string heap_answer_text(const OwnersAnswer& answer, const AboutHeap& about, const Style& style);
std::string heap_answer_text(const Waste& answer, const AboutHeap& about, const Style& style);

std::string heap_answer_json(const HistogramAnswer& answer, const AboutHeap& about);
std::string heap_answer_json(const InspectionAnswer& answer, const AboutHeap& about);
std::string heap_answer_json(const ReferrersAnswer& answer, const AboutHeap& about);
std::string heap_answer_json(const PathsAnswer& answer, const AboutHeap& about);
std::string heap_answer_json(const Retention& answer, const AboutHeap& about);
std::string heap_answer_json(const OwnersAnswer& answer, const AboutHeap& about);
std::string heap_answer_json(const Waste& answer, const AboutHeap& about);

}  // namespace dumpsleuth
