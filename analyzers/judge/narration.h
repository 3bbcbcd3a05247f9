#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "analyzers/grouping.h"
#include "analyzers/judge/case.h"
#include "analyzers/model/custody.h"

namespace dumpsleuth {

// A case, and the phrases and steps that every kind of finding tells it with.
struct Narration {
  const Scene& scene;
  const WaitGraph& graph;
  const Case& found;

  const Resource& first_root() const { return graph.resources[found.roots.front()]; }
  // The first pool among the roots, or null.
  const Resource* root_pool() const;
  bool is_guessed() const;
  // The waiters that are not culprits.
  std::vector<ThreadIndex> victims() const;

  // "5 saturated pools and 1 monitor"
  std::string count_of(std::span<const ResourceIndex> resources) const;
  // The one's label, or else their count.
  std::string name_of(std::span<const ResourceIndex> resources) const;
  // "12 threads wait for JedisPool 10.0.0.1:6379"
  std::string waiting_clause() const;
  // "JedisPool and Account monitor", without hosts or addresses.
  std::string root_types() const;
  // "worker-3", or "12 threads (worker-*)".
  std::string who(std::span<const ThreadIndex> threads) const;
  // The application's frame, or else the innermost outside the JDK; empty without a stack.
  std::string place_of(ThreadIndex thread) const;
  // " in OrderService.place", from the commonest place of the threads; empty without stacks.
  std::string in_method(std::span<const ThreadIndex> threads) const;
  // "Basket.connections", "a local variable".
  std::string route_of(const Custody& custody) const;

  // Steps. Each adds nothing when it has nothing to say.
  void tell_who_waits(Finding& finding) const;
  void tell_lock_to_pool(Finding& finding) const;
  void tell_how_held(Finding& finding) const;
  void tell_activities(std::string topic, std::span<const ThreadIndex> threads, Finding& finding) const;
  void tell_duration(Finding& finding) const;
  void tell_code_to_open(ThreadIndex thread, Finding& finding) const;

  // The advice to bound a pool's wait, when it has no bound.
  void advise_wait_limit(Finding& finding) const;
};

// "waits" after one, "wait" after several.
std::string verb(std::size_t count, std::string_view plural_form);

// Each fills in the words of one family of findings.
void describe_cycle(const Narration& story, Finding& finding);
void describe_leak(const Narration& story, Finding& finding);
void describe_stall(const Narration& story, Finding& finding);
void describe_queue(const Narration& story, Finding& finding);

}  // namespace dumpsleuth
