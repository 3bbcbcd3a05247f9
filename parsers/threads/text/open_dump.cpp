#include "parsers/threads/text/open_dump.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "parsers/threads/java_text.h"
#include "parsers/threads/scan.h"
#include "parsers/threads/text/other_lines.h"
#include "parsers/threads/text/thread_order.h"

namespace dumpsleuth::threads {
namespace {

// Threads without a banner that are this many other lines apart were printed at different times.
constexpr std::uint32_t kLinesBetweenDumps = 20;

// jcmd prints the process id above the time, and Thread.dump_to_file the JDK's version below it.
void read_preamble(const std::vector<std::string_view>& lines, ThreadDump& dump) {
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (const std::string_view time = after(lines[i], "ump at "); parse_time(time)) dump.time = time;
    if (!parse_time(lines[i])) continue;
    dump.time = lines[i];
    if (i + 2 == lines.size() && is_digit(lines.back().front())) dump.jvm = first_word(lines.back());
    if (i == 0) continue;
    std::string_view above = lines[i - 1];
    const auto pid = take_integer<std::int64_t>(above);
    if (above.empty() || above == ":") dump.pid = pid;
  }
}

// People who pick some threads out of a dump shorten their stacks too.
void doubt_stack_ends(std::vector<DumpedThread>& threads) {
  for (DumpedThread& thread : threads) {
    if (thread.stack.empty()) continue;
    const std::string_view outermost = thread.stack.back().method;
    if (outermost != "run" && outermost != "main") thread.stack_is_cut = true;
  }
}

bool has_owner(const DumpedThread& thread) {
  return thread.wait && (thread.wait->owner_id || !thread.wait->owner_name.empty());
}

// A notice may be about a database, or be somebody's guess. In a real list each thread waits for another of them.
bool may_be_cycle(const std::vector<DumpedThread>& threads, bool needs_no_owners) {
  std::unordered_set<std::string_view> names;
  std::unordered_set<std::int64_t> ids;
  std::unordered_set<std::uint64_t> locks;
  for (const DumpedThread& thread : threads) {
    if (!thread.wait) return false;
    names.insert(thread.name);
    if (thread.id) ids.insert(*thread.id);
    locks.insert(thread.wait->lock.id);
  }
  return !threads.empty() && std::ranges::all_of(threads, [&](const DumpedThread& thread) {
    const LockWait& wait = *thread.wait;
    if (has_owner(thread)) return names.contains(wait.owner_name) || (wait.owner_id && ids.contains(*wait.owner_id));
    return needs_no_owners && locks.size() > 1 && wait.lock.id != 0 && wait.kind != WaitKind::ObjectWait;
  });
}

}  // namespace

void OpenDump::begin(const Dialect& dialect) {
  close();
  state_.dialect = &dialect;
  state_.dump.line = lines_.number();
  state_.first_line = lines_;
  const std::vector<std::string_view> above = lines_.preceding();
  read_preamble(above, state_.dump);
  const auto title = std::ranges::find_if_not(above.rbegin(), above.rend(), is_decoration);
  state_.follows_deadlock_notice = title != above.rend() && announces_deadlock(*title);
  if (state_.follows_deadlock_notice && !is_log_record(*title) && dialect.is_loose)
    state_.notice_line = lines_.number() - 1;
}

void OpenDump::start(const Dialect& dialect) {
  begin(dialect);
  state_.has_banner = true;
}

void OpenDump::start_thread(const Dialect& dialect, ThreadEntry entry) {
  const bool is_other_dialect = state_.has_headers && state_.dialect != &dialect;
  const bool is_far =
      !state_.has_banner && state_.distance >= (state_.follows_deadlock_notice ? 1 : kLinesBetweenDumps);
  if (state_.dialect == nullptr || state_.has_ended || is_other_dialect || is_far) begin(dialect);
  end_thread();
  state_.dialect = &dialect;
  if (!entry.is_mounted && is_repeated(entry.thread)) split_before(entry.thread);
  state_.has_headers = true;
  entry.thread.line = lines_.number();
  if (entry.thread.wait) entry.thread.wait->line = lines_.number();
  state_.entry = std::move(entry);
}

// Also remembers the thread. Names alone repeat within a dump, except that of the JVM's one Reference Handler.
bool OpenDump::is_repeated(const DumpedThread& thread) {
  if (!thread.id && thread.vm_address == 0 && thread.name != "Reference Handler") return false;
  const std::size_t number = thread.id ? static_cast<std::size_t>(*thread.id) : thread.vm_address;
  return !state_.identities.insert(std::hash<std::string_view>()(thread.name) ^ number).second;
}

void OpenDump::split_before(const DumpedThread& repeated) {
  std::vector<DumpedThread>& threads = state_.dump.threads;
  const auto start = threads.begin() + static_cast<std::ptrdiff_t>(start_of_next_dump(threads, repeated));
  std::vector<DumpedThread> moved(std::make_move_iterator(start), std::make_move_iterator(threads.end()));
  threads.erase(start, threads.end());
  begin(*state_.dialect);
  if (!moved.empty()) state_.dump.line = moved.front().line;
  state_.dump.threads = std::move(moved);
  is_repeated(repeated);
}

void OpenDump::end_thread() {
  if (!state_.entry) return;
  state_.deepest_stack = std::max(state_.deepest_stack, stack().size());
  list_.add_thread(std::move(*state_.entry), state_.dump);
  state_.entry.reset();
}

void OpenDump::mark_ended() {
  end_thread();
  state_.is_complete = true;
  state_.has_ended = true;
}

void OpenDump::note_read_line() {
  state_.follows_blank = false;
  state_.distance = 0;
  count_pending_lines();
}

