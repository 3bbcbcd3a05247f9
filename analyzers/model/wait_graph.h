#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analyzers/model/gap.h"
#include "analyzers/model/thread.h"

namespace dumpsleuth {

struct Custody;
struct Pool;

using ResourceIndex = std::uint32_t;  // In WaitGraph::resources.

enum class ResourceKind : std::uint8_t {
  Pool,
  Monitor,
  Lock,
  ReadWriteLock,
  Semaphore,
  ClassInit,
  DatabaseLock,
  Executor,
  Carriers,
  // These come when somebody acts, and nobody holds them meanwhile.
  ThreadExit,
  Future,
  Signal,
  Queue,
};

// The fixed word of the JSON report.
std::string_view to_string(ResourceKind kind);
constexpr bool is_lock(ResourceKind kind) { return kind >= ResourceKind::Monitor && kind <= ResourceKind::ClassInit; }
constexpr bool is_signal(ResourceKind kind) { return kind >= ResourceKind::ThreadExit; }

// How an edge is known.
enum class Basis : std::uint8_t {
  Read,     // From a field or a lock line.
  Derived,  // From what a thread can reach.
  Guessed,  // From the look of a stack.
};

// The thread has a unit of the resource or, for a signal, can give it.
struct Hold {
  ThreadIndex thread = 0;
  Basis basis = Basis::Guessed;
  bool is_creating = false;         // It is opening a connection for the pool.
  bool serves = false;              // It has not the signal in hand, but runs the loop that would come to it.
  std::vector<ThreadIndex> rivals;  // Others who may be the real holder.
  const Custody* custody = nullptr;
};

// What would give a signal for which no thread is at work.
enum class Waker : std::uint8_t { Unknown, Peer, Timer, Nobody };

// Anything that threads wait for: a pool, a lock, a future, an executor's workers, the carriers.
struct Resource {
  ResourceKind kind = ResourceKind::Pool;
  std::string type;               // Its class as users know it: "JedisPool", "ReentrantLock".
  ObjectId object = 0;            // In the heap.
  std::uint64_t shown_id = 0;     // The address or identity hash by which the evidence knows it; 0 for none.
  bool is_class_monitor = false;  // `type` is the class whose Class object is locked.
  bool keeps_no_owner = false;    // Though it is a lock, so it is not reentrant and no capture shows who has it.
  std::optional<Frame> site;      // Where its waiters are, when nothing else tells it from others of its kind.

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
  bool is_stranded = false;  // Although it `may_free`, nothing in the evidence will make it.
  Gaps gaps;
  bool assumes_no_other_waker = false;  // The summary does not say what else refers to the future.

  Waker waker = Waker::Unknown;
  std::optional<std::string> peer;
  std::vector<Reference> way;  // From what its first holder or its waker has, to the signal.

  std::vector<ThreadIndex> waiters;
  std::optional<std::int64_t> capacity;
  std::optional<std::int64_t> in_use;
  const Pool* pool = nullptr;
  std::vector<const Custody*> unheld;     // Loans that no thread has.
  std::optional<std::string> dead_owner;  // The name of the thread that ended holding the lock.
  bool is_all_routes = false;
  bool counts_elsewhere = false;  // A route whose loans are also in a resource for all routes.

  void add_holds(std::span<const ThreadIndex> threads, Basis basis);
  bool is_guessed() const;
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

  ResourceIndex add(Resource resource);
  void add_wait(ThreadIndex thread, const Wait& wait);
  const Wait* active_wait(ThreadIndex thread) const;
  // What the thread actively waits for; null for nothing.
  const Resource* awaited_by(ThreadIndex thread) const;
  // By thread: whether it holds one of the chosen resources.
  std::vector<bool> holders_of(const std::vector<bool>& chosen) const;
};

}  // namespace dumpsleuth
