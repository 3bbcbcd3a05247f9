#pragma once

#include "analyzers/judge/case.h"

// Name the cause of a case that has no cycle and no loss, and say whether it is worth reporting at all.
namespace dumpsleuth {

// `stalled` are the holders that show no sign of finishing. Fills in kind, culprits, roots and certainty.
bool judge_stall(const Scene& scene, const WaitGraph& graph, const std::vector<ThreadIndex>& stalled, Case& stall);

// The same for waiters whose holders are at work.
bool judge_queue(const Scene& scene, const WaitGraph& graph, Case& queue);

// For a pool that nobody waits for yet: whether its creators are stuck.
bool judge_lone_creators(const Scene& scene, const WaitGraph& graph, ResourceIndex pool, Case& stall);

}  // namespace dumpsleuth
