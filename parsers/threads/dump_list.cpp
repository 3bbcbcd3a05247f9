#include "parsers/threads/dump_list.h"

#include <fmt/core.h>

#include <algorithm>

#include "parsers/error.h"
#include "parsers/limits.h"
#include "parsers/threads/java_text.h"

namespace dumpsleuth::threads {

DumpList::DumpList(std::string file_name, const Bytes& text)
    : file_name_(std::move(file_name)), storage_(std::make_shared<DumpStorage>(text)), stacks_(*storage_) {}

void DumpList::add_thread(ThreadEntry entry, ThreadDump& dump) {
  if (stacks_.size() > limits::kFramesPerStack) {
    throw InputError(file_name_, fmt::format("a stack is deeper than the limit of {} frames", limits::kFramesPerStack));
  }
  if (stacks_.size() > 0) entry.thread.stack = stacks_.take();
  if (++thread_count_ > limits::kThreadsPerFile) {
    throw InputError(file_name_, fmt::format("more threads than the limit of {} in one file", limits::kThreadsPerFile));
  }
  if (const DumpedThread& thread = entry.thread; !entry.is_java && thread.stack.empty()) {
    if (!thread.name.empty())
      dump.vm_threads.push_back({thread.name, thread.native_id, thread.cpu_ms, thread.age_seconds});
    return;
  }
  std::vector<DumpedThread>& threads = entry.is_mounted ? dump.mounted : dump.threads;
  threads.push_back(settle(std::move(entry)));
}

void DumpList::add_dump(ThreadDump dump) {
  const auto is_bare = [](const DumpedThread& thread) {
    return thread.stack.empty() && thread.state == ThreadState::Unknown && !thread.wait;
  };
  if (std::ranges::all_of(dump.threads, is_bare)) return;
  if (dumps_.size() == limits::kDumpsPerFile) {
    throw InputError(file_name_, fmt::format("more dumps than the limit of {} in one file", limits::kDumpsPerFile));
  }
  // Every JVM has daemons, so a form that marks them marks some.
  dump.shows_daemons = dump.shows_daemons || std::ranges::any_of(dump.threads, &DumpedThread::daemon);
  settle_monitors(dump.threads);
  settle_monitors(dump.mounted);
  // A large vector's spare room was never touched, and a copy would double it for a moment.
  constexpr std::size_t kManyThreads = 10'000;
  if (dump.threads.size() < kManyThreads) dump.threads.shrink_to_fit();
  dump.file = file_name_;
  dump.epoch_seconds = parse_time(dump.time);
  dump.storage = storage_;
  dumps_.push_back(std::move(dump));
}

void count_lost_line(ThreadDump& dump, std::uint32_t line) {
  if (dump.unread_lines++ == 0) dump.first_unread_line = line;
  if (dump.lost_lines++ == 0) dump.first_lost_line = line;
}

}  // namespace dumpsleuth::threads
