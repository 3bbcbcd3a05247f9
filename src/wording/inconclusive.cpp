#include <fmt/core.h>

#include "src/wording/activities.h"
#include "src/wording/kinds.h"

// Where the evidence does not show the cause, or not even the hang.
namespace dumpsleuth {

void describe_unexplained(const Narration& story, ReportFinding& finding) {
  finding.title = fmt::format("Unexplained wait for {}{}", story.root_types(), story.in_method(story.found.waiters));
  finding.summary = story.waiting_clause() + ", and the evidence does not show what would end the wait.";
  if (const Resource* pool = story.root_pool()) {
    const PoolFlavour& flavour = pool->pool->flavour;
    finding.cause = fmt::format(
        "No thread is seen using the pool's {}s. They may have leaked, the waiters or queued tasks may have them, or "
        "the pool may fail to make new ones.",
        flavour.unit);
    finding.advice.push_back({fmt::format(
        "Check that every path gives its {} back, and that none borrows a second while it has one.", flavour.unit)});
    if (!flavour.settings.find_leak.empty())
      finding.advice.push_back({fmt::format("To find a path that leaks: {}.", flavour.settings.find_leak), false});
  } else {
    finding.cause = "The evidence shows no thread that holds what they wait for.";
    finding.advice.push_back({"Check that every path releases it, after an exception too."});
  }
  story.tell_who_waits(finding);
  story.tell_lock_to_pool(finding);
  story.tell_how_held(finding);
  story.tell_where_stuck(finding);
  story.tell_why_it_is_a_hang(finding);
  story.advise_wait_limit(finding);
}

void describe_suspect(const Narration& story, ReportFinding& finding) {
  const Finding& found = story.found;
  const std::span<const ThreadIndex> suspects = found.culprits.empty() ? found.waiters : found.culprits;
  const Thread& thread = story.scene.threads[suspects.front()];
  const std::string method = story.in_method(suspects);
  finding.title = "Possibly stuck" + method;
  finding.summary = fmt::format("{} {} {}{}{}. The evidence does not show whether that is a hang.", story.who(suspects),
                                verb(suspects.size(), "are"), activity_of(thread), method,
                                found.culprits.empty() ? "" : story.victims_clause());
  if (thread.reading.reason == Reason::UnclearShape) {
    finding.cause = "The stack could be that of a thread at rest, or of a task that waits for something.";
  } else if (thread.reading.reason == Reason::StateNotShown) {
    finding.cause =
        "This kind of dump shows no states or monitors, so a thread that is blocked looks like one that runs.";
  } else if (thread.reading.loop != Loop::None) {
    finding.cause = "Nothing else that this thread serves gets on meanwhile, and the call may or may not be brief.";
  } else {
    finding.cause = "A call that is in progress looks the same as one that will never return.";
  }
  if (thread.dumped != nullptr && thread.dumped->reported_waiters > 0) {
    finding.cause +=
        fmt::format(" The dump says that it blocks {}.", counted(thread.dumped->reported_waiters, "other thread"));
  }
  story.tell_who_waits(finding);
  story.tell_activities("The suspect",
                        filtered(found.culprits, [&](ThreadIndex t) { return story.graph.active_wait(t) == nullptr; }),
                        finding);
  story.tell_who_could_wake(finding);
  story.tell_where_stuck(finding);
  story.tell_duration(finding);
}

}  // namespace dumpsleuth
