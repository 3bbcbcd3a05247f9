#include <fmt/core.h>

#include <set>

#include "analyzers/judge/narration.h"
#include "analyzers/words.h"

namespace dumpsleuth {
namespace {

// " with 10.0.0.5:5432"; empty when no peer is known.
std::string peers_after(std::string_view preposition, const Narration& story) {
  std::set<std::string> peers;
  for (const ThreadIndex thread : story.found.culprits) {
    if (const auto& peer = story.scene.threads[thread].socket.peer) peers.insert(*peer);
  }
  if (peers.empty()) return {};
  return fmt::format(" {} ", preposition) +
         (peers.size() <= 2 ? listed(std::vector(peers.begin(), peers.end())) : counted(peers.size(), "peer"));
}

void advise_io_timeout(const Narration& story, Finding& finding) {
  const Resource* pool = story.root_pool();
  const bool has_setting = pool != nullptr && !pool->pool->flavour.settings.io_timeout.empty();
  finding.advice.push_back(
      {fmt::format("Check why the other end{} does not answer: its load, its locks, and any firewall "
                   "or proxy on the way.",
                   peers_after("at", story))});
  finding.advice.push_back({fmt::format("Set a timeout for connecting and reading{}.",
                                        has_setting ? ": " + pool->pool->flavour.settings.io_timeout : "")});
  if (pool == nullptr && story.first_root().kind != ResourceKind::Executor)
    finding.advice.push_back({"Do the I/O outside the lock.", false});
}

void note_missing_duration(const Narration& story, Finding& finding) {
  if (story.found.is_proven) return;
  finding.missing.push_back({"Only thread dumps over at least 30 s tell a wait that is stuck from one that is slow.",
                             std::string(kTakeThreadDumps)});
}

bool lack_timeouts(const Narration& story) {
  return !story.found.culprits.empty() &&
         std::all_of(story.found.culprits.begin(), story.found.culprits.end(), [&](ThreadIndex thread) {
           return story.scene.threads[thread].socket.limit == SocketWait::Limit::None;
         });
}

void describe_stuck_holders(const Narration& story, Finding& finding) {
  const Case& found = story.found;
  finding.title = fmt::format("Holders of {} stuck in I/O{}", story.root_types(), story.in_method(found.culprits));
  finding.summary = fmt::format("{}, behind {} stuck in I/O{}.", story.waiting_clause(),
                                counted(found.culprits.size(), "holder"), peers_after("with", story));
  finding.cause = fmt::format("The holders wait for an answer{} that does not come.", peers_after("from", story));
  if (lack_timeouts(story)) finding.permanence = "Their sockets have no timeout.";
  story.tell_how_held(finding);
  story.tell_activities("What the holders do", found.culprits, finding);
  story.tell_code_to_open(found.culprits.front(), finding);
  advise_io_timeout(story, finding);
  note_missing_duration(story, finding);
}

void tell_room(const Resource& pool, std::string_view rest, Finding& finding) {
  if (!pool.in_use || !pool.capacity || pool.pool->is_full()) return;
  finding.evidence.push_back({"The pool is not full",
                              fmt::format("{} has lent {} of {} and has {} idle{}.", pool.label, *pool.in_use,
                                          *pool.capacity < 0 ? "unlimited" : std::to_string(*pool.capacity),
                                          pool.pool->idle.value_or(0), rest),
                              {},
                              {.object = is_address(pool.object) ? pool.object : 0}});
}

void describe_stuck_creation(const Narration& story, const Resource& pool, Finding& finding) {
  const Case& found = story.found;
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
  tell_room(pool, found.culprits.empty() ? ", and nothing is being created" : "", finding);
  story.tell_activities("Who creates", found.culprits, finding);
  if (found.culprits.empty()) {
    finding.advice.push_back({"Look in the log for why the pool's creating thread failed, gave up or died."});
  }
  advise_io_timeout(story, finding);
  note_missing_duration(story, finding);
}

void describe_lost_wakeup(const Narration& story, const Resource& pool, Finding& finding) {
  finding.title = fmt::format("Lost wake-up in {}{}", pool.type, story.in_method(story.found.culprits));
  finding.summary = story.waiting_clause() + ", which has room, but nothing will wake them.";
  finding.cause = fmt::format(
      "Creating or testing a new {} failed, or one was destroyed, and the pool did not pass the "
      "free place on. Its waiters wake only when something is returned.",
      pool.pool->flavour.unit);
  tell_room(pool, ", and nothing is being created", finding);
  finding.advice.push_back(
      {fmt::format("Upgrade {}{}, and look in the log for failures to create or validate.", pool.pool->library->name,
                   pool.pool->library->name == "commons-pool2" ? " to 2.13.0 or later" : "")});
  finding.advice.push_back({"One successful borrow and return by another thread frees the waiters.", false});
  if (!story.found.is_proven) {
    finding.missing.push_back(
        {"One capture may have caught the pool between two steps.", std::string(kTakeThreadDumps)});
  }
}

}  // namespace

void describe_stall(const Narration& story, Finding& finding) {
  story.tell_who_waits(finding);
  story.tell_lock_to_pool(finding);
  if (story.found.kind == FindingKind::StuckHolders) {
    describe_stuck_holders(story, finding);
  } else if (story.found.kind == FindingKind::StuckCreation) {
    describe_stuck_creation(story, *story.root_pool(), finding);
  } else {
    describe_lost_wakeup(story, *story.root_pool(), finding);
  }
  story.tell_duration(finding);
  story.advise_wait_limit(finding);
}

}  // namespace dumpsleuth
