#include <algorithm>

#include "analyzers/grouping.h"
#include "analyzers/java/names.h"
#include "analyzers/judge/detectors.h"
#include "analyzers/scene/application.h"
#include "analyzers/scene/burning.h"
#include "analyzers/scene/main_thread.h"

// Every thread that is neither idle, nor at work, nor in a wait that is shown to pass, and that no finding explains.
// The evidence cannot tell these from a hang, so they rule out `healthy` and are warnings.
namespace dumpsleuth {
namespace {

// Whether the evidence, and no guess, shows that the wait is behind a thread that gets on.
bool is_only_queued(const Docket& docket, ThreadIndex index) {
  const Thread& thread = docket.scene.threads[index];
  const Resource* awaited = docket.graph.awaited_by(index);
  // What it waited for has just come.
  if (awaited == nullptr) return !thread.reading.awaits_owner() || thread.mounting == Mounting::WantsCarrier;
  const bool is_between_owners = awaited->holds.empty() && !awaited->is_stranded;
  // However busy the other thread is, a wait that has lasted so long is not passing.
  if (thread.history.has_lasted(kHungSeconds) && !thread.reading.is_main) return false;
  const auto runs_its_job = [&](const Hold& hold) { return runs_job_of(thread, docket.scene.threads[hold.thread]); };
  if (std::ranges::any_of(awaited->holds, runs_its_job)) return true;
  return !awaited->is_guessed() && (!awaited->holders_unknown || is_between_owners);
}

// For each family, the share of a core that no more than half of its threads exceed.
std::vector<double> usual_shares(const Scene& scene) {
  std::vector<double> usual;
  for (const Family& family : scene.families) {
    std::vector<double> shares(1);  // One that stands alone is compared with nothing.
    for (const ThreadIndex index : family.members) shares.push_back(scene.threads[index].share_of_life(0).value_or(0));
    const auto middle = shares.begin() + std::max<std::ptrdiff_t>(std::ssize(family.members) / 2, 1);
    std::ranges::nth_element(shares, middle, std::greater());
    usual.push_back(*middle);
  }
  return usual;
}

// A loop that began a short while ago has not yet used much of its thread's life, but more than its fellows have.
bool stands_out_by_cpu(std::span<const double> usual, const Thread& thread) {
  constexpr double kLeastSeconds = 5;
  constexpr double kLeastShare = 0.05;
  const double share = thread.share_of_life(kLeastSeconds).value_or(0);
  return share >= kLeastShare && thread.activity() == Activity::Running && thread.family != Thread::kNoFamily &&
         usual[thread.family] * 3 <= share;
}

// One look cannot show a spin, or a wait in native code. Threads that are caught at one line together, deep in a
// recursion or with far more CPU time than their fellows suggest one.
void add_busy_requests(Docket& docket) {
  const Scene& scene = docket.scene;
  constexpr std::size_t kTellingThreads = 3;
  const std::vector<double> usual = usual_shares(scene);
  const std::vector<ThreadIndex> running = scene.threads_where([&](const Thread& thread) {
    const bool runs_request = thread.activity() == Activity::Running && thread.reading.reason == Reason::InRequest;
    return thread.disposition == Disposition::Working && thread.in_application &&
           thread.history.motion == Motion::Unseen &&
           (runs_request || recurses_deeply(thread.stack) || thread.activity() == Activity::Native ||
            stands_out_by_cpu(usual, thread));
  });
  const auto place_of = [&](ThreadIndex t) { return to_string(*scene.threads[t].place); };
  for (const std::vector<ThreadIndex>& group : grouped(std::span(running), place_of)) {
    if (group.size() < kTellingThreads &&
        !scene.any(group, [&](const Thread& t) { return recurses_deeply(t.stack) || stands_out_by_cpu(usual, t); }))
      continue;
    docket.add({.severity = Severity::Warning, .culprits = group, .doubts = {Gap::ProgressNotShown}});
  }
}

void add_suspect(Docket& docket, Part& part, std::vector<ThreadIndex> culprits) {
  Finding finding = docket.blame(part, FindingKind::Suspect, std::move(culprits));
  finding.severity = Severity::Warning;
  finding.doubts = {Gap::ProgressNotShown};
  docket.add(std::move(finding), &part);
}

}  // namespace

void find_suspects(Docket& docket) {
  const Scene& scene = docket.scene;
  const auto is_open = [&](ThreadIndex t) { return !docket.is_explained(t) && !scene.threads[t].is_idle(); };
  for (Part* part : docket.open_parts({Prospect::Never, Prospect::Timeout, Prospect::Stalled})) {
    if (std::ranges::any_of(part->waiters, is_open) || std::ranges::any_of(part->stuck, is_open))
      add_suspect(docket, *part, part->stuck);
  }
  for (Part* part : docket.open_parts({Prospect::Queued})) {
    const auto is_in_doubt = [&](ThreadIndex t) {
      return is_open(t) && !scene.threads[t].history.is_passing && !is_only_queued(docket, t);
    };
    if (std::ranges::any_of(part->waiters, is_in_doubt)) add_suspect(docket, *part, {});
  }
  add_busy_requests(docket);

  // A tool may count the threads that one blocks, and list none of them.
  for (const ThreadIndex index :
       scene.threads_where([](const Thread& t) { return t.dumped != nullptr && t.dumped->reported_waiters > 0; })) {
    if (!docket.is_explained(index))
      docket.add({.severity = Severity::Warning, .culprits = {index}, .doubts = {Gap::ProgressNotShown}});
  }
}

}  // namespace dumpsleuth
