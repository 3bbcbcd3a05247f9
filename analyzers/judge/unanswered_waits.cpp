#include "analyzers/judge/detectors.h"
#include "analyzers/judge/signs.h"

// Threads wait for something inside the JVM, and no thread is at work to give it.
namespace dumpsleuth {
namespace {

// A pool is never empty-handed for long: whoever has its loans is not shown, whatever the waiters do.
bool waits_for_absent_holders(const Docket& docket, const Resource& resource) {
  const auto gets_served = [](const Thread& t) { return t.history.motion == Motion::Moves && !t.reading.timed; };
  // An asynchronous client's loans belong to no thread, and one thread of its own waits for all requests.
  return resource.pool != nullptr && resource.is_stranded && !docket.scene.hides_virtual_threads &&
         docket.scene.any(
             resource.waiters,
             [](const Thread& t) { return t.in_application || t.reading.server != nullptr || t.stack.empty(); }) &&
         !docket.scene.any(resource.waiters, gets_served);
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
    if (lacks_holders || lacks_owner) kind = FindingKind::UnexplainedWait;
    Finding finding = docket.blame(*part, kind, part->stuck);
    finding.sign = sign;
    finding.doubts = {Gap::HolderMayReturn};
    docket.add(std::move(finding), part);
  }
}

}  // namespace dumpsleuth
