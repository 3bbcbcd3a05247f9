#include <fmt/core.h>

#include "src/wording/kinds.h"

namespace dumpsleuth {
namespace {

void describe_saturation(const Narration& story, ReportFinding& finding) {
  const Finding& found = story.found;
  finding.title = fmt::format("{} saturated{}", story.root_types(), story.in_method(found.culprits));
  const bool are_at_work = story.scene.all(found.culprits, [](const Thread& t) { return t.gets_on() || t.is_idle(); });
  const std::string_view outlook = are_at_work ? "that should finish" : "in calls that may or may not be stuck";
  finding.summary =
      story.waiting_clause() +
      (found.culprits.empty() ? "."
                              : fmt::format(", behind {} {}.", counted(found.culprits.size(), "holder"), outlook));
  finding.cause = "There is more demand than capacity, or the holders take long.";
  if (are_at_work) finding.cause += " Those at work will give back what they hold.";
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

void describe_contention(const Narration& story, ReportFinding& finding) {
  const Finding& found = story.found;
  finding.title = fmt::format("Contention on {}{}", story.root_types(), story.in_method(found.waiters));
  finding.summary =
      story.waiting_clause() + (found.culprits.empty() ? "." : ", behind " + story.who(found.culprits) + ".");
  finding.cause = "Threads need the lock faster than its holder gets through with it.";
  finding.advice.push_back({"Move slow work out of the locked section, or split the lock."});
}

void tell_queue(const Narration& story, ReportFinding& finding) {
  story.tell_who_waits(finding);
  story.tell_lock_to_pool(finding);
  story.tell_how_held(finding);
  story.tell_activities(story.is_guessed() ? "What the likely holders do" : "What the holders do", story.found.culprits,
                        finding);
  story.tell_duration(finding);
}

}  // namespace

void describe_queue(const Narration& story, ReportFinding& finding) {
  tell_queue(story, finding);
  if (story.found.kind == FindingKind::Saturation) {
    describe_saturation(story, finding);
  } else {
    describe_contention(story, finding);
  }
  story.advise_wait_limit(finding);
  finding.permanence.clear();  // It does not last.
}

}  // namespace dumpsleuth
