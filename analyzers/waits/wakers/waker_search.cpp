#include "analyzers/waits/wakers/waker_search.h"

#include <unordered_set>

#include "analyzers/grouping.h"
#include "analyzers/java/values.h"
#include "analyzers/scene/application.h"
#include "analyzers/scene/vocabulary.h"
#include "analyzers/waits/wakers/queued_tasks.h"
#include "analyzers/waits/wakers/referrer_table.h"
#include "analyzers/waits/wakers/trail.h"

namespace dumpsleuth {
namespace {

// docs/limits.md states these. A search that reaches one only finds less.
constexpr int kNearPasses = 6;
constexpr int kFarPasses = 28;
constexpr std::size_t kLeastReferences = 20'000;
constexpr std::size_t kReferencesPerWaiter = 50;
constexpr std::size_t kObjectsInAll = 2'000'000;
constexpr std::size_t kLeastObjects = 100;
constexpr std::size_t kMostObjects = 3'000;

// After the first find, so that those who are about as near are found too.
constexpr int kFurtherSteps = 2;
constexpr int kTimerDistance = 5;

// What all searches of one heap share.
struct Ground {
  explicit Ground(const Investigation& investigation)
      : scene(investigation.scene),
        executors(investigation.executors),
        touches(scene),
        queued(scene, executors),
        awaited_by(scene.threads.size()) {
    for (const Reference& reference : scene.sieve->static_references()) static_values.insert(reference.to);
    const auto hides_locals = [](const Thread& thread) { return thread.is_virtual && thread.roots == nullptr; };
    shows_all_locals =
        scene.heap_is_whole() && scene.heap_has_locals && std::ranges::none_of(scene.threads, hides_locals);
  }

  const Scene& scene;
  std::span<const Executor> executors;
  Touches touches;
  QueuedTasks queued;
  std::unordered_set<ObjectId> static_values;
  std::vector<ObjectId> awaited_by;  // By thread; 0 unless that is known exactly.
  std::unordered_map<ObjectId, std::vector<ObjectId>> chain_ends;
  bool shows_all_locals = false;
};

bool is_timer(const JavaObject& object) {
  const std::string_view name = object.class_name();
  return name.ends_with("ScheduledFutureTask") || name.ends_with("ScheduledForkJoinTask") ||
         name.ends_with("WheelTimeout") || object.is_a("java.util.TimerTask");
}

// The queue points at its last node, or at the one before, so that is a short way to it from the middle of a chain.
const std::vector<ObjectId>& ends_of_chain(Ground& ground, ObjectId node) {
  if (const auto known = ground.chain_ends.find(node); known != ground.chain_ends.end()) return known->second;
  std::vector<ObjectId> chain;
  std::unordered_set<ObjectId> seen;
  JavaObject link = ground.scene.object(node);
  for (; link && seen.insert(link.id()).second && !ground.chain_ends.contains(link.id()); link = link["next"]) {
    chain.push_back(link.id());
  }
  const auto known = ground.chain_ends.find(link.id());
  const std::vector<ObjectId> ends =
      known != ground.chain_ends.end()
          ? known->second
          : std::vector(chain.end() - std::min<std::ptrdiff_t>(std::ssize(chain), 2), chain.end());
  for (const ObjectId id : chain) ground.chain_ends.emplace(id, ends);
  return ground.chain_ends.at(node);
}

std::optional<std::string> peer_of(const JavaObject& object) {
  const JavaObject address =
      object.first_of({"remoteAddress", "remote", "requestedRemoteAddress", "ch.remoteAddress", "channel.remoteAddress",
                       "chan.remoteAddress", "sc.remoteAddress", "socketChannel.remoteAddress"});
  if (address.is_a("InetSocketAddress")) return host_and_port(address);
  const JavaObject socket = object.first_of({"socket", "sock"}).first_of({"impl.delegate", "impl"});
  return socket.is_a("java.net.SocketImpl") ? host_and_port(socket) : std::nullopt;
}

// A wait in there is for a connection to come free, and the peer has not been asked anything.
bool queues_for_a_loan(const Reference& link) { return has_word(link.field, {"acquire", "borrowers", "leasing"}); }

class WakerSearch {
 public:
  WakerSearch(Ground& ground, const Awaited& awaited, std::size_t most_objects)
      : ground_(ground), waiter_(awaited.waiter), most_objects_(most_objects), is_whole_(awaited.is_exact) {
    if (!awaited.objects.empty()) wakers_.object = awaited.objects.front();
    for (const ObjectId id : awaited.objects) visit({.object = id});
  }

  void add_wanted(std::vector<ObjectId>& wanted) const {
    for (const int index : frontier_) wanted.push_back(trails_[index].object);
  }

