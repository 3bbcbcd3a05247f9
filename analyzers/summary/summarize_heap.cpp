#include <algorithm>
#include <unordered_set>

#include "analyzers/analyze.h"
#include "analyzers/java/per_stack.h"
#include "analyzers/memory/trouble/diagnosis.h"
#include "analyzers/scene/runs.h"
#include "analyzers/summary/recording_heap.h"

namespace dumpsleuth {
namespace {

// The search for holders sifts through application objects, of which the summary has only those that decide its result:
// the ways to each loan, and for every object kept, the ways by which its first three owners came to it. Searching the
// summary then gives each object the same owners at the same levels.
class SearchKeeper {
 public:
  SearchKeeper(const Reach& reach, const RecordingHeap& recorder) : reach_(reach), recorder_(recorder) {}

  void keep_ways_to_loans(std::span<const Pool> pools) {
    for (const Pool& pool : pools) {
      for (const Loan& loan : pool.loans) {
        for (const auto* objects : {&loan.handles, &loan.records}) {
          for (const ObjectId id : *objects) {
            recorder_.keep(id);
            for (const Arrival& arrival : reach_.arrivals_at_loan(id)) keep_step(arrival);
          }
        }
      }
    }
  }

  void keep_ways_to(std::vector<ObjectId> objects) {
    pending_.insert(pending_.end(), objects.begin(), objects.end());
    while (!pending_.empty()) {
      const ObjectId id = pending_.back();
      pending_.pop_back();
      const Visit* visit = reach_.visit(id);
      if (visit == nullptr || !done_.insert(id).second) continue;
      keep_step(visit->first);
      for (const Arrival& arrival : visit->later) keep_step(arrival);
    }
  }

 private:
  void keep_step(const Arrival& arrival) {
    recorder_.keep(arrival.via.to);
    if (arrival.via.from == 0) return;
    recorder_.keep(arrival.via);
    pending_.push_back(arrival.via.from);
  }

  const Reach& reach_;
  const RecordingHeap& recorder_;
  std::vector<ObjectId> pending_;
  std::unordered_set<ObjectId> done_;
};

// Reports name the classes of these.
void keep_cited_objects(const Investigation& investigation, const RecordingHeap& recorder) {
  for (const Pool& pool : investigation.pools) {
    for (const ChainLink& link : pool.chain) link.object.type();
  }
  for (const std::vector<Custody>& custodies : investigation.ownership.by_pool) {
    for (const Custody& custody : custodies) {
      for (const Reference& step : custody.path) recorder.class_of(step.to);
    }
  }
}

std::vector<ObjectId> ids_in(const FactHeap& facts) {
  std::vector<ObjectId> ids;
  ids.reserve(facts.objects().size());
  for (const auto& entry : facts.objects()) ids.push_back(entry.first);
  return ids;
}

// Every root and static field that points at a kept object.
void keep_roots(const Heap& heap, const RecordingHeap& recorder, FactHeap& facts) {
  for (const Reference& reference : heap.static_references()) {
    const auto kept = facts.objects().find(reference.to);
    if (kept != facts.objects().end() && !kept->second.text) recorder.keep(reference);
  }
  PerStack<Stack> stacks;
  for (const HeapThread& thread : heap.threads()) {
    HeapThread& copy = facts.thread(thread.object);
    copy.stack = stacks.get(thread.stack, [&](Stack stack) { return facts.keep(stack); });
    for (const Local& local : thread.locals) {
      if (facts.objects().contains(local.object)) copy.locals.push_back(local);
    }
  }
}

}  // namespace

std::unique_ptr<FactHeap> summarize_heap(const Evidence& evidence) {
  const Heap& heap = *evidence.latest_heap();
  auto facts = std::make_unique<FactHeap>();
  facts->edit_source() = heap.source();
  const RecordingHeap recorder(heap, *facts);

  const Series series = sort_into_runs(evidence).back();
  const Judgement judgement = judge({.series = series, .heap = &recorder, .sieve = &heap});
  const Investigation& investigation = *judgement.investigation;
  // Searching the summary would end soon, and take the loans that the heap's search gave up on for lost.
  const bool has_given_up = std::ranges::any_of(investigation.ownership.by_pool, [](const std::vector<Custody>& loans) {
    return std::ranges::count(loans, Custody::Kind::Unsearched, &Custody::kind) > 0;
  });
  if (!investigation.scene.heap_has_locals || has_given_up) facts->edit_source().threads_complete = false;
  keep_cited_objects(investigation, recorder);
  if (const Reach* reach = investigation.ownership.reach.get()) {
    SearchKeeper keeper(*reach, recorder);
    keeper.keep_ways_to_loans(investigation.pools);
    keeper.keep_ways_to(ids_in(*facts));
  }
  keep_roots(heap, recorder, *facts);
  MemoryDiagnosis memory = diagnose_memory({series, std::array{&heap}, evidence.samples}, !judgement.has_error());
  if (memory.account) facts->set_account(std::move(*memory.account));
  return facts;
}

}  // namespace dumpsleuth
