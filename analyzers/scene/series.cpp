#include "analyzers/scene/series.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "analyzers/scene/application.h"
#include "analyzers/scene/burning.h"
#include "analyzers/scene/change.h"
#include "analyzers/scene/polling.h"
#include "analyzers/scene/thread_finder.h"

namespace dumpsleuth {
namespace {

// Of a long log, the dumps around the scene's own say all that there is to say.
constexpr std::ptrdiff_t kMostLooksEachWay = 60;

// A loop around a read that returns at once, as at the end of a stream, is mostly caught in that read.
// Only its CPU time tells whether a library's native code waits or computes.
bool runs(const StackReading& reading, const History& history) {
  constexpr double kBusyShare = 0.1;
  const bool may_compute =
      reading.activity == Activity::Network || reading.activity == Activity::Pipe || reading.is_in_native_library();
  return reading.activity == Activity::Running ||
         (may_compute && reading.loop == Loop::None && reading.is_in_task() && history.cpu_share >= kBusyShare);
}

// A call as the application makes it.
using CallKey = std::tuple<Activity, std::string_view, std::string_view, int>;

class SeriesComparison {
 public:
  SeriesComparison(std::span<const ThreadDump* const> series, StackReader& reader, Scene& scene)
      : scene_(scene), reader_(reader), sightings_(scene.threads.size()) {
    const auto own = std::ranges::find(series, scene.dump);
    dumps_ = {own - std::min(own - series.begin(), kMostLooksEachWay),
              own + std::min(series.end() - own, kMostLooksEachWay)};
    scene.first_dump = dumps_.front();
    backdrop_.cpu_is_coarse = has_coarse_cpu(*scene.dump);
  }

  void compare() {
    collect_sightings();
    for (ThreadIndex index = 0; index < scene_.threads.size(); ++index) note_backdrop(index);
    for (ThreadIndex index = 0; index < scene_.threads.size(); ++index) follow(index);
    tell_polling_from_calls(scene_);
    find_passing_calls();
  }

 private:
  void collect_sightings() {
    ThreadFinder finder(scene_.threads.size());
    for (std::size_t index = 0; index < scene_.threads.size(); ++index) {
      const DumpedThread* dumped = scene_.threads[index].dumped;
      if (dumped != nullptr) finder.add({dumped->id, dumped->vm_address, dumped->name}, index);
    }
    bool has_passed_own = false;
    for (const ThreadDump* dump : dumps_) {
      has_passed_own = has_passed_own || dump == scene_.dump;
      for (const auto* list : {&dump->threads, &dump->mounted}) {
        for (const DumpedThread& there : *list) {
          const std::optional<std::size_t> index = finder.find({there.id, there.vm_address, there.name});
          if (!index && !has_passed_own && scene_.dump_is_whole()) count_as_left({dump, &there});
          if (!index) continue;
          std::vector<Sighting>& seen = sightings_[*index];
          const Thread& thread = scene_.threads[*index];
          const Sighting sighting{dump, dump == thread.dump ? thread.dumped : &there};
          // The same file given twice is no second look.
          const bool repeats = !seen.empty() && (seen.back().dump == dump || is_repeat(seen.back(), sighting));
          if (!repeats) seen.push_back(sighting);
          if (repeats && dump == thread.dump) seen.back() = sighting;
        }
      }
    }
  }

  static bool is_repeat(const Sighting& a, const Sighting& b) { return seconds_between(a, b) == 0.0; }

  void note_backdrop(ThreadIndex index) {
    const std::vector<Sighting>& seen = sightings_[index];
    if (seen.empty()) return;
    scene_.looks = std::max(scene_.looks, seen.size());
    scene_.seconds = std::max(scene_.seconds, seconds_between(seen.front(), seen.back()).value_or(0));
    const Thread& thread = scene_.threads[index];
    if (seen.size() == 1 && thread.reading.is_at_work() && !thread.is_virtual && dumps_.front() != scene_.dump &&
        !dumps_.front()->is_selection)
      backdrop_.has_new_workers = true;
    if (!thread.is_idle() || thread.reading.awaits_result()) return;
    for (std::size_t look = 1; look < seen.size(); ++look) {
      const std::optional<LockWait>& before = seen[look - 1].thread->wait;
      const std::optional<LockWait>& after = seen[look].thread->wait;
      if (before && after && seen[look - 1].dump->dialect == seen[look].dump->dialect && before->lock.id != 0 &&
          after->lock.id != 0 && before->lock.id != after->lock.id &&
          before->lock.class_name == after->lock.class_name) {
        backdrop_.objects_moved = true;
      }
    }
  }

  StackReading reading_of(const DumpedThread& thread) {
    return reader_.read(thread.stack, thread.state, thread.name, thread.daemon, thread.wait ? &*thread.wait : nullptr);
  }

