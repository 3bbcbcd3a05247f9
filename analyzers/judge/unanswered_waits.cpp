#include <functional>

#include "analyzers/judge/detectors.h"
#include "analyzers/judge/signs.h"

// Threads wait for something inside the JVM, and no thread is at work to give it.
namespace dumpsleuth {
namespace {

// A pool is never empty-handed for long: whoever has its loans is not shown, whatever the waiters do.
bool waits_for_absent_holders(const Docket& docket, const Resource& resource) {
  // Before JDK 22 a heap shows neither the stack nor the locals of a virtual thread that is not mounted.
  const auto may_hold_unseen = [](const Thread& t) { return t.is_virtual && t.stack.empty() && t.gets_on(); };
  // An asynchronous client's loans belong to no thread, and one thread of its own waits for all requests.
  return resource.pool != nullptr && resource.is_stranded && !docket.scene.hides_virtual_threads &&
         docket.scene.any(
             resource.waiters,
             [](const Thread& t) { return t.in_application || t.reading.server != nullptr || t.stack.empty(); }) &&
         !docket.scene.any(resource.waiters, std::mem_fn(&Thread::gets_served)) &&
         std::ranges::none_of(docket.scene.threads, may_hold_unseen);
}

// Those at the head of a queue, who wait for a permit or a lock that nobody is seen to have.
std::vector<ThreadIndex> stranded_holders(const Docket& docket, const Part& part) {
  std::vector<ThreadIndex> holders;
  for (const ResourceIndex index : part.resources) {
    for (const Hold& hold : docket.graph.resources[index].holds) {
      const Resource* awaited = docket.graph.awaited_by(hold.thread);
      if (awaited != nullptr && awaited->is_stranded && awaited->pool == nullptr && hold.basis != Basis::Guessed)
        holders.push_back(hold.thread);
    }
  }
  return holders;
}

}  // namespace

void find_unanswered_waits(Docket& docket) {
  const WaitGraph& graph = docket.graph;
  for (Part* part : docket.open_parts({Prospect::Stalled})) {
    const auto has = [&](auto holds) {
      return std::ranges::any_of(part->resources, [&](ResourceIndex index) { return holds(graph.resources[index]); });
    };
    const Sign sign = sign_of_hang(docket, *part);
    const bool lacks_holders =
        has([&](const Resource& resource) { return waits_for_absent_holders(docket, resource); });
    if (sign == Sign::None && !lacks_holders) continue;

    const bool is_lost = has([](const Resource& resource) { return resource.waker == Waker::Nobody; });
    const bool lacks_owner = part->stuck.empty() && has([](const Resource& resource) {
                               return resource.is_stranded && resource.kind != ResourceKind::Semaphore;
                             });
    FindingKind kind = is_lost ? FindingKind::LostSignal : FindingKind::UnansweredWait;
    // No further capture would show the holder of a lock that records none, or of a pool that is one by its name alone.
    const bool is_plain_stall =
        sign == Sign::Lasted && docket.scene.shows_every_thread() && has([](const Resource& resource) {
          if (resource.pool != nullptr) return resource.pool->library->is_known_by_name_only;
          return resource.is_stranded && (resource.gaps.contains(Gap::OwnerNotRecorded) || resource.keeps_no_owner);
        });
    if ((lacks_holders || lacks_owner) && !is_plain_stall) kind = FindingKind::UnexplainedWait;
    Finding finding = docket.blame(*part, kind, part->stuck.empty() ? stranded_holders(docket, *part) : part->stuck);
    finding.sign = sign;
    finding.doubts = {Gap::HolderMayReturn};
    docket.add(std::move(finding), part);
  }
}

}  // namespace dumpsleuth
