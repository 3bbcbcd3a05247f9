#include "analyzers/judge/detectors.h"
#include "analyzers/judge/signs.h"

// A pool has room, and whoever opens its connections is held up.
namespace dumpsleuth {
namespace {

void add_stuck_creation(Docket& docket, const Part& part, const std::vector<ThreadIndex>& creators, Part* explained) {
  Finding finding = docket.blame(part, FindingKind::StuckCreation, creators);
  finding.sign = sign_of_hang(docket, part);
  finding.doubts = {Gap::PeerMayAnswer};
  // Opening a connection takes a moment, which a waiter or two may be caught in.
  const bool has_stayed = docket.scene.any(creators, [](const Thread& t) { return t.history.seen_twice; });
  const bool has_failed = std::ranges::any_of(finding.roots, [&](ResourceIndex root) {
    const Pool* pool = docket.graph.resources[root].pool;
    return pool != nullptr && pool->last_error;
  });
  if (finding.sign == Sign::None && !has_stayed && !has_failed && part.waiters.size() < kTellingWaiters)
    finding.severity = Severity::Warning;
  docket.add(std::move(finding), explained);
}

}  // namespace

void find_stuck_creation(Docket& docket) {
  const Scene& scene = docket.scene;
  for (Part* part : docket.open_parts({Prospect::Stalled, Prospect::Queued})) {
    const std::vector<ThreadIndex> creators = docket.last_holders(*part, true);
    // One that sleeps between its attempts has had one fail.
    const auto is_held_up = [](const Thread& t) { return t.activity() == Activity::Sleeping || !t.gets_on(); };
    const bool has_waiters =
        scene.any(part->waiters, [](const Thread& t) { return t.reading.borrows_from != nullptr || t.stack.empty(); });
    const bool are_all =
        part->prospect == Prospect::Stalled || creators.size() == docket.last_holders(*part, false).size();
    if (has_waiters && are_all && scene.any(creators, is_held_up)) add_stuck_creation(docket, *part, creators, part);
  }

  // A pool that nobody waits for yet.
  for (ResourceIndex index = 0; index < docket.graph.resources.size(); ++index) {
    const Resource& pool = docket.graph.resources[index];
    if (pool.pool == nullptr || pool.counts_elsewhere || !pool.pool->waiters.empty()) continue;
    Part part{.resources = {index}};
    part.stuck = scene.those(docket.last_holders(part, true), [](const Thread& thread) {
      return thread.socket.limit == SocketWait::Limit::None && thread.history.seen_twice && !thread.history.has_moved();
    });
    if (part.stuck.size() < 2 && !scene.any(part.stuck, [](const Thread& t) { return t.history.lasts(); })) continue;
    const std::vector<Part*> open = docket.open_parts({Prospect::Stalled});
    const auto own = std::ranges::find_if(
        open, [&](const Part* other) { return other->stuck == part.stuck && other->waiters.empty(); });
    add_stuck_creation(docket, part, part.stuck, own != open.end() ? *own : nullptr);
  }
}

}  // namespace dumpsleuth
