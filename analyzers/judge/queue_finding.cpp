#include <fmt/core.h>

#include "analyzers/judge/narration.h"
#include "analyzers/words.h"

namespace dumpsleuth {
namespace {

void describe_saturation(const Narration& story, Finding& finding) {
  const Case& found = story.found;
  finding.title = fmt::format("{} saturated{}", story.root_types(), story.in_method(found.culprits));
  finding.summary = story.waiting_clause() +
                    (found.culprits.empty()
                         ? "."
                         : fmt::format(", behind {} that should finish.", counted(found.culprits.size(), "holder")));
  finding.cause =
      "There is more demand than capacity, or the holders take long. Those at work will give back what they hold.";
  finding.advice.push_back(
      {"Shorten what is done while holding, and give long-running or blocking work a pool of its own."});
  const Resource* pool = story.root_pool();
  if (pool != nullptr && !pool->pool->flavour.settings.size.empty()) {
    finding.advice.push_back({fmt::format("Raise {} if the server can take more.", pool->pool->flavour.settings.size)});
  }
  const bool holders_also_wait = std::any_of(found.resources.begin(), found.resources.end(), [&](ResourceIndex index) {
    const Resource& resource = story.graph.resources[index];
    return resource.pool != nullptr && std::any_of(resource.holds.begin(), resource.holds.end(), [&](const Hold& hold) {
             return std::binary_search(found.waiters.begin(), found.waiters.end(), hold.thread);
           });
  });
  if (holders_also_wait) {
    finding.advice.push_back(
        {"Some holders are waiting too. Without the ones at work this would be a deadlock, so do not "
         "keep a loan while borrowing another."});
  }
}

void describe_contention(const Narration& story, Finding& finding) {
  const Case& found = story.found;
  finding.title = fmt::format("Contention on {}{}", story.root_types(), story.in_method(found.waiters));
  finding.summary =
      story.waiting_clause() + (found.culprits.empty() ? "." : ", behind " + story.who(found.culprits) + ".");
  finding.cause = "Threads need the lock faster than its holder gets through with it.";
  finding.advice.push_back({"Move slow work out of the locked section, or split the lock."});
}

void describe_unexplained(const Narration& story, Finding& finding) {
  const Case& found = story.found;
  finding.title = fmt::format("Unexplained wait for {}{}", story.root_types(), story.in_method(found.waiters));
  finding.summary = story.waiting_clause() + ", and the evidence does not show what would end the wait.";
  finding.cause = found.culprits.empty()
                      ? "The evidence shows no thread that holds, or will complete, what they wait for."
                      : "The holders wait for a signal themselves, and no dump records who is to give it.";
  finding.advice.push_back({found.culprits.empty()
                                ? "Check that every path releases or completes it, after an exception too."
                                : "Find who should signal the holders, and whether that thread is among the waiters."});
}

}  // namespace

void describe_queue(const Narration& story, Finding& finding) {
  story.tell_who_waits(finding);
  story.tell_lock_to_pool(finding);
  story.tell_how_held(finding);
  story.tell_activities(story.is_guessed() ? "What the likely holders do" : "What the holders do", story.found.culprits,
                        finding);
  story.tell_duration(finding);
  if (story.found.kind == FindingKind::Saturation) {
    describe_saturation(story, finding);
  } else if (story.found.kind == FindingKind::Contention) {
    describe_contention(story, finding);
  } else {
    describe_unexplained(story, finding);
  }

  story.advise_wait_limit(finding);
  if (story.found.kind == FindingKind::Saturation) finding.permanence.clear();  // It does not last.
  if (!story.found.is_proven) {
    finding.missing.push_back(
        {"One moment does not show whether these threads get on.", std::string(kTakeThreadDumps)});
  }
}

}  // namespace dumpsleuth
