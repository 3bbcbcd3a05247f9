#include <fmt/core.h>

#include "analyzers/scene/application.h"
#include "src/wording/kinds.h"

namespace dumpsleuth {

void describe_thread_leak(const Narration& story, ReportFinding& finding) {
  const Finding& found = story.found;
  const Thread& thread = story.first_culprit();
  const Frame* foot = foot_of(thread.stack);
  const bool are_pooled = found.pile.pools > 0 && thread.reading.reason == Reason::KnownLoop;
  finding.title = are_pooled ? "Leak of executors" : "Leak of threads" + story.in_method(found.culprits);
  finding.summary = fmt::format("{} have piled up{}{}.", story.who(found.culprits),
                                found.pile.pools > 0 ? " in " + counted(found.pile.pools, "pool") : "",
                                found.pile.in_first_dump > 0
                                    ? fmt::format(", from {} in the first dump", with_commas(found.pile.in_first_dump))
                                    : "");
  if (found.pile.pools > 0) {
    finding.cause =
        "Some code makes a new executor or client for each use and never shuts it down, so its threads stay for ever.";
    finding.advice.push_back(
        {"Make one executor or client and share it, or shut each down in a finally block. Search the code for where "
         "threads of this name are made."});
  } else if (thread.reading.reason == Reason::ReadsMessages) {
    finding.cause = "Connections are opened and never closed, and each keeps a thread that reads from it.";
    finding.advice.push_back(
        {"Close each connection in a finally block, or share a pool of them. In a server, close those that stay "
         "idle."});
  } else {
    finding.cause = "Some code starts a thread or a timer for each use, and none of them ends.";
    finding.advice.push_back({"Let each thread end or cancel each timer, or run this work on one shared executor."});
  }
  finding.permanence = "Each thread takes native memory, until the JVM cannot start another.";
  if (foot != nullptr)
    finding.evidence.push_back({"What they run", to_string(*foot), {}, cite(story.scene, found.culprits.front())});
  Step others{"What grows with them", "These may come from the same client:"};
  for (const std::vector<ThreadIndex>& kind : found.pile.companions) {
    const Thread& first = story.scene.threads[kind.front()];
    others.details.push_back(story.who(kind) + (first.place ? ", at " + to_string(*first.place) : ""));
  }
  if (!others.details.empty()) finding.evidence.push_back(std::move(others));
  story.tell_where_stuck(finding);
}

}  // namespace dumpsleuth
