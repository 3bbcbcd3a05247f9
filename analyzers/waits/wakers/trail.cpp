#include "analyzers/waits/wakers/trail.h"

#include <functional>
#include <map>

#include "analyzers/catalogue/catalogue.h"
#include "analyzers/grouping.h"
#include "analyzers/java/frames.h"
#include "analyzers/java/names.h"
#include "analyzers/scene/application.h"
#include "analyzers/scene/vocabulary.h"

namespace dumpsleuth {
namespace {

constexpr int kCloseBy = 4;
// A queue's owner, or the objects just above it.
constexpr int kNearOwner = 2;

bool is_queue_class(std::string_view class_name) {
  return has_word(simple_name(class_name), {"queue", "deque", "mailbox", "linked", "ring", "mpsc", "spsc", "inbox"}) &&
         !has_word(simple_name(class_name), {"map", "synchronizer"});
}

bool is_container_class(std::string_view class_name) {
  return class_name.ends_with("[]") || is_queue_class(class_name) ||
         has_word(simple_name(class_name), {"map", "list", "set", "table", "hashtable", "vector", "array"});
}

// The latch around its Sync, the queue around its Condition, the future around its waiter.
bool wraps(std::string_view class_name, std::string_view field) {
  return class_name.starts_with("java.util.concurrent.") &&
         (has_word(field, {"sync", "full", "empty", "available", "trip", "stack", "transferer", "root"}));
}

// It has yet to get as far as the waiter has.
bool follows(const Thread& thread, const Thread& waiter, const Trail& trail) {
  const Stack own = thread.callers();
  if (own.empty() || !thread.reading.awaits_owner()) return false;
  // What completes a future may well start in the method that waits for it.
  if (waiter.activity() == Activity::AwaitingFuture) {
    return !trail.is_private() && own.size() <= waiter.stack.size() &&
           std::ranges::equal(own, waiter.stack.last(own.size()), same_method);
  }
  return has_call(waiter.stack, {{own.front().class_name, own.front().method}});
}

std::size_t index_of_place(const Thread& thread) {
  return thread.place ? std::ranges::find(thread.stack, *thread.place) - thread.stack.begin() : 0;
}

bool is_in_same_call(const Thread& a, const Thread& b) {
  return !a.callers().empty() && !b.callers().empty() && a.callers().front() == b.callers().front();
}

bool is_below_callback(const Thread& thread, int frame) {
  return frame > static_cast<int>(index_of_place(thread)) && thread.place &&
         party_of(thread.stack[frame].class_name) != party_of(thread.place->class_name);
}

// A frame that outlives the thread's current task.
bool is_old_frame(const Thread& thread, int frame) {
  constexpr std::ptrdiff_t kFootFrames = 4;
  if (is_below_callback(thread, frame)) return true;
  return thread.reading.reason != Reason::InRequest &&
         std::ranges::count_if(thread.stack.subspan(frame + 1), std::not_fn(may_be_hidden)) < kFootFrames;
}

// The library that has called the application has the full queue itself in hand, so the call is for an item from it.
bool consumes(const Thread& thread, const Touch& touch, const Thread& waiter, const Trail& trail) {
  return waiter.activity() == Activity::Putting && thread.activity() == Activity::Putting && trail.distance == 0 &&
         thread.in_application && is_below_callback(thread, touch.frame) && !may_be_hidden(thread.stack[touch.frame]);
}

// What a library waits on inside itself is ended by its own code, and not by whoever has the client in a local.
bool is_outsider(const Thread& thread, const Thread& waiter, const Trail& trail) {
  const Stack client = client_frames(waiter);
  const auto only_waits = [](const Frame& frame) { return awaits_result(frame) || frame.method == "await"; };
  if (client.empty() || !waiter.in_application) return false;
  // A library's bare future may be the application's own, unless the library keeps it.
  if (std::ranges::any_of(client, only_waits) && !trail.in_library) return false;
  return thread.reading.awaits_result() && client_frames(thread).empty();
}

Touch touch_by(const Scene& scene, ThreadIndex thread, const Local& local) {
  return {thread, local.frame < std::ssize(scene.threads[thread].stack) ? local.frame : -1};
}

// Otherwise each of 10,000 waiters would weigh all the others, which have the same service in a local.
void thin_out(const Scene& scene, std::vector<Touch>& touches) {
  constexpr std::size_t kMostAlike = 64;  // docs/limits.md states it.
  if (touches.size() <= kMostAlike) return;
  std::map<std::tuple<const Frame*, int, Disposition>, std::size_t> counts;
  touches = filtered(touches, [&](const Touch& touch) {
    const Thread& thread = scene.threads[touch.thread];
    return ++counts[{thread.stack.data(), touch.frame, thread.disposition}] <= kMostAlike;
  });
}

}  // namespace

bool does_input(const Thread& thread) {
  return thread.reading.loop == Loop::Events || thread.activity() == Activity::Selecting ||
         thread.reading.reason == Reason::ReadsMessages;
}

Touches::Touches(const Scene& scene) : scene_(scene) {
  std::size_t count = 0;
  for (const Thread& thread : scene.threads) count += thread.roots != nullptr ? thread.roots->locals.size() : 0;
  links_.reserve(count);
  last_links_ = IdMap<std::uint32_t>(count / 4);
  for (ThreadIndex index = 0; index < scene.threads.size(); ++index) {
    const Thread& thread = scene.threads[index];
    if (thread.roots == nullptr) continue;
    for (const Local& local : thread.roots->locals) last_links_.prefetch(local.object);
    for (const Local& local : thread.roots->locals) {
      links_.push_back({touch_by(scene, index, local), last_links_.exchange(local.object, links_.size() + 1)});
    }
  }
}

const std::vector<Touch>& Touches::all_of(ObjectId object) const {
  const auto [entry, is_new] = touches_.try_emplace(object);
  std::vector<Touch>& touches = entry->second;
  if (!is_new) return touches;
  for (std::uint32_t link = last_links_.value_or(object, 0); link != 0; link = links_[link - 1].previous) {
    touches.push_back(links_[link - 1].touch);
  }
  std::ranges::reverse(touches);
  thin_out(scene_, touches);
  return touches;
}

std::vector<Touch> Touches::of(ObjectId object, ThreadIndex waiter) const {
  if (!last_links_.contains(object)) return {};
  std::vector<Touch> touches = filtered(all_of(object), [&](const Touch& touch) { return touch.thread != waiter; });
  if (scene_.threads[waiter].roots == nullptr) return touches;
  for (const Local& local : scene_.threads[waiter].roots->locals) {
    if (local.object == object) touches.push_back(touch_by(scene_, waiter, local));
  }
  return touches;
}

Trail Touches::extend(const Trail& trail, const Reference& via, ThreadIndex waiter, bool is_static_value) const {
  const std::string_view class_name = scene_.object(via.from).class_name();
  Trail next = trail;
  next.object = via.from;
  next.via = via;
  if (trail.distance == 0 && wraps(class_name, via.field)) return next;
  ++next.distance;
  const bool is_container = is_container_class(class_name);
  next.has_payload = trail.has_payload || (!is_container && !trail.in_container);
  if (trail.in_container && !is_container) ++next.past_container;
  if (is_queue_class(class_name)) next.past_container = 0;
  const Stack client = client_frames(scene_.threads[waiter]);
  next.in_library = trail.in_library || (next.distance == 1 && !client.empty() && !awaits_result({class_name, ""}) &&
                                         party_of(class_name) == party_of(client.front().class_name));
  next.in_container = trail.in_container || is_container;
  next.in_queue = trail.in_queue || is_queue_class(class_name);
  if (!trail.is_private()) {
    ++next.past_shared;
    return next;
  }
  // A collection is as shared as its owner is.
  if (is_container && !is_static_value && is_jdk_class(class_name)) return next;
  std::vector<ThreadIndex> threads;  // A thread's locals are listed together.
  for (const Touch& touch : of(via.from, waiter)) {
    if (threads.empty() || threads.back() != touch.thread) threads.push_back(touch.thread);
  }
  constexpr std::size_t kManyThreads = 3;
  if (is_static_value || threads.size() >= kManyThreads ||
      (next.in_container && std::ranges::count(threads, waiter) > 0)) {
    next.past_shared = 0;
    next.shared_party = party_of(class_name);
  }
  return next;
}

bool Touches::is_this(const Trail& trail, const Touch& touch) const {
  if (touch.frame < 0) return false;
  const std::string_view class_name = scene_.threads[touch.thread].stack[touch.frame].class_name;
  // A lambda that has captured a queue may work it off. One that has captured a service only calls that.
  if (class_name.find("$$Lambda") != std::string_view::npos && trail.past_container > 1) return false;
  return !class_name.starts_with("java.util.") &&
         ancestor_named(scene_.heap->class_of(trail.object), class_name) != nullptr;
}

// A pool's worker whose task is an I/O loop takes nothing more from the pool's queue.
bool Touches::is_lent_for_good(const Thread& thread, const Touch& touch) const {
  const auto starts_task = [&](const Frame& frame) {
    return scene_.catalogue->meanings_of(frame).has(Meaning::RunsTask);
  };
  return (thread.activity() == Activity::Selecting || thread.activity() == Activity::Accepting) &&
         std::ranges::any_of(thread.stack.first(touch.frame + 1), starts_task);
}

// A waiter serves its own wait when that is in the keeping of the loop from which the waiting code was called.
Involvement Touches::of_waiter(const Trail& trail, const Touch& touch) const {
  const Thread& thread = scene_.threads[touch.thread];
  if (!trail.in_container || !thread.place || touch.frame <= static_cast<int>(index_of_place(thread)) ||
      !is_this(trail, touch)) {
    return Involvement::None;
  }
  const std::string_view party = party_of(thread.stack[touch.frame].class_name);
  const bool is_callback = party != party_of(thread.place->class_name);
  const bool is_own_library = trail.past_shared <= kNearOwner + 1 && trail.shared_party == party;
  const bool is_near = (trail.past_shared <= 0 || is_own_library) && trail.past_container <= kNearOwner + 1;
  const bool is_loop = thread.reading.loop == Loop::Events && is_callback;
  return (is_near || is_loop) && (is_callback || (trail.in_queue && trail.has_payload)) ? Involvement::Server
                                                                                        : Involvement::None;
}

Involvement Touches::involvement(const Trail& trail, const Touch& touch, ThreadIndex waiter) const {
  const Thread& thread = scene_.threads[touch.thread];
  const Thread& waiting = scene_.threads[waiter];
  if (consumes(thread, touch, waiting, trail)) return Involvement::Server;
  if (touch.thread == waiter) return of_waiter(trail, touch);
  const bool waits_for_same = thread.blocker && thread.blocker.id() == waiting.blocker.id();
  const bool has_it_on_top = trail.distance == 0 && touch.frame >= 0 &&
                             touch.frame < static_cast<int>(thread.reading.caller) &&
                             thread.activity() == waiting.activity();
  // Producers that poll for room have no object in common to wait on.
  const bool puts_too = thread.activity() == Activity::Putting && waiting.activity() == Activity::Putting &&
                        is_in_same_call(thread, waiting) && !is_below_callback(thread, touch.frame);
  if (waits_for_same || has_it_on_top || puts_too || follows(thread, waiting, trail) ||
      is_outsider(thread, waiting, trail))
    return Involvement::None;

  const bool is_near_owner = trail.past_shared <= kNearOwner && trail.past_container <= kNearOwner + 1;
  const bool runs_it = is_this(trail, touch) && is_old_frame(thread, touch.frame);
  if (thread.is_idle()) {
    if (thread.reading.reason == Reason::KeepsAlive || (trail.in_queue && is_lent_for_good(thread, touch)))
      return Involvement::Bystander;
    const bool serves = does_input(thread) || (runs_it && trail.in_container && is_near_owner);
    return serves ? Involvement::Server : Involvement::Bystander;
  }
  if (only_watches(thread) || (thread.reading.is_main && (!trail.is_private() || trail.in_container)))
    return Involvement::Bystander;
  if (trail.in_container) {
    // Merely having a client in a local is not serving it, and nor is being another of its callers.
    const bool is_fellow = thread.place && waiting.place && *thread.place == *waiting.place &&
                           (!trail.in_queue || touch.frame <= static_cast<int>(index_of_place(thread)) ||
                            is_lambda(thread.stack[touch.frame]));
    if (runs_it && !is_fellow && (is_near_owner || thread.reading.loop == Loop::Events)) {
      return Involvement::Server;
    }
    // A lock may keep a signal for each of its waiters.
    const bool is_in_same_queue = is_fellow && thread.reading.is_suspended() && is_in_same_call(thread, waiting);
    const bool has_batch =
        trail.is_private() && trail.distance <= kCloseBy && !thread.reading.awaits_result() && !is_in_same_queue;
    return has_batch ? Involvement::Producer : Involvement::Bystander;
  }
  if (trail.distance > kCloseBy || trail.past_shared > 1)
    return runs_it && trail.is_private() ? Involvement::Server : Involvement::Bystander;
  return trail.is_private() ? Involvement::Producer : Involvement::Sharer;
}

Involvement Touches::involvement_of_thread(const Trail& trail, ThreadIndex thread, ThreadIndex waiter) const {
  const std::string_view field = trail.via.field;
  if (field == "parkBlocker") return Involvement::None;
  // These are the JDK's own. What a thread runs is in its frames, if it is still of use.
  if (has_word(field, {"locals", "local", "target", "holder", "cont", "continuation"})) {
    return thread == waiter ? Involvement::None : Involvement::Bystander;
  }
  const Thread& owner = scene_.threads[thread];
  if (thread == waiter && !trail.in_queue) return Involvement::None;
  return trail.past_shared <= kNearOwner + 1 || does_input(owner) ? Involvement::Server : Involvement::Bystander;
}

}  // namespace dumpsleuth
