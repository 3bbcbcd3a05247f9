#include <fmt/core.h>

#include "src/wording/kinds.h"

namespace dumpsleuth {

void describe_spin(const Narration& story, ReportFinding& finding) {
  const Finding& found = story.found;
  const Thread& thread = story.first_culprit();
  const History& history = thread.history;
  const std::string method = story.in_method(found.culprits);
  finding.title = "Busy loop" + method;
  finding.summary =
      fmt::format("{} {} CPU{} and {} nowhere{}.", story.who(found.culprits), verb(found.culprits.size(), "use"),
                  method, found.severity == Severity::Error ? verb(found.culprits.size(), "get") : "may be getting",
                  story.victims_clause());
  if (has_class_with(thread.jdk_frames(), "java.util.regex.")) {
    finding.cause = "A regular expression backtracks on some input, which can take longer than the JVM will run.";
    finding.advice.push_back(
        {"Remove the nested or overlapping repetition from the pattern, or make it possessive, and limit the input's "
         "length."});
  } else if (has_class_with(thread.jdk_frames().first(std::min<std::size_t>(thread.reading.caller, 1)), "Map")) {
    finding.cause =
        "A map that threads change at once without a lock can get a cycle in its nodes, which a lookup then follows "
        "for ever.";
    finding.advice.push_back({"Use a ConcurrentHashMap, or guard every use of the map with one lock."});
  } else {
    finding.cause = "A loop does not reach its end, or a computation takes very long.";
    finding.advice.push_back({"Check that every pass of the loop brings it nearer to its end, for odd input too."});
  }

  const std::string share = history.cpu_share ? fmt::format(" on {:.0f}% of a core", *history.cpu_share * 100) : "";
  std::string how_long = "in every dump";
  if (history.motion != Motion::Burns) how_long = "in the one dump that there is";
  if (history.seconds > 0)
    how_long += " over " + span_of_time(static_cast<std::int64_t>(std::min(history.seconds, 1e12) * 1000));
  finding.evidence.push_back(
      {"The loop",
       fmt::format("{} is running{}, {}, at {}.", thread.name, share, how_long, story.place_of(found.culprits.front())),
       {},
       cite(story.scene, found.culprits.front())});
  story.tell_who_waits(finding);
  story.tell_where_stuck(finding);
  if (found.sign != Sign::None) story.tell_why_it_is_a_hang(finding);
}

}  // namespace dumpsleuth
