#include <fmt/core.h>

#include "src/wording/activities.h"
#include "src/wording/kinds.h"

// A JVM that should end, and does not.
namespace dumpsleuth {

void describe_stuck_shutdown(const Narration& story, ReportFinding& finding) {
  const Finding& found = story.found;
  const std::span<const ThreadIndex> stuck = found.culprits.empty() ? found.waiters : found.culprits;
  const std::string method = story.in_method(stuck);
  finding.title = "Shutdown hook stuck" + method;
  finding.summary = fmt::format("The JVM is shutting down and {} exit: {} {} {}{}.",
                                found.severity == Severity::Error ? "cannot" : "has yet to", story.who(stuck),
                                verb(stuck.size(), "are"), activity_of(story.scene.threads[stuck.front()]), method);
  finding.cause =
      fmt::format("The JVM exits only when every shutdown hook has ended, and a hook waits for something that {} come.",
                  found.severity == Severity::Error ? "does not" : "may not");
  finding.permanence = "The JVM gives its hooks no time limit, and ignores another SIGTERM.";
  story.tell_who_waits(finding);
  story.tell_activities("What holds it up", found.culprits, finding);
  story.tell_where_stuck(finding);
  story.tell_why_it_is_a_hang(finding);
  finding.advice.push_back(
      {"In the hook, wake or interrupt what it waits for before waiting, and give the wait a timeout."});
  finding.advice.push_back({"Only SIGKILL ends this JVM now.", false});
}

void describe_cannot_exit(const Narration& story, ReportFinding& finding) {
  const std::vector<ThreadIndex>& keepers = story.found.culprits;
  finding.title = "Idle threads keep the JVM from exiting";
  finding.summary = fmt::format("`main` has ended, and the JVM cannot exit because {} {} not {}.", story.who(keepers),
                                verb(keepers.size(), "are"), keepers.size() == 1 ? "a daemon" : "daemons");
  finding.cause =
      "A JVM exits when its last non-daemon thread ends. These are idle, with nothing scheduled and nothing listening.";
  story.tell_activities("What keeps it alive", keepers, finding);
  story.tell_where_stuck(finding);
  finding.advice.push_back(
      {"Shut down the executor or close the client that owns these threads, or make them daemons."});
}

}  // namespace dumpsleuth