  CallKey call_of(Stack stack, const StackReading& reading) {
    const Frame place = places_.get(stack, [&](Stack) {
      const auto own = std::ranges::find_if(stack, ApplicationFrames(scene_, stack));
      return own != stack.end() ? *own : innermost_shown_frame(stack).value_or(Frame{});
    });
    return {reading.activity, place.class_name, place.method, place.line};
  }

  void count_as_left(const Sighting& sighting) {
    const StackReading reading = reading_of(*sighting.thread);
    if (!reading.is_idle()) ++left_[call_of(sighting.thread->stack, reading)][sighting.dump];
  }

  void follow(ThreadIndex index) {
    Thread& thread = scene_.threads[index];
    const std::span<const Sighting> seen = sightings_[index];
    if (seen.empty()) return;
    History& history = thread.history;
    const auto lists_it = [&](const ThreadDump* dump) { return !dump->is_selection && !thread.is_virtual; };
    history.is_new = seen.front().dump != dumps_.front() && lists_it(dumps_.front());
    for (std::size_t look = 1; look < seen.size(); ++look) {
      const Sighting& before = seen[look - 1];
      const bool has_left = !is_at_same_place(*before.thread, *seen[look].thread);
      const DumpedThread& after = *seen[look].thread;
      const bool has_run = after.cpu_ms.value_or(0) > before.thread->cpu_ms.value_or(INFINITY) ||
                           after.waited_count.value_or(0) > before.thread->waited_count.value_or(INT64_MAX);
      history.is_active = history.is_active || has_left || has_run;
      if (has_left) count_as_left(before);
      history.was_busy = history.was_busy || (has_left && !reading_of(*before.thread).is_idle());
    }
    const std::optional<double> seconds = seconds_between(seen.front(), seen.back());
    if (seen.front().thread->cpu_ms && seen.back().thread->cpu_ms && seconds > 0.0) {
      history.cpu_share = (*seen.back().thread->cpu_ms - *seen.front().thread->cpu_ms) / 1000 / *seconds;
    }
    const auto is_here = [&](const Sighting& one) { return is_at_same_place(*one.thread, *seen.back().thread); };
    if (seen.size() >= 3 && !thread.moved && std::ranges::all_of(seen, is_here)) history.seconds_here = seconds;
    if (thread.moved) history.motion = Motion::Arrived;
    const std::size_t own = std::ranges::find(seen, thread.dump, &Sighting::dump) - seen.begin();
    if (seen.size() < 2 || own == seen.size()) return;
    const bool has_run = runs(thread.reading, history) && follow_running(seen, thread);
    if (!has_run && !thread.moved) follow_waiting(seen, own, thread);
    const bool lacks_counter = history.motion == Motion::Stays && !history.cpu_share && !backdrop_.objects_moved;
    if (lacks_counter && waits_on_new_monitors(seen)) history = {.motion = Motion::Recurs};
  }

  void follow_waiting(std::span<const Sighting> seen, std::size_t own, Thread& thread) const {
    const auto change_at = [&](std::size_t look) {
      if (!is_at_same_place(*seen[own].thread, *seen[look].thread)) return Motion::Arrived;
      // A dump of another form may lack the counters that the scene's own shares with one further off.
      return compare_calls(seen[look], seen[own], thread.reading, backdrop_);
    };
    History& history = thread.history;
    std::size_t first = own;
    std::size_t last = own;
    bool is_confirmed = false;
    for (; last + 1 < seen.size(); ++last) {
      const Motion change = change_at(last + 1);
      if (change < Motion::Stays) {
        history.motion = change == Motion::Recurs ? Motion::Recurs : Motion::Moves;
        return;
      }
      is_confirmed = is_confirmed || change == Motion::Still;
    }
    for (; first > 0; --first) {
      history.motion = change_at(first - 1);
      if (history.motion < Motion::Stays) break;
      is_confirmed = is_confirmed || history.motion == Motion::Still;
    }
    if (first == last) return;
    history.motion = is_confirmed ? Motion::Still : Motion::Stays;
    history.seen_twice = true;
    for (std::size_t look = first; look <= last; ++look) {
      history.seconds = std::max({history.seconds, seconds_between(seen[look], seen[own]).value_or(0),
                                  seconds_between(seen[first], seen[look]).value_or(0)});
    }
  }

