#include "analyzers/scene/stack_groups.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <stdexcept>
#include <tuple>
#include <unordered_map>

#include "analyzers/java/frames.h"
#include "analyzers/java/per_stack.h"
#include "analyzers/privacy/secrets.h"
#include "analyzers/scene/activity.h"
#include "analyzers/scene/lock_holders.h"

namespace dumpsleuth {
namespace {

std::unique_ptr<RE2> compile_thread_pattern(std::string_view what, const std::string& pattern, bool case_sensitive) {
  if (pattern.empty()) return nullptr;
  RE2::Options options;
  options.set_log_errors(false);
  options.set_case_sensitive(case_sensitive);
  auto compiled = std::make_unique<RE2>(pattern, options);
  if (!compiled->ok())
    throw std::invalid_argument(fmt::format("the {} pattern is not valid: {}", what, compiled->error()));
  return compiled;
}

std::vector<const DumpedThread*> threads_and_mounted(const ThreadDump& dump) {
  std::vector<const DumpedThread*> threads;
  for (const auto* list : {&dump.threads, &dump.mounted}) {
    for (const DumpedThread& thread : *list) threads.push_back(&thread);
  }
  return threads;
}

std::vector<StackGroup> group_by_stack(std::span<const DumpedThread* const> threads,
                                       std::span<const StackReading> readings, const std::vector<bool>& is_wanted) {
  std::vector<StackGroup> groups;
  std::map<std::tuple<const Frame*, ThreadState, bool, Disposition>, std::size_t> places;
  for (std::size_t index = 0; index < threads.size(); ++index) {
    if (!is_wanted[index]) continue;
    const DumpedThread* thread = threads[index];
    const Disposition disposition = readings[index].disposition();
    const auto [place, is_new] =
        places.try_emplace({thread->stack.data(), thread->state, thread->stack_is_cut, disposition}, groups.size());
    if (is_new) groups.push_back({.disposition = disposition, .reason = readings[index].reason});
    groups[place->second].threads.push_back(thread);
  }
  std::ranges::stable_sort(groups, std::greater(), [](const StackGroup& group) { return group.threads.size(); });
  return groups;
}

std::vector<ContendedLock> contended_locks(const ThreadDump& dump, const std::vector<const DumpedThread*>& threads) {
  const LockHolders holders(dump);
  std::vector<ContendedLock> locks;
  std::map<std::pair<std::uint64_t, bool>, std::size_t> places;
  for (const DumpedThread* thread : threads) {
    if (!thread->wait || thread->wait->lock.id == 0) continue;
    const LockWait& wait = *thread->wait;
    const bool is_monitor = wait.kind == WaitKind::MonitorEntry;
    if (!is_monitor && wait.kind != WaitKind::Park) continue;
    const DumpedThread* holder = holders.find(wait);
    // Threads also park on conditions and queues, which nobody holds.
    if (!is_monitor && holder == nullptr && activity_of_blocker(wait.lock.class_name) != Activity::Locking) {
      continue;
    }
    const auto [place, is_new] = places.try_emplace({wait.lock.id, is_monitor}, locks.size());
    if (is_new) locks.push_back({.lock = wait.lock, .is_monitor = is_monitor, .holder = holder});
    locks[place->second].waiters.push_back(thread);
  }
  std::ranges::stable_sort(locks, std::greater(), [](const ContendedLock& lock) { return lock.waiters.size(); });
  return locks;
}

}  // namespace

class ThreadGrouper::Filter {
 public:
  explicit Filter(const ThreadPatterns& patterns)
      : name_(compile_thread_pattern("name", patterns.name, true)),
        frame_(compile_thread_pattern("frame", patterns.frame, true)),
        state_(compile_thread_pattern("state", patterns.state, false)) {}

  bool matches(const DumpedThread& thread) {
    if (state_ && !RE2::FullMatch(std::string(to_string(thread.state)), *state_)) return false;
    if (name_ && !RE2::PartialMatch(without_personal_data(thread.name), *name_)) return false;
    return !frame_ || has_frame_.get(thread.stack, [this](Stack stack) {
      return std::ranges::any_of(stack,
                                 [this](const Frame& frame) { return RE2::PartialMatch(to_string(frame), *frame_); });
    });
  }

 private:
  std::unique_ptr<RE2> name_;
  std::unique_ptr<RE2> frame_;
  std::unique_ptr<RE2> state_;
  PerStack<bool> has_frame_;
};

ThreadGrouper::ThreadGrouper(const ThreadPatterns& patterns) : filter_(std::make_unique<Filter>(patterns)) {}

ThreadGrouper::~ThreadGrouper() = default;

GroupedDump ThreadGrouper::group(const ThreadDump& dump) {
  const auto matches = [this](const DumpedThread* thread) { return thread != nullptr && filter_->matches(*thread); };
  std::vector<const DumpedThread*> threads = threads_and_mounted(dump);
  std::vector<bool> is_wanted(threads.size());
  std::transform(threads.begin(), threads.end(), is_wanted.begin(), matches);
  std::vector<StackGroup> groups = group_by_stack(threads, reader_.read(dump), is_wanted);

  for (const DumpedThread& thread : dump.reported_only) threads.push_back(&thread);
  std::vector<ContendedLock> locks = contended_locks(dump, threads);
  std::erase_if(locks, [&](const ContendedLock& lock) {
    return !matches(lock.holder) && std::ranges::none_of(lock.waiters, matches);
  });
  return {.dump = &dump,
          .matched = static_cast<std::size_t>(std::count(is_wanted.begin(), is_wanted.end(), true)),
          .groups = std::move(groups),
          .locks = std::move(locks)};
}

}  // namespace dumpsleuth
