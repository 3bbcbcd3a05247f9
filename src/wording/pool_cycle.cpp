#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analyzers/scene/application.h"
#include "src/wording/kinds.h"

// Why a circular wait through a pool has formed, and how to break it.
namespace dumpsleuth {
namespace {

// A hold on the very pool that its thread waits for.
const Hold* nested_hold(const Narration& story, const Resource& pool) {
  const auto found = std::find_if(pool.holds.begin(), pool.holds.end(), [&](const Hold& hold) {
    const Wait* wait = story.graph.active_wait(hold.thread);
    return wait != nullptr && &story.graph.resources[wait->resource] == &pool;
  });
  return found == pool.holds.end() ? nullptr : &*found;
}

void tell_both_borrows(const Narration& story, const Hold& hold, ReportFinding& finding) {
  const Stack stack = story.scene.threads[hold.thread].stack;
  const ApplicationFrames is_application_frame(story.scene, stack);
  const auto second = std::find_if(stack.begin(), stack.end(), is_application_frame);
  if (second == stack.end()) return;
  const int frame = hold.custody != nullptr ? hold.custody->frame : -1;
  // A framework keeps the first loan in its own frames, and took it for a caller further out.
  const bool is_own = frame >= second - stack.begin() && frame < std::ssize(stack);
  const auto first = std::find_if(is_own ? stack.begin() + frame : second + 1, stack.end(), is_application_frame);
  Step step{"The two borrows",
            story.scene.threads[hold.thread].reading.in_transaction
                ? "A nested transaction needs a second connection while the first is still open:"
                : "The first is still open when the second is made:",
            {},
            cite(story.scene, hold.thread)};
  if (first == second) {
    step.details.push_back("first, earlier in " + method_name(*first));
  } else if (first != stack.end()) {
    step.details.push_back("first, held under " + to_string(*first));
  }
  step.details.push_back("second, at " + to_string(*second));
  finding.evidence.push_back(std::move(step));
}

void advise_nested_borrow(const Narration& story, const Resource& pool, ReportFinding& finding) {
  std::map<ThreadIndex, std::int64_t> held;
  std::int64_t most = 1;
  for (const Hold& hold : pool.holds) most = std::max(most, ++held[hold.thread]);
  for (const ThreadIndex waiter : pool.waiters) held.try_emplace(waiter, 0);
  const std::string_view unit = pool.pool->flavour.unit;
  finding.cause = fmt::format(
      "Code that has borrowed from the pool borrows again before it gives back. Once every {} is "
      "with such a thread, none is left for the second borrow.",
      unit);
  finding.advice.push_back(
      {fmt::format("Pass the first {0} to the inner code, or return it before borrowing again, or "
                   "give the inner code a pool of its own.",
                   unit)});
  finding.advice.push_back({fmt::format(
      "Or size the pool so that it cannot happen: {} that each need {} call for {} of "
      "at least {}, which is threads × (need − 1) + 1.",
      counted(held.size(), "thread"), most + 1, pool.pool->flavour.settings.size, std::ssize(held) * most + 1)});
  if (const Hold* hold = nested_hold(story, pool)) tell_both_borrows(story, *hold, finding);
}

}  // namespace

void explain_pool_cycle(const Narration& story, const Resource& pool, ReportFinding& finding) {
  const std::string_view unit = pool.pool->flavour.unit;
  const bool only_pools = std::all_of(story.found.roots.begin(), story.found.roots.end(), [&](ResourceIndex index) {
    return story.graph.resources[index].pool != nullptr;
  });
  if (story.root(ResourceKind::DatabaseLock) != nullptr) {
    finding.cause =
        "A transaction that has locked rows waits for another connection, while the pool's other connections wait in "
        "the database for those rows. The database sees no cycle.";
    finding.advice.push_back({"Do the inner work on the transaction's own connection, or after it has committed."});
  } else if (story.root(ResourceKind::Executor) != nullptr && story.found.roots.size() == 2 && !pool.behind.empty()) {
    finding.cause = fmt::format(
        "Tasks keep their {}s while they wait in an executor's queue, and every worker of that executor waits for the "
        "pool.",
        unit);
    finding.advice.push_back({fmt::format(
        "Return the {} before queueing the next step, or let no more work begin than the pool can serve.", unit)});
  } else if (!only_pools) {
    finding.cause = fmt::format(
        "Some threads borrow from {} while they hold what the pool's borrowers need in order to "
        "finish and give back.",
        pool.type);
    finding.advice.push_back(
        {fmt::format("Take the {} and the other resource in the same order everywhere, or do not "
                     "keep one while waiting for the other.",
                     unit)});
  } else if (story.found.roots.size() == 1) {
    advise_nested_borrow(story, pool, finding);
  } else {
    finding.cause = fmt::format(
        "Each thread keeps its {}s from some pools while it borrows from the next, and threads "
        "take the pools in different orders.",
        unit);
    finding.advice.push_back(
        {fmt::format("Borrow from the pools in one fixed order (sort by endpoint), or return each {} "
                     "before borrowing the next.",
                     unit)});
    finding.advice.push_back(
        {fmt::format("Or give each pool one {} for every thread that runs this code at once: {} of "
                     "at least {}.",
                     unit, pool.pool->flavour.settings.size, story.found.waiters.size())});
  }
}

}  // namespace dumpsleuth