  // Returns whether the thread has been running, and not only shown as runnable.
  bool follow_running(std::span<const Sighting> seen, Thread& thread) {
    const auto is_running = [&](const Sighting& sighting) {
      return runs(reading_of(*sighting.thread), thread.history);
    };
    const std::span<const Sighting> running(std::find_if_not(seen.rbegin(), seen.rend(), is_running).base(),
                                            seen.end());
    History& history = thread.history;
    history.motion = Motion::Arrived;
    if (running.size() < 2) return true;
    const DumpedThread& first = *running.front().thread;
    const DumpedThread& last = *running.back().thread;
    const std::optional<double> seconds = seconds_between(running.front(), running.back());
    if (const std::optional<double> cpu_ms = cpu_ms_between(running.front(), running.back()); cpu_ms && seconds > 0.0) {
      if (cpu_ms == 0.0 && !backdrop_.cpu_is_coarse) return false;
      history.cpu_share = *cpu_ms / 1000 / *seconds;
    }
    if (last.state == ThreadState::Unknown && !history.cpu_share) return false;
    // Some executors name a thread after its task.
    if (first.name != last.name && !thread.is_virtual) return true;
    history.loop_frame = common_frame(running);
    // The less CPU it gets, the more looks it takes to rule out chance.
    constexpr double kClearShare = 0.25;
    constexpr double kLeastShare = 0.02;
    const bool burns =
        history.cpu_share >= kClearShare || (running.size() >= 3 && history.cpu_share.value_or(1) >= kLeastShare);
    // A heap finds a loop at another instruction, and must find it in the same method.
    if (burns && history.loop_frame &&
        has_call(thread.stack, {{history.loop_frame->class_name, history.loop_frame->method}})) {
      history.motion = Motion::Burns;
      note_where_it_burns(running, thread);
      history.seconds = seconds.value_or(0);
    }
    return true;
  }

  // The innermost method that the thread was in all along, unless it went from line to line as a long job does.
  FrameRef common_frame(std::span<const Sighting> running) const {
    std::vector<std::vector<FrameRef>> paths;
    for (const Sighting& sighting : running) {
      const Stack stack = sighting.thread->stack;
      const ApplicationFrames is_application(scene_, stack);
      const bool has_application = std::ranges::any_of(stack, is_application);
      std::vector<FrameRef>& path = paths.emplace_back();
      for (const Frame& frame : stack) {
        if (has_application ? is_application(frame) : !may_be_hidden(frame)) path.emplace_back(&frame);
      }
      std::ranges::reverse(path);
    }
    FrameRef common;
    for (std::size_t depth = 0; depth < paths.back().size(); ++depth) {
      const FrameRef frame = paths.back()[depth];
      bool goes_forward = true;
      bool is_on_top = true;
      for (std::size_t look = 0; look < paths.size(); ++look) {
        if (depth >= paths[look].size() || !same_method(*paths[look][depth], *frame)) return common;
        goes_forward = goes_forward && (look == 0 || paths[look][depth]->line > paths[look - 1][depth]->line);
        is_on_top = is_on_top && depth + 1 == paths[look].size();
      }
      if (goes_forward && !is_on_top) return {};
      common = frame;
    }
    return common;
  }

  // A wait is passing when threads leave that call and none stays in it.
  void find_passing_calls() {
    struct Crowd {
      std::size_t size = 0;
      bool stays = false;
      bool moves = false;
    };
    std::map<CallKey, Crowd> crowds;
    for (const Thread& thread : scene_.threads) {
      if (thread.is_idle()) continue;
      Crowd& crowd = crowds[call_of(thread.stack, thread.reading)];
      ++crowd.size;
      crowd.stays = crowd.stays || thread.history.motion == Motion::Still;
      crowd.moves = crowd.moves || thread.history.motion == Motion::Moves;
    }
    for (Thread& thread : scene_.threads) {
      if (thread.is_idle()) continue;
      const CallKey call = call_of(thread.stack, thread.reading);
      const Crowd& crowd = crowds[call];
      std::size_t most_left = 0;
      for (const auto& [dump, count] : left_[call]) most_left = std::max(most_left, count);
      // Earlier dumps do not clear a crowd that they never had.
      constexpr std::size_t kChance = 6;
      const bool is_usual = crowd.moves || (most_left > 0 && crowd.size <= 3 * most_left + kChance);
      History& history = thread.history;
      history.is_passing = history.motion == Motion::Moves || (is_usual && !crowd.stays && !thread.reading.polls);
      if (!history.is_passing || history.motion != Motion::Stays) continue;
      // That others get through says less of one that has been there all along with the same connection.
      const bool keeps_connection =
          history.seconds_here >= kHungSeconds && thread.reading.is_outside() && !thread.dumped->held.empty();
      history = {.motion = Motion::Recurs, .is_passing = !keeps_connection};
    }
  }

  Scene& scene_;
  StackReader& reader_;
  std::span<const ThreadDump* const> dumps_;
  Backdrop backdrop_;
  std::vector<std::vector<Sighting>> sightings_;                      // By thread, in order of time.
  std::map<CallKey, std::map<const ThreadDump*, std::size_t>> left_;  // How many left each call after each dump.
  PerStack<Frame> places_;
};

}  // namespace

void compare_with_series(std::span<const ThreadDump* const> series, StackReader& reader, Scene& scene) {
  scene.looks = series.empty() ? 0 : 1;
  if (series.size() >= 2) SeriesComparison(series, reader, scene).compare();
}

}  // namespace dumpsleuth
