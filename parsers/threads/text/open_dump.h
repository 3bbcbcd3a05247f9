#pragma once

#include <cstdint>
#include <optional>
#include <unordered_set>

#include "parsers/threads/dump_list.h"
#include "parsers/threads/stack_lines.h"
#include "parsers/threads/text/deadlock_report.h"
#include "parsers/threads/text/dialect.h"
#include "parsers/threads/text/lines.h"

namespace dumpsleuth::threads {

// The dump that a text is in the middle of. Decides where one dump ends and the next begins, and whether it is whole.
class OpenDump {
 public:
  OpenDump(DumpList& list, const Lines& lines) : list_(list), lines_(lines) {}

  const Dialect* dialect() const { return state_.dialect; }  // Null outside a dump.
  ThreadDump& dump() { return state_.dump; }
  ThreadEntry* entry() { return state_.entry ? &*state_.entry : nullptr; }  // Null outside a thread.
  DeadlockReport& report() { return state_.report; }
  DumpStorage& storage() { return list_.storage(); }
  StackBuilder& stack() { return list_.stacks(); }
  const Lines& lines() const { return lines_; }
  const Lines& first_line() const { return *state_.first_line; }
  OpenThread thread() { return {*state_.entry, state_.dump, list_, lines_.number()}; }

  // Starts a dump at its banner. Tools copy each other's banners, so the first thread may still change the dialect.
  void start(const Dialect& dialect);

  // Starts a dump at a line that is neither a banner nor a thread. Its first thread may still change the dialect.
  void begin(const Dialect& dialect);
  bool has_headers() const { return state_.has_headers; }

  // Starts a dump too, when the thread cannot belong to the open one.
  void start_thread(const Dialect& dialect, ThreadEntry entry);
  // Frames and locks that follow belong to no thread.
  void end_thread();

  void expect_threads(std::size_t count) { state_.expected_threads = count; }
  // One of the expected threads ended before the tool came to it.
  void note_ended_thread() { ++state_.ended_threads; }
  // The line says that there is a deadlock, and not of whom.
  void note_deadlock_notice() { state_.notice_line = lines_.number(); }
  // Every Java thread has been listed.
  void mark_complete() { state_.is_complete = true; }
  bool is_complete() const { return state_.is_complete; }
  // Only a deadlock report can follow.
  void mark_ended();
  bool has_ended() const { return state_.has_ended; }

  // Each line is one of these four. An unread line counts only if more of the dump follows it; a lost one always.
  void note_read_line();
  void note_blank_line() { state_.follows_blank = true; }
  void note_unread_line();
  void note_lost_line();
  // The lines since the last one that was read, without blank ones.
  std::uint32_t distance() const { return state_.distance; }
  // Whether more threads may follow, and so few lines have passed that they deserve a closer look.
  bool is_near() const;
  bool follows_blank() const { return state_.follows_blank; }
  // The text ends in the middle of a line, which matters unless other output has already followed the last thread.
  void note_half_line() { state_.has_half_line = state_.distance == 0 || !state_.entry; }

  // Hands the dump to the list.
  void close();

 private:
  struct State {
    const Dialect* dialect = nullptr;
    ThreadDump dump;
    std::optional<Lines> first_line;
    std::optional<ThreadEntry> entry;
    DeadlockReport report;
    std::unordered_set<std::size_t> identities;
    std::size_t expected_threads = 0;
    std::size_t ended_threads = 0;
    std::size_t deepest_stack = 0;
    std::uint32_t distance = 0;
    std::uint32_t notice_line = 0;
    std::uint32_t pending_unread = 0;
    std::uint32_t first_pending_line = 0;
    bool has_banner = false;
    bool follows_deadlock_notice = false;
    bool has_headers = false;
    bool is_complete = false;
    bool has_ended = false;
    bool follows_blank = false;
    bool has_half_line = false;
  };

  void count_pending_lines();
  bool merge_deadlock_list();
  void check_deadlock_notice();
  bool is_repeated(const DumpedThread& thread);
  void split_before(const DumpedThread& repeated);
  bool is_entry_finished();
  void judge_extent(bool ends_between_threads);

  DumpList& list_;
  const Lines& lines_;
  State state_;
};

}  // namespace dumpsleuth::threads
