#include <fmt/core.h>

#include <sstream>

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

std::string error_in_words(const PoolError& error) {
  if (!error.sql_state) return error.type;
  std::string_view meaning;
  if (error.sql_state->starts_with("08")) meaning = " (no connection)";
  if (error.sql_state->starts_with("28")) meaning = " (login refused)";
  if (error.sql_state->starts_with("53")) meaning = " (the server is out of resources)";
  return fmt::format("{}, SQLState {}{}", error.type, *error.sql_state, meaning);
}

std::vector<int> numbers_of(std::string_view version) {
  std::vector<int> numbers;
  std::istringstream text{std::string(version)};
  for (int number = 0; text >> number; text.ignore()) numbers.push_back(number);
  return numbers;
}

void advise_upgrade(const Pool& pool, ReportFinding& finding) {
  const PoolLibrary& library = *pool.library;
  if (library.wakes_waiters_from.empty()) return;
  if (!pool.version) {
    finding.advice.push_back(
        {fmt::format("If {} is older than {}, upgrade it.", library.name, library.wakes_waiters_from)});
  } else if (numbers_of(*pool.version) < numbers_of(library.wakes_waiters_from)) {
    finding.advice.push_back(
        {fmt::format("Upgrade {} from {} to {} or later.", library.name, *pool.version, library.wakes_waiters_from)});
  }
}

}  // namespace

void describe_stuck_creation(const Narration& story, ReportFinding& finding) {
  const Finding& found = story.found;
  const Resource& pool = *story.root_pool();
  const std::string_view unit = pool.pool->flavour.unit;
  finding.title = fmt::format("{} cannot create {}s", pool.type, unit);
  const std::optional<PoolError>& error = pool.pool->last_error;
  const bool retries =
      found.culprits.empty()
          ? error.has_value()
          : story.scene.all(found.culprits, [](const Thread& t) { return t.activity() == Activity::Sleeping; });
  std::string creators = fmt::format("no thread is creating {}s for it", unit);
  if (retries) {
    creators =
        error ? "its attempts to connect fail with " + error_in_words(*error)
              : story.who(found.culprits) + " " + verb(found.culprits.size(), "pause") + " between attempts to connect";
  } else if (!found.culprits.empty()) {
    creators = fmt::format("{} {} stuck creating {}s{}", story.who(found.culprits), verb(found.culprits.size(), "are"),
                           unit, peers_after("to", story));
  }
  finding.summary =
      found.waiters.empty() ? creators + "." : fmt::format("{}, and {}.", story.waiting_clause(), creators);
  finding.cause = fmt::format("The pool has room but cannot get new {}s, so a larger pool would not help.", unit);
  if (lack_timeouts(story)) finding.permanence = "The socket that the creator waits on has no timeout.";
  story.tell_who_waits(finding);
  story.tell_lock_to_pool(finding);
  tell_room(story, pool, found.culprits.empty() && !retries ? ", and nothing is being created" : "", finding);
  story.tell_activities("Who creates", found.culprits, finding);
  story.tell_duration(finding);
  if (error) finding.evidence.push_back({"The pool's last error", error_in_words(*error) + "."});
  if (retries) {
    finding.advice.push_back(
        {"Look in the log for the error's message, and check the server's address, the login and the server's limit on "
         "connections."});
  } else {
    if (found.culprits.empty())
      finding.advice.push_back({"Look in the log for why the pool's creating thread failed, gave up or died."});
    advise_on_peer(story, finding);
  }
  story.advise_wait_limit(finding);
}

void describe_lost_wakeup(const Narration& story, ReportFinding& finding) {
  const Resource& pool = *story.root_pool();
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
  advise_upgrade(*pool.pool, finding);
  finding.advice.push_back({"Look in the log for failures to create or validate."});
  finding.advice.push_back({"One successful borrow and return by another thread frees the waiters.", false});
  story.advise_wait_limit(finding);
}

void describe_stopped_pool(const Narration& story, ReportFinding& finding) {
  const Resource& pool = *story.root_pool();
  const bool is_closed = pool.pool->stop == PoolStop::Closed;
  const std::string_view state = is_closed ? "closed" : "suspended";
  finding.title = fmt::format("{} is {}", pool.type, state);
  finding.summary = fmt::format("{}, which is {}.", story.waiting_clause(), state);
  if (is_closed) {
    finding.cause = "The pool was closed while threads waited for it, and closing does not wake them.";
    finding.advice.push_back(
        {"Close the client or pool only when its users are done. Look for code that closes a shared one, as "
         "try-with-resources does."});
  } else {
    finding.cause =
        "Something has suspended the pool. Until it is resumed every borrower waits, and the pool's timeout does not "
        "apply.";
    finding.advice.push_back(
        {"Call resumePool on the pool's MXBean, and make the code that suspends it resume it on every path."});
  }
  story.tell_who_waits(finding);
  story.tell_lock_to_pool(finding);
  story.tell_duration(finding);
  if (is_closed) story.advise_wait_limit(finding);
}

}  // namespace dumpsleuth
