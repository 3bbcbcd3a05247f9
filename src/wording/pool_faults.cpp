#include <fmt/core.h>

#include "src/wording/activities.h"
#include "src/wording/kinds.h"

// A pool that has room, and does not fill it.
namespace dumpsleuth {
namespace {

void tell_room(const Narration& story, const Resource& pool, std::string_view rest, ReportFinding& finding) {
  if (!pool.in_use || !pool.capacity || pool.pool->is_full()) return;
  finding.evidence.push_back({"The pool is not full",
                              fmt::format("{} has lent {} of {} and has {} idle{}.", story.label(pool), *pool.in_use,
                                          *pool.capacity < 0 ? "unlimited" : std::to_string(*pool.capacity),
                                          pool.pool->idle.value_or(0), rest),
                              {},
                              {.object = is_address(pool.object) ? pool.object : 0}});
}

}  // namespace

void describe_stuck_creation(const Narration& story, ReportFinding& finding) {
  const Finding& found = story.found;
  const Resource& pool = *story.root_pool();
  const std::string_view unit = pool.pool->flavour.unit;
  finding.title = fmt::format("{} cannot create {}s", pool.type, unit);
  const std::string creators = found.culprits.empty()
                                   ? fmt::format("no thread is creating {}s for it", unit)
                                   : fmt::format("{} {} stuck creating {}s{}", story.who(found.culprits),
                                                 verb(found.culprits.size(), "are"), unit, peers_after("to", story));
  finding.summary =
      found.waiters.empty() ? creators + "." : fmt::format("{}, and {}.", story.waiting_clause(), creators);
  finding.cause = fmt::format("The pool has room but cannot get new {}s, so a larger pool would not help.", unit);
  if (lack_timeouts(story)) finding.permanence = "The socket that the creator waits on has no timeout.";
  story.tell_who_waits(finding);
  story.tell_lock_to_pool(finding);
  tell_room(story, pool, found.culprits.empty() ? ", and nothing is being created" : "", finding);
  story.tell_activities("Who creates", found.culprits, finding);
  story.tell_duration(finding);
  if (found.culprits.empty())
    finding.advice.push_back({"Look in the log for why the pool's creating thread failed, gave up or died."});
  advise_on_peer(story, finding);
  story.advise_wait_limit(finding);
}

void describe_lost_wakeup(const Narration& story, ReportFinding& finding) {
  const Resource& pool = *story.root_pool();
  const PoolLibrary& library = *pool.pool->library;
  finding.title = fmt::format("Lost wake-up in {}{}", pool.type, story.in_method(story.found.culprits));
  finding.summary = story.waiting_clause() + ", which has room, but nothing will wake them.";
  finding.cause = fmt::format(
      "Creating or testing a new {} failed, or one was destroyed, and the pool did not pass the "
      "free place on. Its waiters wake only when something is returned.",
      pool.pool->flavour.unit);
  story.tell_who_waits(finding);
  story.tell_lock_to_pool(finding);
  tell_room(story, pool, ", and nothing is being created", finding);
  story.tell_duration(finding);
  finding.advice.push_back({fmt::format(
      "Upgrade {}{}, and look in the log for failures to create or validate.", library.name,
      library.wakes_waiters_from.empty() ? "" : fmt::format(" to {} or later", library.wakes_waiters_from))});
  finding.advice.push_back({"One successful borrow and return by another thread frees the waiters.", false});
  story.advise_wait_limit(finding);
}

}  // namespace dumpsleuth