  void advance(const ReferrerTable& table) {
    for (const int index : std::exchange(frontier_, {})) {
      const ReferrerTable::Entry& entry = table.at(trails_[index].object);
      if (!entry.is_complete) is_whole_ = false;
      if (!entry.is_complete && !entry.is_hub && trails_[index].previous < 0) wakers_.is_unrecorded = true;
      for (const Reference& reference : entry.references) follow(index, reference);
    }
  }

  Wakers finish() {
    const Scene& scene = ground_.scene;
    std::vector<Find> finds = best_finds();
    for (const Find& find : finds) {
      const bool produces = find.involvement != Involvement::Server;
      if (find.executor) wakers_.executors.push_back(*find.executor);
      if (!find.executor) (produces ? wakers_.producers : wakers_.servers).push_back(find.thread);
    }
    sort_unique(wakers_.executors);
    sort_unique(wakers_.producers);
    sort_unique(wakers_.servers);
    for (int index = finds.empty() ? -1 : finds.front().trail; index >= 0 && trails_[index].previous >= 0;
         index = trails_[index].previous) {
      wakers_.way.push_back(trails_[index].via);
    }
    const auto rests_on_socket = [](const Thread& thread) { return thread.is_idle() && does_input(thread); };
    if (finds.empty() || scene.any(wakers_.servers, rests_on_socket)) find_peer();
    wakers_.is_on_socket = scene.any(wakers_.servers, rests_on_socket) && wakers_.peer &&
                           std::ranges::none_of(wakers_.way, queues_for_a_loan);
    wakers_.is_exhausted =
        is_whole_ && frontier_.empty() && finds_.empty() && !trails_.empty() && ground_.shows_all_locals;
    return std::move(wakers_);
  }

 private:
  struct Find {
    Involvement involvement = Involvement::None;
    int trail = 0;
    ThreadIndex thread = 0;
    int frame = -1;  // That has the object.
    std::optional<std::uint32_t> executor;
  };

  void follow(int from, const Reference& reference) {
    if (is_weak(reference) || seen_.contains(reference.from)) return;
    const bool is_far = nearest_ && trails_[from].distance >= *nearest_ + kFurtherSteps;
    if (reference.is_static || is_far || trails_.size() >= most_objects_) {
      is_whole_ = false;
      return;
    }
    Trail next =
        ground_.touches.extend(trails_[from], reference, waiter_, ground_.static_values.contains(reference.from));
    next.previous = from;
    visit(next);
    const JavaObject node = ground_.scene.object(reference.from);
    if (!next.in_queue || reference.field == "next" || !has_field(node.type(), "next")) return;
    for (const ObjectId end : ends_of_chain(ground_, reference.from)) {
      next.object = end;
      visit(next);
    }
  }

  void visit(const Trail& trail) {
    if (!seen_.insert(trail.object).second) return;
    const int index = static_cast<int>(trails_.size());
    trails_.push_back(trail);
    const JavaObject object = ground_.scene.object(trail.object);
    if (const std::optional<ThreadIndex> thread = ground_.scene.thread_of(object)) {
      note({ground_.touches.involvement_of_thread(trail, *thread, waiter_), index, *thread});
      return;
    }
    for (const Touch& touch : ground_.touches.of(trail.object, waiter_)) {
      note({ground_.touches.involvement(trail, touch, waiter_), index, touch.thread, touch.frame});
    }
    if (trail.distance > 0 && is_timer(object) && note_timer(trail, object)) return;
    const std::optional<std::size_t> executor = ground_.queued.executor_of(trail.object);
    if (executor && !ground_.executors[*executor].is_scheduler) {
      // A queued request reaches much through a shared service, and produces none of it.
      note({trail.is_private() ? Involvement::Producer : Involvement::Bystander, index, 0, -1, executor});
      if (trail.distance > 0) return;
    }
    const bool is_closed = object.is_a("java.lang.ClassLoader") || object.is_a("java.lang.Thread");
    if (is_closed) is_whole_ = false;
    if (!is_closed) frontier_.push_back(index);
  }

  // Returns whether the task is only that. One that is due and cannot run waits for its scheduler like any other.
  bool note_timer(const Trail& trail, const JavaObject& task) {
    const bool repeats = task.first_of({"period", "periodNanos", "nextDelay"}).integer().value_or(0) != 0;
    const std::optional<std::size_t> executor = ground_.queued.executor_of(trail.object);
    const auto is_held_up = [](const Thread& thread) { return !thread.is_idle() && !thread.gets_on(); };
    if (executor && trail.is_private() && !repeats &&
        ground_.scene.all(ground_.executors[*executor].workers, is_held_up)) {
      note({Involvement::Producer, static_cast<int>(trails_.size()) - 1, 0, -1, executor});
    } else if (trail.is_private() && !repeats && !trail.in_container && trail.distance <= kTimerDistance) {
      wakers_.has_timer = true;
    } else {
      wakers_.may_have_timer = true;
      is_whole_ = false;
    }
    return true;
  }