void OpenDump::count_pending_lines() {
  if (state_.pending_unread == 0) return;
  if (state_.dump.unread_lines == 0) state_.dump.first_unread_line = state_.first_pending_line;
  state_.dump.unread_lines += std::exchange(state_.pending_unread, 0);
}

void OpenDump::note_unread_line() {
  ++state_.distance;
  if (state_.dialect == nullptr || state_.has_ended) return;
  if (state_.pending_unread++ == 0) state_.first_pending_line = lines_.number();
}

void OpenDump::note_lost_line() {
  if (state_.dialect == nullptr || state_.is_complete) return;
  count_pending_lines();
  count_lost_line(state_.dump, lines_.number());
  ++state_.distance;
}

bool OpenDump::is_near() const {
  // Where the end is marked, a burst of other output does not end the dump.
  constexpr std::uint32_t kLinesInABurst = 2'000;
  if (state_.dialect == nullptr || state_.has_ended) return false;
  const bool awaits_end = state_.dialect->marks_its_end && state_.has_banner && !state_.is_complete;
  return state_.distance < (awaits_end ? kLinesInABurst : kLinesBetweenDumps);
}

bool OpenDump::is_entry_finished() {
  if (!state_.entry || state_.is_complete) return true;
  if (state_.follows_blank || state_.entry->lock_list != LockList::None) return true;
  if (state_.has_half_line) return false;
  if (state_.dialect->is_loose) {  // No blank line need follow a thread, and stacks may stop at a fixed depth.
    if (stack().size() == 0) return state_.entry->thread.state != ThreadState::Blocked;
    return state_.distance > 0 || stack().size() >= state_.deepest_stack || stack().outermost().method == "run" ||
           stack().outermost().method == "main";
  }
  return stack().size() > 0 && starts_a_thread(stack().outermost());
}

void OpenDump::judge_extent(bool ends_between_threads) {
  const Dialect& dialect = *state_.dialect;
  ThreadDump& dump = state_.dump;
  if (dump.threads.empty()) dump.threads.swap(dump.reported_only);  // The deadlock report is all there is.
  if (dump.threads.empty()) return;
  if (dialect.marks_its_end) {
    dump.is_selection = !state_.has_banner && !(state_.is_complete && starts_like_a_dump(dump.threads));
  } else {
    dump.is_selection = dialect.is_selection || !has_jvm_threads(dump.threads) ||
                        (dialect.lists_its_dumper && !has_dumping_thread(dump.threads));
  }
  if (dump.is_selection) doubt_stack_ends(dump.threads);
  const bool lacks_end = dialect.marks_its_end && state_.has_banner;
  const bool stops_short = state_.has_half_line || (!ends_between_threads && !dump.is_selection);
  dump.is_cut = dump.threads.size() + state_.ended_threads < state_.expected_threads ||
                (!state_.is_complete && (lacks_end || stops_short));
}

// Tools that find a deadlock list its threads under a notice, alone or after the dump that has them too. True in the
// second case.
bool OpenDump::merge_deadlock_list() {
  std::vector<DumpedThread>& listed = state_.dump.threads;
  if (!state_.follows_deadlock_notice || !may_be_cycle(listed, state_.notice_line != 0)) return false;
  std::unordered_set<std::int64_t> ids;
  for (DumpedThread& thread : listed) {
    thread.reported_deadlocked = true;
    if (thread.id) ids.insert(*thread.id);
  }
  ThreadDump* whole = list_.latest();
  if (whole == nullptr || whole->is_selection || whole->dialect != state_.dialect->name) return false;
  const auto is_listed = [&](const DumpedThread& thread) {
    return thread.id && ids.contains(*thread.id) && has_owner(thread);
  };
  if (std::cmp_not_equal(std::ranges::count_if(whole->threads, is_listed), listed.size())) return false;
  for (DumpedThread& thread : whole->threads)
    thread.reported_deadlocked = thread.reported_deadlocked || is_listed(thread);
  return true;
}

// A notice is lost on a dump that can show no deadlock.
void OpenDump::check_deadlock_notice() {
  const auto explains = [](const DumpedThread& thread) {
    return thread.reported_deadlocked || has_owner(thread) || !thread.held.empty();
  };
  if (state_.notice_line == 0 || std::ranges::any_of(state_.dump.threads, explains)) return;
  count_lost_line(state_.dump, state_.notice_line);
}

void OpenDump::close() {
  if (state_.dialect == nullptr) return;
  const Dialect& dialect = *state_.dialect;
  const bool is_finished = is_entry_finished();
  if (!is_finished) {
    state_.entry->thread.stack_is_cut = true;
    // The lines under the innermost frame say which monitor is only awaited, and they may be incomplete.
    if (stack().size() <= 1 && !state_.entry->thread.wait) state_.entry->thread.held.clear();
  }
  end_thread();
  state_.report.apply_to(state_.dump);
  if (dialect.finish != nullptr) dialect.finish(*this);
  judge_extent(is_finished);

  ThreadDump& dump = state_.dump;
  dump.dialect = dialect.name;
  dump.lock_ids_are_addresses = dialect.lock_ids_are_addresses;
  dump.shows_monitors = dump.shows_monitors || dialect.shows_monitors;
  dump.is_snapshot = dialect.is_snapshot;
  if (dialect.is_loose) judge_unknown_form(dump);
  if (dialect.reports_deadlocks && !dump.jvm_reported_deadlocked) dump.jvm_reported_deadlocked = state_.report.size();
  list_.note_prefix(lines_.prefix_words());
  if (!merge_deadlock_list()) {
    check_deadlock_notice();
    list_.add_dump(std::move(dump));
  }
  state_ = {};
}

}  // namespace dumpsleuth::threads
