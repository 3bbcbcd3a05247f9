#include <fmt/core.h>

#include "src/wording/activities.h"
#include "src/wording/kinds.h"

// Waits inside the JVM for which no thread is at work.
namespace dumpsleuth {
namespace {

void explain_unanswered(const Narration& story, const Thread& thread, ReportFinding& finding) {
  const auto say = [&](std::string cause, std::string advice) {
    finding.cause = std::move(cause);
    finding.advice.push_back({std::move(advice)});
  };
  const std::string client = client_of(story.scene, thread);
  if (thread.is_idle() && thread.activity() == Activity::Pipe) {
    say("The thread copies a pipe until it is closed. A child process that still runs keeps it open, and so does any "
        "process that the child has started and left behind.",
        "Close the pipe or end the process before waiting for this thread, and redirect the output of what the child "
        "starts in the background.");
  } else if (thread.is_idle()) {
    say("The thread that the others need waits for work in its own loop, and so never gets to them.",
        "Wake or interrupt it before waiting for it, and do not let a loop that waits for work keep a lock or a worker "
        "that others need.");
  } else if (story.found.kind == FindingKind::LostSignal) {
    say("Whatever should have given the signal has ended without giving it, usually by an exception or an early "
        "return.",
        "Complete, count down or notify on every path, in a finally block.");
  } else if (thread.reading.borrows_from != nullptr) {
    say("The pool has nothing to lend, and no thread is seen using what it has lent. That may have leaked, or the "
        "waiters may have it themselves.",
        "Check that every path gives back what it borrows, and that none borrows a second while it has one.");
  } else if (thread.activity() == Activity::AcquiringPermit && !client.empty()) {
    say(fmt::format(
            "A call through {} waits for a lock, a permit or a loan that nobody gives back. Its holder may have "
            "ended without releasing it, or may be in another process.",
            client),
        "Release it in a finally block on every path, and see who the library says has it.");
  } else if (thread.activity() == Activity::AcquiringPermit) {
    say("No permit is left, and no thread seems to be using one. Permits that are not released on some path look like "
        "this.",
        "Release each permit in a finally block.");
  } else if (thread.activity() == Activity::Locking) {
    say("This kind of lock records no holder, and no thread seems to be using it. It was not released on some path, or "
        "a waiter has it already: it is not reentrant.",
        "Release it in a finally block, and do not ask for it while holding it.");
  } else if (thread.activity() == Activity::Putting) {
    say("The queue is full, and no thread is taking from it.",
        "Find why its consumer has ended or stopped: look in the log for an exception.");
  } else if (thread.activity() == Activity::Taking && client.empty()) {
    say("A task waits on an empty queue, and no thread is at work to fill it. If the queue is a pool, what was taken "
        "from it was not put back.",
        "Put back what was taken in a finally block, or find why the producer has ended.");
  } else if (thread.reading.retries) {
    say("The call fails each time, and the code pauses and tries again without end.",
        "Find in the log why it fails, and limit the number of tries.");
  } else if (thread.reading.polls && has_call(thread.jdk_frames(), {{"Thread", "sleep"}})) {
    say("The code sleeps and looks again, and what it looks for does not come. That may be outside this JVM, such as a "
        "lock in a database or a file.",
        "See in the call below what it looks for, and find who should have provided or released that.");
  } else if (!client.empty() && thread.reading.awaits_result() + story.scene.surroundings.may_deliver() > 0) {
    say(fmt::format("A call through {} gets no answer. Either its peer is silent, or the library has lost the request.",
                    client),
        fmt::format("Check the server that {} talks to, and the library's log.", client));
  } else {
    say("No thread is at work on what is waited for. Whatever should have ended the wait may have failed without doing "
        "so.",
        "Complete, count down or notify on every path, in a finally block, and look in the log for an exception.");
  }
  if (!thread.reading.timed && !thread.is_idle()) {
    finding.permanence = "The wait has no timeout.";
    finding.advice.push_back({"Give the wait a timeout, so that it fails instead of hanging.", false});
  }
}

}  // namespace

void describe_unanswered(const Narration& story, ReportFinding& finding) {
  const Finding& found = story.found;
  const std::span<const ThreadIndex> stuck = found.culprits.empty() ? found.waiters : found.culprits;
  const Thread& thread = story.scene.threads[stuck.front()];
  const std::string method = story.in_method(stuck);
  const bool is_lost = found.kind == FindingKind::LostSignal;
  finding.title = (is_lost ? "Lost signal" : "Unanswered wait") + method;
  finding.summary =
      fmt::format("{} {} {}{}{}{}.", story.who(stuck), verb(stuck.size(), "are"), activity_of(thread), method,
                  thread.is_idle() || thread.reading.retries ? ""
                  : is_lost                                  ? ", and nothing is left that could end the wait"
                                                             : ", and no thread is at work for that",
                  found.culprits.empty() ? "" : story.victims_clause());
  explain_unanswered(story, thread, finding);
  story.tell_who_waits(finding);
  story.tell_lock_to_pool(finding);
  story.tell_how_held(finding);
  story.tell_activities("What they wait for",
                        filtered(found.culprits, [&](ThreadIndex t) { return story.graph.active_wait(t) == nullptr; }),
                        finding);
  story.tell_who_could_wake(finding);
  story.tell_where_stuck(finding);
  story.tell_why_it_is_a_hang(finding);
  story.advise_wait_limit(finding);
}

}  // namespace dumpsleuth
