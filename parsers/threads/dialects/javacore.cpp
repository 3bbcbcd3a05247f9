// The javacore files of OpenJ9 and IBM's JDKs. Each line starts with a tag.

#include <algorithm>

#include "parsers/threads/dialects/dialects.h"
#include "parsers/threads/dialects/javacore_locks.h"
#include "parsers/threads/frame_text.h"
#include "parsers/threads/java_text.h"
#include "parsers/threads/scan.h"
#include "parsers/threads/text/entry_lines.h"

namespace dumpsleuth::threads {
namespace {

// "at java/lang/Thread.run(Thread.java:825(Compiled Code))"
std::optional<Frame> parse_javacore_frame(std::string_view text, DumpStorage& storage) {
  std::string plain(before(text, "(Compiled Code)"));
  if (plain.size() < text.size()) plain += ')';
  const std::string_view call = before(plain, "(");
  const std::string_view location = std::string_view(plain).substr(call.size());
  const std::string dotted =
      std::string(storage.keep_dotted(call)).append(location.starts_with("(Bytecode") ? "(Unknown Source)" : location);
  return parse_frame(storage.keep(dotted), storage);
}

bool read_javacore_banner(std::string_view line, OpenDump& dump) {
  if (!skip(line, "0SECTION") || first_word(line) != "TITLE") return false;
  dump.start(kJavacore);
  return true;
}

// `3XMTHREADINFO "name" J9VMThread:0x1, omrthread_t:0x2, java/lang/Thread:0x3, state:CW, prio=5`
std::optional<ThreadEntry> read_javacore_header(std::string_view line, DumpStorage& /*storage*/) {
  if (!skip(line, "3XMTHREADINFO ")) return std::nullopt;
  line = trim(line);
  ThreadEntry entry{.thread = {.name = take_quoted(line).value_or("")}, .is_java = false};
  entry.thread.native_id = number_at(after(line, "native ID:"));
  // CW and P do not say whether the wait is timed, so the stack has to.
  const std::string_view state = before(after(line, "state:"), ",");
  if (state == "B" || state == "MW") entry.implied_state = ThreadState::Blocked;
  if (state == "R") entry.implied_state = ThreadState::Runnable;
  if (state == "Z") entry.implied_state = ThreadState::Terminated;
  return entry;
}

// `Blocked on: a/B@0x7f Owned by: "name" (J9VMThread:0x1, java/lang/Thread:0x2)`
void read_javacore_wait(std::string_view text, OpenDump& dump) {
  LockWait& wait = dump.entry()->wait(dump.lines().number());
  if (text.starts_with("Blocked")) wait.kind = WaitKind::MonitorEntry;
  if (text.starts_with("Waiting")) wait.kind = WaitKind::ObjectWait;
  wait.lock = parse_lock(after(text, " on: "), dump.storage());
  text = after(text, "Owned by: ");
  wait.owner_name = take_quoted(text).value_or("");
}

bool read_javacore_thread_line(std::string_view tag, std::string_view text, OpenDump& dump) {
  ThreadEntry& entry = *dump.entry();
  if (tag == "4XESTACKTRACE") return dump.stack().add(text, parse_javacore_frame);
  if (tag == "5XESTACKTRACE" && skip(text, "(entered lock: ")) {
    add_monitor(parse_lock(before(text, ","), dump.storage()), dump.thread());
  } else if (tag == "3XMJAVALTHREAD") {
    entry.is_java = true;
    if (const auto id = hex_at(after(text, "getId:"))) entry.thread.id = static_cast<std::int64_t>(*id);
    entry.thread.daemon = contains(text, "isDaemon:true");
  } else if (tag == "3XMTHREADINFO1") {
    entry.thread.native_id = number_at(after(text, "native thread ID:"));
  } else if (tag == "3XMCPUTIME") {
    if (const auto seconds = decimal_at(after(text, "total: "))) entry.thread.cpu_ms = *seconds * 1000;
  } else if (tag == "3XMTHREADBLOCK") {
    read_javacore_wait(text, dump);
  } else if (tag == "NULL" || tag == "0SECTION" || tag.starts_with("1XM")) {
    dump.end_thread();
  }
  return true;
}

// `Dump Event "systhrow" (00040000) Detail "java/lang/OutOfMemoryError" "Java heap space" received`
void read_javacore_cause(std::string_view text, DumpedMemory& memory) {
  if (!skip_past(text, "OutOfMemory")) return;
  memory.error = "java.lang.OutOfMemoryError";
  text = trim(after(text, "\""));
  memory.message = take_quoted(text).value_or("");
}

// "-Xmx256m"
std::optional<std::uint64_t> parse_heap_limit(std::string_view text) {
  const auto count = skip(text, "-Xmx") ? take_integer<std::uint64_t>(text) : std::nullopt;
  if (!count) return std::nullopt;
  const std::size_t unit = text.empty() ? 0 : std::string_view("bkmgt").find(static_cast<char>(text.front() | ' '));
  return unit == kNowhere ? std::nullopt : std::optional(*count << (10 * unit));
}

void read_javacore_memory(std::string_view tag, std::string_view text, OpenDump& dump) {
  const bool is_limit = tag == "2CIUSERARG" && text.starts_with("-Xmx");
  if (tag != "1TISIGINFO" && !tag.starts_with("1STHEAP") && !is_limit) return;
  std::optional<DumpedMemory>& memory = dump.dump().memory;
  if (!memory) memory = DumpedMemory{.areas = {{.name = "Java heap"}}, .line = dump.lines().number()};
  MemoryArea& heap = memory->areas.front();
  const std::string_view size = trim(after(text, ":"));
  if (tag == "1TISIGINFO") read_javacore_cause(text, *memory);
  if (is_limit) heap.max = parse_heap_limit(text);
  if (tag == "1STHEAPTOTAL") heap.total = static_cast<std::uint64_t>(integer_at(size).value_or(0));
  if (tag == "1STHEAPINUSE") heap.used = static_cast<std::uint64_t>(integer_at(size).value_or(0));
  // Up to Java 6 the sizes are hexadecimal, and what is free comes first.
  if (tag == "1STHEAPFREE" && heap.total == 0) heap.used = hex_at(size).value_or(0);
  if (tag == "1STHEAPALLOC") {
    heap.total = hex_at(size).value_or(0);
    heap.used = heap.total - std::min(heap.used, heap.total);
  }
}

void read_javacore_dump_line(std::string_view tag, std::string_view text, OpenDump& open) {
  ThreadDump& dump = open.dump();
  if (tag == "1TIDATETIME" && skip(text, "Date: ")) dump.time = trim(text);
  if (tag == "1CIJAVAVERSION") dump.jvm = text;
  if (tag == "1CIPROCESSID") dump.pid = integer_at(after(text, "ID: "));
  // The threads so far are the current one.
  if (tag == "1XMTHDINFO" && dump.memory && !dump.memory->error.empty() && !dump.threads.empty()) {
    dump.memory->current_thread = dump.threads.front().name;
  }
  read_javacore_memory(tag, text, open);
}

// Older releases print the thread that took the dump twice.
void drop_repeated_current_thread(std::vector<DumpedThread>& threads) {
  const auto is_first = [&threads](const DumpedThread& thread) {
    const DumpedThread& first = threads.front();
    return first.id ? thread.id == first.id : first.native_id && thread.native_id == first.native_id;
  };
  if (std::ranges::count_if(threads, is_first) > 1) threads.erase(threads.begin());
}

bool is_javacore_tag(std::string_view word) {
  return word == "NULL" || (word.size() > 3 && is_digit(word[0]) && word[1] >= 'A' && word[1] <= 'Z');
}

bool read_javacore_line(std::string_view line, OpenDump& dump) {
  const std::string_view tag = take_word(line);
  const std::string_view text = trim(line);
  if (dump.has_ended() || tag == "3XMTHREADINFO" || (tag == "0SECTION" && text.starts_with("TITLE"))) return false;
  if (!is_javacore_tag(tag)) return dump.entry() == nullptr && dump.dump().threads.empty();  // Settings span lines.
  if (dump.entry() != nullptr && !read_javacore_thread_line(tag, text, dump)) return false;
  read_javacore_dump_line(tag, text, dump);
  if (tag == "0SECTION" && !dump.dump().threads.empty()) dump.mark_ended();  // The section after the threads.
  return true;
}

void finish_javacore(OpenDump& open) {
  ThreadDump& dump = open.dump();
  drop_repeated_current_thread(dump.threads);
  apply_javacore_locks(open);
  if (dump.memory && dump.memory->areas.front().total == 0) dump.memory->areas.clear();
  if (dump.memory && dump.memory->areas.empty() && dump.memory->error.empty()) dump.memory.reset();
}

}  // namespace

constinit const Dialect kJavacore{
    .name = "javacore",
    .lock_ids_are_addresses = true,
    .marks_its_end = true,
    .reports_deadlocks = true,
    .read_banner = read_javacore_banner,
    .read_header = read_javacore_header,
    .read_line = read_javacore_line,
    .finish = finish_javacore,
};

}  // namespace dumpsleuth::threads
