#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/evidence.h"
#include "parsers/heap/fact_heap.h"
#include "testing/poses.h"

// States a JVM's captures in a few lines:
//
//   const Actor holder = Actor("reload", kReadsSocket, "shop.Rates.fetch:50").holds("rates");
//   const Cast queue = many(3, Actor("web", kEntersMonitor, "shop.Rates.of:21", kInRequest).on("rates"));
//   CHECK(outcome(StagedJvm(holder + queue).again(45)) == "stuck-holders error [reload]");
//
// A lock or an object is known by a label, the same in dumps and heaps. A thread's object has its name for a label.
namespace dumpsleuth::testing {

// One thread. Unless told otherwise it is 100 s old at second 0, has used 50 ms of CPU, and uses no more.
class Actor {
 public:
  // `callers` are the frames between the pose and the foot, innermost first: "shop.Cart.add:12(cart,item)
  // shop.Web.post". The line and the locals are optional, and ":native" is a line.
  Actor(std::string name, const Pose& pose, std::string_view callers = "", std::string_view foot = kOwnThread);

  Actor named(std::string name) const;
  Actor on(std::string awaited) const;
  Actor holds(std::string monitor) const;
  Actor owns(std::string reentrant_lock) const;
  Actor timed() const;
  Actor daemon() const;
  Actor aged(double seconds) const;
  Actor has_used(double cpu_ms) const;
  Actor uses(double share_of_core) const;
  // For whatever else a dump can say of a thread.
  Actor with(std::function<void(DumpedThread&)> edit) const;

  const std::string& name() const { return name_; }

 private:
  friend class CaptureMaker;

  std::string name_;
  Pose pose_;
  std::string frames_;
  std::string awaited_;
  std::vector<std::string> monitors_;
  std::vector<std::string> locks_;
  bool is_daemon_ = false;
  double age_seconds_ = 100;
  double cpu_ms_ = 50;
  double share_of_core_ = 0;
  std::vector<std::function<void(DumpedThread&)>> edits_;
};

struct Cast {
  Cast() = default;
  Cast(Actor actor) : actors{std::move(actor)} {}

  std::vector<Actor> actors;
};

Cast operator+(Cast first, const Cast& second);
// Copies named "web-1", "web-2", ...
Cast many(int count, const Actor& actor);

class StagedJvm {
 public:
  StagedJvm() = default;
  // With one `jstack -l` at second 0.
  explicit StagedJvm(const Cast& cast);

  StagedJvm then(double second, const Cast& cast) const;
  // The same threads as in the last dump.
  StagedJvm again(double second) const;
  // Changes every dump so far.
  StagedJvm with_dumps(const std::function<void(ThreadDump&)>& edit) const;
  // As on JDK 8.
  StagedJvm without_cpu_times() const;

  // A whole heap, just after the last dump and of the same threads. `objects` has an entry for each, ended by `;`:
  //   cart shop.Cart<shop.Base size=2 owner=null first=item title='Books odd=?;
  //   items java.lang.Object[] item other;
  //   static shop.Registry ALL=items;
  // A further entry for a label adds to it, and may leave out the class.
  StagedJvm heap(std::string objects = "") const;
  StagedJvm heap_at(double second, const Cast& cast, std::string objects = "") const;
  // Changes the last heap.
  StagedJvm with_heap(std::function<void(FactHeap&)> edit) const;

  Evidence evidence() const;

 private:
  friend class CaptureMaker;

  template <typename Capture>
  struct Moment {
    double second = 0;
    Cast cast;
    std::string objects;
    std::vector<std::function<void(Capture&)>> edits;
  };

  std::vector<Moment<ThreadDump>> dumps_;
  std::vector<Moment<FactHeap>> heaps_;
};

// The same threads in three dumps over 40 s.
StagedJvm thrice(const Cast& cast);

// For `with_heap` and `with_dumps`.
void damage_heap(FactHeap& heap);
void drop_locals(FactHeap& heap);
void forget_referrers(FactHeap& heap);
void list_some_threads(FactHeap& heap);
void cut_dump(ThreadDump& dump);
void select_threads(ThreadDump& dump);

// The objects of a commons-pool2 pool labelled "pool", in which `kBorrows` waits, and which has lent these objects.
std::string pool_lending(const std::vector<std::string>& loans, int capacity);
// Those of a ThreadPoolExecutor labelled "executor", of a fixed size.
std::string executor_of(const std::vector<std::string>& workers, const std::vector<std::string>& queued_tasks);

}  // namespace dumpsleuth::testing
