#include "analyzers/scene/samples.h"

#include <algorithm>
#include <cmath>

#include "analyzers/scene/change.h"

namespace dumpsleuth {
namespace {

struct Sampled {
  const ProcessSample* sample;
  const SampledThread* thread;
};

std::optional<double> seconds_between(const ProcessSample& a, const ProcessSample& b) {
  if (a.uptime_seconds && b.uptime_seconds) return std::abs(*a.uptime_seconds - *b.uptime_seconds);
  if (a.seconds_of_day && b.seconds_of_day) return std::abs(*a.seconds_of_day - *b.seconds_of_day);
  return std::nullopt;
}

std::optional<double> share_of(const Sampled& first, const Sampled& last) {
  const std::optional<double> seconds = seconds_between(*first.sample, *last.sample);
  if (seconds >= 1.0 && first.thread->cpu_seconds && last.thread->cpu_seconds) {
    return std::abs(*last.thread->cpu_seconds - *first.thread->cpu_seconds) / *seconds;
  }
  return last.thread->cpu_percent ? std::optional(*last.thread->cpu_percent / 100) : std::nullopt;
}

void add_share(double share, History& history) {
  if (history.cpu_share) return;
  history.cpu_share = share;
  constexpr double kBusyShare = 0.25;
  if (history.motion == Motion::Arrived && history.loop_frame && share >= kBusyShare) history.motion = Motion::Burns;
  if (history.motion == Motion::Burns && share == 0) history.motion = Motion::Stays;
}

// Without CPU times, dumps show only the same place each time. A thread that stays in one call uses none.
void note_calls_between(const Sampled& before, const Sampled& last, Thread& thread) {
  constexpr double kTwoTicks = 0.0199;
  const bool has_run =
      before.thread->cpu_seconds && last.thread->cpu_seconds >= *before.thread->cpu_seconds + kTwoTicks;
  if (!has_run || thread.history.motion != Motion::Stays || thread.dumped->cpu_ms ||
      may_wake_by_itself(thread.reading) || thread.activity() == Activity::Running ||
      thread.activity() == Activity::EnteringMonitor) {
    return;
  }
  // Only `capture` says that its samples were taken with the dumps. `top` may have run before the hang.
  const bool is_in_step = !before.sample->dump_file.empty();
  thread.history = {.motion = is_in_step ? Motion::Moves : Motion::Recurs,
                    .is_passing = is_in_step,
                    .is_active = true,
                    .cpu_share = thread.history.cpu_share};
}

}  // namespace

void join_samples(std::span<const ProcessSample> samples, Scene& scene) {
  if (scene.dump == nullptr) return;
  scene.went_silent = !samples.empty() && samples.back().jvm_did_not_answer;
  std::unordered_map<std::int64_t, std::vector<Sampled>> by_native_id;
  for (const ProcessSample& sample : samples) {
    for (const SampledThread& thread : sample.threads) by_native_id[thread.native_id].push_back({&sample, &thread});
  }
  for (Thread& thread : scene.threads) {
    if (thread.dumped == nullptr || thread.moved || !thread.dumped->native_id) continue;
    const auto found = by_native_id.find(*thread.dumped->native_id);
    if (found == by_native_id.end()) continue;
    const std::vector<Sampled>& seen = found->second;
    if (const std::optional<double> share = share_of(seen.front(), seen.back())) add_share(*share, thread.history);
    if (seen.size() >= 2) note_calls_between(seen[seen.size() - 2], seen.back(), thread);

    const auto beside_dump = std::ranges::find_if(seen, [&](const Sampled& one) {
      return !one.sample->dump_file.empty() && thread.dump->file.ends_with(one.sample->dump_file);
    });
    const std::optional<BlockedOn>& blocked_on =
        (beside_dump != seen.end() ? *beside_dump : seen.back()).thread->blocked_on;
    if (!blocked_on || !thread.reading.is_outside()) continue;
    thread.blocked_on = &*blocked_on;
    if (!blocked_on->peer.empty() && !thread.socket.peer) thread.socket.peer = blocked_on->peer;
  }
}

}  // namespace dumpsleuth
