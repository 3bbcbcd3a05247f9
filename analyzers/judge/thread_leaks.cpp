#include <algorithm>
#include <map>
#include <set>

#include "analyzers/java/frames.h"
#include "analyzers/java/names.h"
#include "analyzers/judge/detectors.h"
#include "analyzers/privacy/thread_names.h"
#include "analyzers/scene/vocabulary.h"

// Threads of one kind that are started and never end.
namespace dumpsleuth {
namespace {

// In one dump, more than any program makes on purpose.
constexpr std::size_t kManyPools = 100;
constexpr std::size_t kManyThreads = 300;
// More than most do.
constexpr std::size_t kOddPools = 30;
constexpr std::size_t kOddThreads = 60;
// The same, where their ages show that more keep coming.
constexpr std::size_t kSteadyThreads = 25;
// Between dumps.
constexpr std::size_t kLeastGrowth = 15;
constexpr std::size_t kLeastPools = 10;
constexpr std::size_t kLeastAtFirst = 3;

std::string kind_of_name(std::string_view name) { return without_numbers(thread_name_stem(name)); }

// Youngest first. Empty where the dump has none.
std::vector<double> ages_of(const Scene& scene, std::span<const ThreadIndex> threads) {
  std::vector<double> ages;
  for (const ThreadIndex index : threads) {
    const DumpedThread* dumped = scene.threads[index].dumped;
    if (dumped != nullptr && dumped->age_seconds) ages.push_back(*dumped->age_seconds);
  }
  std::ranges::sort(ages);
  return ages;
}

// A fixed set of threads is started at once.
bool started_over_time(std::span<const double> ages) {
  constexpr double kAtOnceSeconds = 8;
  return ages.empty() || ages.back() - ages.front() > kAtOnceSeconds;
}

// Threads that come and go are mostly young, and a set that is complete has no young ones.
bool keep_coming(std::span<const double> ages) {
  if (ages.empty() || !started_over_time(ages)) return false;
  const double middle = ages[ages.size() / 2] / ages.back();
  return ages.front() < ages.back() / 5 && middle > 0.3 && middle < 0.7;
}

// Each pool numbers its threads from the start, so a name recurs once for each.
std::size_t pools_among(const Scene& scene, const std::string& kind, std::span<const ThreadIndex> threads) {
  std::set<std::uint32_t> families;
  std::map<std::string, std::size_t> namesakes;
  for (const ThreadIndex index : threads) {
    const Thread& thread = scene.threads[index];
    families.insert(thread.family);
    // A pool that names them all alike lets them time out.
    const bool may_end = thread.reading.timed && !has_class_with(thread.jdk_frames(), "DelayedWorkQueue");
    if (thread.reading.reason == Reason::KnownLoop && !may_end && kind.ends_with('*'))
      ++namesakes[thread_name_stem(thread.name)];
  }
  std::size_t pools = families.size();
  for (const auto& [name, count] : namesakes) pools = std::max(pools, count);
  return pools;
}

std::size_t count_new(const Scene& scene, std::span<const ThreadIndex> threads) {
  return scene.those(threads, [](const Thread& t) { return t.history.is_new; }).size();
}

bool reads_for_client(const Thread& thread) {
  const auto has = [&](Words words) {
    return std::ranges::any_of(thread.callers(), [&](const Frame& frame) {
      return has_word(frame.class_name, words) || has_word(frame.method, words);
    });
  };
  return has({"response", "reply", "client"}) && !has({"server", "listener", "request", "handler"});
}

std::optional<Finding> leak_of(const Scene& scene, const std::string& kind, std::span<const ThreadIndex> threads) {
  Pile pile{.pools = pools_among(scene, kind, threads)};
  const std::vector<double> ages = ages_of(scene, threads);
  const Thread& first = scene.threads[threads.front()];
  const Family* family = scene.family_of(first);
  const bool never_ends_task = first.reading.runs_task && first.reading.reason == Reason::OwnLoop;
  // One pool has a limit and each of a server's connections has a reader, so these only follow the load.
  const bool follows_load = (family != nullptr && family->takes_tasks && kind != "Thread-*" && !never_ends_task) ||
                            (first.reading.reason == Reason::ReadsMessages && !reads_for_client(first));
  const bool reads = first.reading.reason == Reason::ReadsMessages;
  const bool may_leak = pile.pools >= kLeastPools || !follows_load;

  if (scene.looks >= 2 && scene.first_dump != scene.dump) {
    pile.in_first_dump = std::ranges::count_if(scene.first_dump->threads,
                                               [&](const DumpedThread& t) { return kind_of_name(t.name) == kind; });
  }
  const std::size_t fresh = count_new(scene, threads);
  const bool none_ended = (threads.size() - fresh) * 10 >= pile.in_first_dump * 9;
  const bool grows = pile.in_first_dump >= kLeastAtFirst && fresh >= kLeastGrowth && none_ended;
  const bool is_huge =
      (pile.pools >= kManyPools || (may_leak && threads.size() >= kManyThreads)) && started_over_time(ages);
  const bool is_leak =
      is_huge || (grows && (may_leak || threads.size() >= kManyThreads || (reads && fresh >= kOddThreads)));
  constexpr double kOneMoment = 5;
  const bool is_one_look = scene.first_dump == nullptr || (scene.looks >= 2 && scene.seconds < kOneMoment);
  const bool are_many = pile.pools >= kOddPools || (may_leak && threads.size() >= kOddThreads);
  const bool are_some = pile.pools >= kLeastPools || ((may_leak || reads) && threads.size() >= kSteadyThreads);
  const bool is_odd = is_one_look && ((are_many && started_over_time(ages)) || (are_some && keep_coming(ages)));
  if (!is_leak && !is_odd) return std::nullopt;
  if (pile.pools < kLeastPools) pile.pools = 0;
  return Finding{.kind = FindingKind::ThreadLeak,
                 .severity = is_leak ? Severity::Error : Severity::Warning,
                 .culprits = {threads.begin(), threads.end()},
                 .pile = pile,
                 .doubts = {Gap::ThreadsMayEnd}};
}

}  // namespace

void find_thread_leaks(Docket& docket) {
  const Scene& scene = docket.scene;
  std::map<std::string, std::vector<ThreadIndex>> by_kind;
  for (ThreadIndex index = 0; index < scene.threads.size(); ++index) {
    const Thread& thread = scene.threads[index];
    const bool rests =
        thread.is_idle() || thread.activity() == Activity::Sleeping || thread.disposition == Disposition::Unknown;
    if (rests && !thread.is_virtual && !thread.stack.empty() && !docket.is_explained(index)) {
      by_kind[kind_of_name(thread.name)].push_back(index);
    }
  }
  std::vector<const std::vector<ThreadIndex>*> growing;
  for (const auto& [kind, threads] : by_kind) {
    if (count_new(scene, threads) >= kLeastPools ||
        (scene.looks < 2 && threads.size() >= kLeastPools && keep_coming(ages_of(scene, threads))))
      growing.push_back(&threads);
  }
  for (const auto& [kind, threads] : by_kind) {
    if (threads.size() < kLeastPools) continue;
    std::optional<Finding> leak = leak_of(scene, kind, threads);
    if (!leak) continue;
    constexpr std::size_t kMostCompanions = 5;
    for (const std::vector<ThreadIndex>* other : growing) {
      if (other != &threads && leak->pile.companions.size() < kMostCompanions) leak->pile.companions.push_back(*other);
    }
    docket.add(std::move(*leak));
  }
}

}  // namespace dumpsleuth