  void note(const Find& find) {
    if (find.involvement == Involvement::None) return;
    // Each who joins a future parks on an object of its own.
    if (!find.executor && find.thread != waiter_ && ground_.awaited_by[find.thread] == wakers_.object) return;
    if (find.involvement != Involvement::Bystander || finds_.empty()) finds_.push_back(find);
    if (find.involvement >= Involvement::Server && !nearest_) nearest_ = trails_[find.trail].distance;
  }

  std::vector<Find> finds_that(Involvement involvement, int slack) const {
    std::vector<Find> chosen;
    for (const Find& find : finds_) {
      const bool is_near =
          chosen.empty() || trails_[find.trail].distance <= trails_[chosen.front().trail].distance + slack;
      if (find.involvement == involvement && is_near) chosen.push_back(find);
    }
    return chosen;
  }

  std::vector<Find> best_servers() const {
    // Once its job is in a queue, the wait is for whoever works that off, and no longer for any input.
    std::vector<Find> finds = filtered(finds_that(Involvement::Server, 1), [&](const Find& find) {
      return trails_[find.trail].in_queue && trails_[find.trail].past_container == 1;
    });
    const auto is_own = [&](const Find& find) { return find.thread == waiter_; };
    if (std::ranges::none_of(finds, is_own)) finds = finds_that(Involvement::Server, 0);
    // Of those that ask at one place, whoever has the object only in a lambda just calls it, if another runs it.
    const std::vector<Find> in_methods = filtered(finds, [&](const Find& find) {
      const Thread& thread = ground_.scene.threads[find.thread];
      return find.frame >= 0 && !is_lambda(thread.stack[find.frame]) &&
             thread.place == ground_.scene.threads[waiter_].place;
    });
    if (!in_methods.empty() && std::ranges::any_of(finds, is_own)) finds = in_methods;
    // The object's own thread serves it. Others only call it.
    const std::vector<Find> at_foot = filtered(finds, [&](const Find& find) {
      const Stack stack = ground_.scene.threads[find.thread].stack;
      return find.frame >= 0 && &stack[find.frame] == foot_of(stack);
    });
    return std::ranges::any_of(at_foot, is_own) ? at_foot : finds;
  }

  std::vector<Find> best_finds() const {
    std::vector<Find> finds = finds_that(Involvement::Producer, kFurtherSteps);
    if (finds.empty()) finds = best_servers();
    if (!finds.empty()) return finds;
    // That a thread which shares it is at work says nothing of this wait; that all who share it are held up does.
    finds = finds_that(Involvement::Sharer, 1);
    const auto gets_on = [&](const Find& find) { return ground_.scene.threads[find.thread].gets_on(); };
    return std::ranges::any_of(finds, gets_on) ? std::vector<Find>() : finds;
  }

  void find_peer() {
    for (const Trail& trail : trails_) {
      if (!peer_of({*ground_.scene.sieve, trail.object})) continue;
      wakers_.peer = peer_of(ground_.scene.object(trail.object));
      return;
    }
  }

  Ground& ground_;
  ThreadIndex waiter_;
  std::size_t most_objects_;
  bool is_whole_;
  std::vector<Trail> trails_;  // Nearest first.
  std::unordered_set<ObjectId> seen_;
  std::vector<int> frontier_;
  std::vector<Find> finds_;  // Of bystanders, only that there are some.
  std::optional<int> nearest_;
  Wakers wakers_;
};

}  // namespace

std::vector<Wakers> search_wakers(const Investigation& investigation, std::span<const Awaited> awaited,
                                  SearchDepth depth, const std::vector<bool>& is_left_out) {
  if (awaited.empty()) return {};
  Ground ground(investigation);
  for (const Awaited& one : awaited) {
    if (one.is_exact && !one.objects.empty()) ground.awaited_by[one.waiter] = one.objects.front();
  }
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < awaited.size(); ++place) {
    if (is_left_out.empty() || !is_left_out[place]) places.push_back(place);
  }
  const std::size_t most_objects = std::clamp(kObjectsInAll / awaited.size(), kLeastObjects, kMostObjects);
  std::vector<WakerSearch> searches;
  searches.reserve(places.size());
  for (const std::size_t place : places) searches.emplace_back(ground, awaited[place], most_objects);

  ReferrerTable table(ground.scene, kLeastReferences + kReferencesPerWaiter * awaited.size());
  for (int pass = 0; pass < (depth == SearchDepth::Near ? kNearPasses : kFarPasses); ++pass) {
    std::vector<ObjectId> wanted;
    for (const WakerSearch& search : searches) search.add_wanted(wanted);
    if (wanted.empty() || !table.fetch(std::move(wanted))) break;
    for (WakerSearch& search : searches) search.advance(table);
  }
  std::vector<Wakers> found(awaited.size());
  for (std::size_t index = 0; index < places.size(); ++index) found[places[index]] = searches[index].finish();
  return found;
}

}  // namespace dumpsleuth
