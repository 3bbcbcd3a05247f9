#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analyzers/model/report.h"

namespace dumpsleuth {

struct Custody;
struct Pool;

struct Hold {
  ThreadIndex thread = 0;
  bool is_creating = false;         // It is opening a connection for the pool.
  std::vector<ThreadIndex> rivals;  // Others who may be the real holder.
  const Custody* custody = nullptr;
  std::uint32_t line = 0;  // Of the thread dump.
};

// Anything that threads wait for and others hold: a pool, a lock, a future, an executor's workers, the carriers.
struct Resource {
  ResourceKind kind = ResourceKind::Pool;
  std::string type;
  std::string label;
  ObjectId object = 0;  // In the heap.

  // It becomes free when any one of `holds` and `behind` does, or with `needs_all` when all do.
  std::vector<Hold> holds;
  std::vector<ResourceIndex> behind;
  bool needs_all = false;
  bool may_free = false;       // It has room, or a holder that the evidence does not show.
  int lost = 0;                // Units that no live thread has.
  int maybe_kept = 0;          // Of those, the ones that something other than garbage may still have.
  bool frees_in_time = false;  // It takes back what is held too long.

  bool has_backlog = false;  // Tasks or requests wait for it, whether or not threads do.
  bool holders_unknown = false;
  bool is_guessed = false;   // `holds` and `lost` come from the look of the stacks.
  bool is_stranded = false;  // Although it `may_free`, nothing in the evidence will make it.
  std::vector<MissingEvidence> doubts;

  std::vector<ThreadIndex> waiters;
  std::optional<std::int64_t> capacity;
  std::optional<std::int64_t> in_use;
  const Pool* pool = nullptr;
  std::vector<const Custody*> unheld;     // Loans that no thread has.
  std::optional<std::string> dead_owner;  // The name of the thread that ended holding the lock.
  bool is_all_routes = false;
  bool counts_elsewhere = false;  // A route whose loans are also in a resource for all routes.
};

struct Wait {
  ResourceIndex resource = 0;
  bool timed = false;
  // It waits for something else first, and needs this to go on: the monitor after Object.wait, a carrier after parking.
  bool is_passive = false;
};

struct WaitGraph {
  std::vector<Resource> resources;
  std::vector<std::vector<Wait>> waits;  // By thread. It needs them all.

  ResourceIndex add(Resource resource) {
    resources.push_back(std::move(resource));
    return resources.size() - 1;
  }

  void add_wait(ThreadIndex thread, const Wait& wait) {
    waits[thread].push_back(wait);
    if (!wait.is_passive) resources[wait.resource].waiters.push_back(thread);
  }

  const Wait* active_wait(ThreadIndex thread) const {
    for (const Wait& wait : waits[thread]) {
      if (!wait.is_passive) return &wait;
    }
    return nullptr;
  }
};

}  // namespace dumpsleuth
