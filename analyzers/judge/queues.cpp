#include "analyzers/judge/detectors.h"
#include "analyzers/judge/signs.h"

// More demand than capacity, where nothing shows that the holders will not finish.
namespace dumpsleuth {
namespace {

struct Demand {
  std::size_t for_pools = 0;
  std::size_t for_locks = 0;
  std::size_t for_workers = 0;
  bool is_felt = false;  // A wait for a lock has lasted across dumps, or freezes a user interface.
};

// A waiter that has been handed an idle object is about to wake.
bool is_short(const Resource& resource) {
  return resource.pool != nullptr && !resource.is_stranded && !(resource.pool->idle > 0 && !resource.pool->is_full());
}

Demand demand_in(const Docket& docket, const Part& part) {
  Demand demand;
  for (const ThreadIndex index : part.waiters) {
    const Thread& waiter = docket.scene.threads[index];
    const Resource* resource = docket.graph.awaited_by(index);
    if (resource == nullptr) continue;
    demand.for_pools += is_short(*resource) ? 1 : 0;
    demand.for_workers +=
        resource->kind == ResourceKind::Executor || (is_signal(resource->kind) && !waiter.reading.is_main) ? 1 : 0;
    if (!is_lock(resource->kind) && resource->kind != ResourceKind::Carriers) continue;
    ++demand.for_locks;
    const bool can_be_felt = !waiter.reading.timed && resource->kind != ResourceKind::Semaphore;
    demand.is_felt =
        demand.is_felt || (can_be_felt && (waiter.history.lasts() || waiter.reading.loop == Loop::UserInterface));
  }
  for (const ResourceIndex index : part.resources) {
    const Resource& resource = docket.graph.resources[index];
    const auto waits_in_call = [&](const Hold& hold) {
      return docket.scene.threads[hold.thread].disposition != Disposition::Working;
    };
    if (resource.has_backlog && resource.holds.size() >= kCrowd && std::ranges::all_of(resource.holds, waits_in_call))
      demand.for_workers += kCrowd;
  }
  return demand;
}

}  // namespace

void find_queues(Docket& docket) {
  const Scene& scene = docket.scene;
  for (Part* part : docket.open_parts({Prospect::Queued, Prospect::Stalled})) {
    const Demand demand = demand_in(docket, *part);
    // Behind a holder that may be stuck, only an exhausted pool is a fact by itself. The rest are suspects.
    const bool are_at_work = part->prospect == Prospect::Queued;
    const bool is_saturated = demand.for_pools > 0 || (are_at_work && demand.for_workers >= kTellingWaiters);
    const bool is_contended = are_at_work && (demand.for_locks >= kTellingWaiters || demand.is_felt);
    if (!is_saturated && !is_contended) continue;

    Finding finding = docket.blame(*part, is_saturated ? FindingKind::Saturation : FindingKind::Contention,
                                   docket.last_holders(*part, false));
    finding.severity = Severity::Warning;
    const auto has_moved = [](const Thread& thread) { return thread.history.is_active && thread.gets_on(); };
    const auto is_served = [](const Thread& thread) { return thread.history.is_passing && !thread.reading.timed; };
    if (!scene.any(finding.culprits, has_moved) || !scene.any(part->waiters, is_served))
      finding.doubts = {Gap::ProgressNotShown};
    // Nothing says that a holder who is lost with a part of a file will finish.
    const auto lacks_holders = [&](ResourceIndex index) { return docket.graph.resources[index].holders_unknown; };
    if (scene.is_damaged() && !scene.dump_is_whole() && std::ranges::any_of(part->resources, lacks_holders)) {
      finding.kind = FindingKind::Suspect;
    }
    docket.add(std::move(finding), part);
  }
}

}  // namespace dumpsleuth
