#include "analyzers/waits/waits.h"

// Statements that get no answer, beside a transaction that is open while its thread is held up by something else: the
// statements are likely to wait for its row locks. The database sees no cycle, and no dump shows the rows.
namespace dumpsleuth {

void add_database_locks(Investigation& investigation) {
  const Scene& scene = investigation.scene;
  WaitGraph& graph = investigation.graph;
  std::vector<ThreadIndex> waiters = scene.threads_where([](const Thread& thread) {
    return thread.reading.in_database && !thread.is_idle() &&
           (thread.history.lasts() || thread.has_waited_all_its_life());
  });
  std::erase_if(waiters, [&](ThreadIndex waiter) { return graph.active_wait(waiter) != nullptr; });
  if (waiters.empty()) return;

  std::vector<bool> is_database(graph.resources.size());
  for (ResourceIndex index = 0; index < graph.resources.size(); ++index) {
    const Resource& resource = graph.resources[index];
    is_database[index] = resource.pool != nullptr && resource.pool->flavour.is_jdbc;
  }
  const std::vector<bool> has_connection = graph.holders_of(is_database);
  const std::vector<ThreadIndex> owners = scene.threads_where([&](const Thread& thread) {
    const bool is_open = has_connection[&thread - scene.threads.data()] ||
                         (thread.reading.in_transaction && thread.reading.borrows_from == nullptr);
    // One that is in the driver waits for the same database.
    const bool is_in_driver = thread.reading.in_database || (thread.reading.is_outside() && thread.reading.in_driver);
    return is_open && !is_in_driver && !thread.is_idle() && thread.disposition != Disposition::Working &&
           (thread.reading.borrows_from != nullptr || !thread.history.is_passing);
  });
  // The odd one out, not a second crowd.
  if (owners.empty() || owners.size() > waiters.size()) return;

  Resource lock{.kind = ResourceKind::DatabaseLock, .gaps = {Gap::DatabaseLocksUnseen}};
  lock.add_holds(owners, Basis::Guessed);
  const ResourceIndex index = graph.add(std::move(lock));
  for (const ThreadIndex waiter : waiters) {
    graph.add_wait(waiter, {.resource = index, .timed = scene.threads[waiter].reading.timed});
  }
}

}  // namespace dumpsleuth
