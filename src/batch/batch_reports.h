#pragma once

#include <string>

#include "src/batch/batch.h"
#include "src/output/terminal.h"

namespace dumpsleuth {

// A batch, and what else is needed to print it.
struct BatchDocument {
  const Batch& batch;
  FailOn fail_on = FailOn::Error;
  Style style;
  bool verbose = false;
};

std::string batch_text(const BatchDocument& document);
std::string batch_json(const BatchDocument& document);
std::string batch_markdown(const BatchDocument& document);
std::string batch_html(const BatchDocument& document);
std::string batch_junit(const BatchDocument& document);

// What follows is shared by the formats, and not escaped.

// "200 incidents: 37 deadlock, 162 healthy, 1 unreadable."
std::string batch_census(const Batch& batch);
// "37 of 200 incidents are this deadlock".
std::string cluster_share(const Batch& batch, const Cluster& cluster);
// "v1-0123456789abcdef, proven, in the baseline".
std::string cluster_label(const Cluster& cluster);
// The names of up to `most` incidents, and the number of the others.
std::string cluster_members(const Cluster& cluster, std::size_t most);
// "Deadlock (proven)", or "Unreadable".
std::string outcome_of(const IncidentSummary& incident);
// Unreadable first, then by verdict.
std::vector<const IncidentSummary*> worst_first(const Batch& batch);

}  // namespace dumpsleuth
