#include "analyzers/scene/main_thread.h"

#include <algorithm>
#include <set>

#include "analyzers/java/frames.h"
#include "analyzers/java/names.h"
#include "analyzers/scene/application.h"
#include "analyzers/scene/vocabulary.h"

namespace dumpsleuth {
namespace {

bool gets_a_value(const Frame& frame) { return has_word(frame.method, {"get", "result", "value"}); }

// It has set off a library that has far more kinds of thread than a client needs, and waits for that to finish.
bool runs_platform(const Scene& scene, const Thread& main) {
  constexpr std::size_t kKindsOfThread = 6;
  const Stack client = client_frames(main);
  const auto sets_off = [](const Frame& frame) { return is_lifecycle(frame) || frame.method == "execute"; };
  if (!main.reading.awaits_result() || client.empty() || !std::ranges::all_of(main.callers(), sets_off)) return false;
  std::set<std::string_view> kinds;
  for (const Thread& thread : scene.threads) {
    const Frame* foot = foot_of(thread.stack);
    if (foot != nullptr && party_of(foot->class_name) == party_of(client.back().class_name))
      kinds.insert(foot->class_name);
  }
  return kinds.size() >= kKindsOfThread;
}

}  // namespace

bool awaits_end_of_server(const Thread& thread) {
  const auto says_so = [](const Frame& frame) {
    return awaits_end(frame) || (frame.method == "join" && has_word(simple_name(frame.class_name), {"server"}));
  };
  return thread.reading.is_suspended() && std::ranges::any_of(thread.callers(), says_so) &&
         std::ranges::none_of(thread.callers(), stops);
}

bool may_be_server(const Scene& scene, const Thread& main) {
  const Stack client = client_frames(main);
  if (main.is_idle()) {
    return main.reading.reason == Reason::KeepsAlive && std::ranges::none_of(client, awaits_end) &&
           (main.activity() == Activity::AwaitingFuture || std::ranges::any_of(client, gets_a_value));
  }
  if (awaits_end_of_server(main) || runs_platform(scene, main)) return true;
  // A program that hangs while it starts does so deeper than this.
  constexpr std::size_t kShallowWait = 7;
  const auto is_for_life = [](const Frame& frame) { return may_be_hidden(frame) || is_lifecycle(frame); };
  const auto asks_or_stops = [](const Frame& frame) { return asks(frame) || stops(frame); };
  const Stack callers = main.callers();
  const auto entry = std::find_if(callers.rbegin(), callers.rend(), [&](const Frame& frame) {
    return party_of(frame.class_name) != party_of(callers.back().class_name);
  });
  return main.reading.awaits_result() && callers.size() <= kShallowWait && entry != callers.rend() &&
         std::all_of(callers.rbegin(), entry + 1, is_for_life) && std::ranges::none_of(callers, asks_or_stops);
}

bool runs_job_of(const Thread& main, const Thread& thread) {
  const Stack client = client_frames(main);
  return main.reading.is_main && !client.empty() && thread.in_application && thread.gets_on() &&
         !only_watches(thread) && party_of(thread.place->class_name) == party_of(main.place->class_name) &&
         party_of_foot(thread.stack) == party_of(client.back().class_name);
}

bool may_await_whole_program(const Thread& thread) {
  return thread.reading.is_main && thread.reading.is_suspended() && thread.reading.borrows_from == nullptr;
}

bool waits_for_a_close(const Thread& thread) {
  const LockWait* wait = thread.dumped_wait();
  return wait != nullptr && has_word(wait->lock.class_name, {"close", "shutdown", "termination"});
}

}  // namespace dumpsleuth
