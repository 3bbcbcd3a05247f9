#include <fmt/core.h>

#include <algorithm>

#include "analyzers/judge/findings.h"
#include "analyzers/scene/servers.h"
#include "analyzers/words.h"

namespace dumpsleuth {

std::vector<std::string> find_symptoms(const Scene& scene, const std::vector<Finding>& findings) {
  if (findings.empty() || !scene.shows_every_thread()) return {};
  std::vector<bool> is_caught(scene.threads.size());
  for (const Finding& finding : findings) {
    for (const ThreadIndex thread : finding.culprits) is_caught[thread] = true;
    for (const ThreadIndex thread : finding.victims) is_caught[thread] = true;
  }

  std::vector<std::string> symptoms;
  for (const auto& [server, workers] : find_servers(scene)) {
    if (workers.size() < 2 || !std::all_of(workers.begin(), workers.end(), [&](ThreadIndex t) { return is_caught[t]; }))
      continue;
    symptoms.push_back(
        fmt::format("All {} {} workers ({}) are caught in this, so none is free for a request. That is the "
                    "symptom, not the cause: more workers would wait too.",
                    with_commas(workers.size()), server, scene.names_of(workers)));
  }
  return symptoms;
}

}  // namespace dumpsleuth
