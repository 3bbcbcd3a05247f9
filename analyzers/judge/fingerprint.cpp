#include "analyzers/judge/fingerprint.h"

#include <fmt/format.h>

#include <bit>
#include <set>

#include "analyzers/grouping.h"
#include "analyzers/java/names.h"
#include "analyzers/java/per_stack.h"
#include "analyzers/model/pool.h"
#include "analyzers/privacy/thread_names.h"
#include "analyzers/scene/application.h"
#include "analyzers/scene/vocabulary.h"

namespace dumpsleuth {
namespace {

// Applications borrow through a helper or two, so it takes the innermost call in each of several classes.
std::string borrowing_site(const Scene& scene, const Thread& thread) {
  constexpr std::size_t kMostClasses = 3;
  std::string site(thread.reading.borrows_from != nullptr ? thread.reading.borrows_from->name : "");
  for (const Frame& frame : application_calls(scene, thread.stack, kMostClasses))
    site += " " + stable_method_name(frame);
  return site;
}

// `Locks.with` or `Util.sleep` is where all of an application's bugs would be.
bool only_helps_to_wait(const Frame& frame) {
  return starts_with_word(frame.method, {"with", "lock", "locked", "acquire", "sleep", "await"});
}

std::string site_of(const Scene& scene, const Thread& thread) {
  if (thread.history.loop_frame && thread.disposition == Disposition::Spinning)
    return stable_method_name(*thread.history.loop_frame);
  if (!thread.place) return without_numbers(thread_name_stem(thread.name));
  const bool is_in_helper = thread.in_application && only_helps_to_wait(*thread.place);
  return stable_method_name(is_in_helper ? application_calls(scene, thread.stack, 2).back() : *thread.place);
}

// Who happens to wait varies from run to run. The first is of the commonest sites together, and the others are of each
// choice among them, so that a baseline still knows the hang when more has joined it.
std::vector<std::string> fingerprints_of_sites(std::span<const std::string> commonest_first) {
  constexpr int kMostInOne = 3;
  constexpr std::size_t kMostSites = 5;
  const std::size_t count = std::min(commonest_first.size(), kMostSites);
  const unsigned first = count <= kMostInOne ? (1U << count) - 1 : 1;
  std::vector<std::string> fingerprints(1);
  for (unsigned choice = 1; choice < 1U << count; ++choice) {
    if (std::popcount(choice) > kMostInOne) continue;
    std::set<std::string_view> sites;
    for (std::size_t index = 0; index < count; ++index) {
      if ((choice >> index & 1) != 0) sites.insert(commonest_first[index]);
    }
    (choice == first ? fingerprints.front() : fingerprints.emplace_back()) =
        fingerprint_from("v2", fmt::format("\n{}", fmt::join(sites, "\n")));
  }
  return fingerprints;
}

}  // namespace

std::string fingerprint_from(std::string_view version, std::string_view text) {
  // FNV-1a: std::hash may differ between builds.
  std::uint64_t hash = 0xCBF2'9CE4'8422'2325;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100'0000'01B3;
  return fmt::format("{}-{:016x}", version, hash);
}

std::string stable_method_name(const Frame& frame) {
  return without_generated_parts(frame.class_name) + " " + without_generated_parts(frame.method);
}

std::vector<std::string> fingerprints_of(const Scene& scene, const WaitGraph& graph, const Finding& finding) {
  std::set<std::string> sites;
  std::set<const Frame*> seen;
  for (const ThreadIndex index : finding.culprits) {
    const Thread& thread = scene.threads[index];
    const Wait* wait = graph.active_wait(index);
    const bool is_off_cycle =
        !finding.cycle.empty() && wait != nullptr && !std::ranges::binary_search(finding.roots, wait->resource);
    // Which of a pool's waiters have a loan is more than most evidence shows.
    if (is_off_cycle || thread.reading.borrows_from != nullptr) continue;
    if (!thread.place || seen.insert(thread.stack.data()).second) sites.insert(site_of(scene, thread));
  }
  const std::vector<ThreadIndex> borrowers =
      scene.those(finding.waiters, [](const Thread& t) { return t.reading.borrows_from != nullptr; });
  const std::string pile = finding.kind == FindingKind::ThreadLeak || finding.kind == FindingKind::CannotExit
                               ? std::string(to_string(finding.kind))
                               : "";
  if (!sites.empty()) return {fingerprint_from("v2", fmt::format("{}\n{}", pile, fmt::join(sites, "\n")))};

  PerStack<std::string> known;
  const auto site = [&](ThreadIndex index) {
    const Thread& thread = scene.threads[index];
    return known.get(thread.stack,
                     [&](Stack) { return borrowers.empty() ? site_of(scene, thread) : borrowing_site(scene, thread); });
  };
  std::vector<std::string> waiting_sites;
  for (const std::vector<ThreadIndex>& group :
       grouped(std::span(borrowers.empty() ? finding.waiters : borrowers), site)) {
    waiting_sites.push_back(site(group.front()));
  }
  if (!waiting_sites.empty()) return fingerprints_of_sites(waiting_sites);
  // Loans that are lost while nobody waits yet.
  std::string text(to_string(finding.kind));
  for (const ResourceIndex root : finding.roots) {
    const Resource& resource = graph.resources[root];
    text += fmt::format("\n{} {}", resource.type,
                        resource.pool != nullptr ? without_numbers(resource.pool->endpoint.value_or("")) : "");
  }
  return {fingerprint_from("v2", fmt::format("{}\n{}", text, fmt::join(scene.home, " ")))};
}

}  // namespace dumpsleuth
