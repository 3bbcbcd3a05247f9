#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "analyzers/grouping.h"
#include "analyzers/model/custody.h"
#include "analyzers/model/finding.h"
#include "src/wording/report.h"
#include "src/wording/resources.h"
#include "src/wording/words.h"

namespace dumpsleuth {

// A finding, and the phrases and steps that every kind of finding is told with.
struct Narration {
  const Scene& scene;
  const WaitGraph& graph;
  const Finding& found;

  const Resource& first_root() const { return graph.resources[found.roots.front()]; }
  const Thread& first_culprit() const { return scene.threads[found.culprits.front()]; }
  // The first of that kind among the roots, or null.
  const Resource* root(ResourceKind kind) const;
  const Resource* root_pool() const { return root(ResourceKind::Pool); }
  bool is_guessed() const;
  // The waiters that are not culprits.
  std::vector<ThreadIndex> victims() const;

  std::string label(const Resource& resource) const { return label_of(scene, resource); }
  // "5 saturated pools and 1 monitor"
  std::string count_of(std::span<const ResourceIndex> resources) const;
  // The one's label, or else their count.
  std::string name_of(std::span<const ResourceIndex> resources) const;
  // "12 threads wait for JedisPool 10.0.0.1:6379"
  std::string waiting_clause() const;
  // ", with 12 threads waiting behind it"; empty without victims.
  std::string victims_clause() const;
  // "JedisPool and Account monitor", without hosts or addresses.
  std::string root_types() const;
  // "worker-3", or "12 threads (worker-*)".
  std::string who(std::span<const ThreadIndex> threads) const;
  // The application's frame, or else the innermost outside the JDK; empty without a stack.
  std::string place_of(ThreadIndex thread) const;
  // " in OrderService.place", from the commonest place of the threads; empty without stacks.
  std::string in_method(std::span<const ThreadIndex> threads) const;
  // "Basket.connections", "a local variable".
  std::string route_of(std::span<const Reference> path) const;

  // Steps. Each adds nothing when it has nothing to say.
  void tell_who_waits(ReportFinding& finding) const;
  void tell_lock_to_pool(ReportFinding& finding) const;
  void tell_how_held(ReportFinding& finding) const;
  void tell_who_could_wake(ReportFinding& finding) const;
  void tell_activities(std::string topic, std::span<const ThreadIndex> threads, ReportFinding& finding) const;
  void tell_duration(ReportFinding& finding) const;
  void tell_why_it_is_a_hang(ReportFinding& finding) const;
  void tell_code_to_open(ThreadIndex thread, ReportFinding& finding) const;
  // The calls and the code to open of each kind of culprit, or else of the waiters.
  void tell_where_stuck(ReportFinding& finding) const;

  // The advice to bound a pool's wait, when it has no bound.
  void advise_wait_limit(ReportFinding& finding) const;
};

// The thread's entry in its dump, or else its object.
Citation cite(const Scene& scene, ThreadIndex thread);
// Their names in short: "worker-*".
std::string names_of(const Scene& scene, std::span<const ThreadIndex> threads);

}  // namespace dumpsleuth
