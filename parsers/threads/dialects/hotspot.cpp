// jstack, jcmd Thread.print and kill -3, from JDK 1.4 on.

#include "parsers/threads/dialects/dialects.h"
#include "parsers/threads/dialects/heap_section.h"
#include "parsers/threads/scan.h"
#include "parsers/threads/text/entry_lines.h"

namespace dumpsleuth::threads {
namespace {

// The OS thread's state, which is all that JDK 1.4 and 5 print.
void read_os_state(std::string_view text, ThreadEntry& entry) {
  entry.in_object_wait = text.starts_with("in Object.wait");
  if (text.starts_with("waiting for monitor entry")) {
    entry.implied_state = ThreadState::Blocked;
  } else if (text.starts_with("runnable") || entry.in_object_wait) {
    entry.implied_state = ThreadState::Runnable;
  }
}

bool read_hotspot_banner(std::string_view line, OpenDump& dump) {
  if (DeadlockReport::starts_at(line)) {  // Pasted without the dump above it.
    dump.begin(kHotSpot);
    return dump.report().read_line(line, dump.lines().number(), dump.storage());
  }
  if (!skip(line, "Full thread dump")) return false;
  dump.start(kHotSpot);
  if (line.ends_with(':')) line.remove_suffix(1);
  dump.dump().jvm = trim(line);
  return true;
}

// The report's stacks repeat the dump's, so they are read only when the report was pasted alone.
bool read_report_line(std::string_view line, OpenDump& dump) {
  DeadlockReport& report = dump.report();
  if (!report.has_started() && !line.starts_with('F')) return false;
  if (DeadlockReport::starts_at(line) && report.is_finished()) return false;
  if (report.read_line(line, dump.lines().number(), dump.storage())) {
    dump.end_thread();
    return true;
  }
  if (!report.is_in_stacks()) return false;
  const std::vector<DumpedThread>& threads = dump.dump().threads;
  const bool stands_alone = threads.empty() || (!threads.front().id && threads.front().vm_address == 0);
  if (!stands_alone) return line.starts_with('"') || line.starts_with("at ") || line.starts_with("- ");
  const auto name = line.ends_with("\":") ? take_quoted(line) : std::nullopt;
  if (name) dump.start_thread(kHotSpot, {.thread = {.name = *name}});
  return name.has_value();
}

// "Threads class SMR info" lists the address of every Java thread.
bool read_thread_list_line(std::string_view line, OpenDump& dump) {
  if (line.starts_with("_java_thread_list=")) {
    dump.expect_threads(static_cast<std::size_t>(integer_at(after(line, "length=")).value_or(0)));
    return true;
  }
  return line.starts_with("Threads class SMR info") || line.starts_with("0x") || line.starts_with('_') ||
         line.starts_with("next-> ") || line == "}" || line.starts_with("JDK version:");
}

std::optional<std::int64_t> virtual_thread_id(std::string_view text) {
  return integer_at(text.substr(text.rfind('#') + 1));
}

bool read_thread_note(std::string_view line, OpenDump& dump) {
  ThreadEntry& entry = *dump.entry();
  if (skip(line, "Carrying virtual thread ")) {
    entry.thread.carried_id = virtual_thread_id(line);
    return true;
  }
  if (skip(line, "Mounted virtual thread ")) {
    const auto id = entry.thread.carried_id = virtual_thread_id(line);
    const std::string_view name = take_quoted(line).value_or("");
    dump.start_thread(kHotSpot, {.thread = {.name = name, .id = id, .is_virtual = true}, .is_mounted = true});
    return true;
  }
  return line == "No compile task" || line.starts_with("Compiling:") || line.starts_with("Thread: 0x") ||
         line.starts_with("JavaThread state:");
}

bool read_hotspot_line(std::string_view line, OpenDump& dump) {
  if (read_report_line(line, dump) || (dump.is_complete() && read_heap_section_line(line, dump))) return true;
  if (dump.has_ended() || line.starts_with("at ") || line.starts_with('-') || line.starts_with('j')) return false;
  if (line.starts_with("JNI global ref")) {
    dump.mark_ended();
    return true;
  }
  if (line.starts_with("\"VM Thread\"")) dump.mark_complete();
  if (dump.entry() == nullptr) return dump.dump().threads.empty() && read_thread_list_line(line, dump);
  // A native thread without a name.
  return read_thread_note(line, dump) || line.starts_with("os_prio=");
}

// Takes the name from a line whose "tid" field is at `address`.
std::optional<std::string_view> take_hotspot_name(std::string_view& line, std::size_t address) {
  constexpr std::size_t kCutAt = 1'999;  // Up to JDK 10, where the closing quote is lost with the rest.
  std::size_t close = line.rfind('"', address);
  const bool is_cut = address > kCutAt && address < kCutAt + 100 && close + 2 < kCutAt &&
                      !line.substr(close + 1).starts_with(" #") && !line.substr(close + 1).starts_with(" daemon ") &&
                      !line.substr(close + 1).starts_with(" prio=");
  // SAP's JVM has quoted fields: user="BATCH".
  while (!is_cut && close > 0) {
    const std::size_t open = line.rfind('"', close - 1);
    if (open == 0 || line[open - 1] != '=' || line.rfind('"', open - 1) == 0) break;
    close = line.rfind('"', open - 1);
  }
  if (!is_cut && close == 0) return std::nullopt;
  const std::string_view name = line.substr(1, (is_cut ? kCutAt : close) - 1);
  line.remove_prefix(is_cut ? kCutAt : close + 1);
  return name;
}

}  // namespace

[[gnu::flatten]] std::optional<ThreadEntry> read_hotspot_header(std::string_view line, DumpStorage& /*storage*/) {
  if (!line.starts_with('"')) return std::nullopt;
  const std::size_t address = line.rfind(" tid=");
  const auto name = address == kNowhere ? std::nullopt : take_hotspot_name(line, address);
  if (!name) return std::nullopt;
  ThreadEntry entry{.thread = {.name = *name}, .is_java = false};
  DumpedThread& thread = entry.thread;
  bool has_address = false;
  bool has_native_id = false;
  while (!line.empty()) {
    const std::string_view rest = trim(line);
    std::string_view word = take_word(line);
    if (skip(word, "#")) {
      thread.id = integer_at(word);
      entry.is_java = true;
    } else if (word == "daemon") {
      thread.daemon = true;
    } else if (word == "virtual") {  // IntelliJ
      thread.is_virtual = true;
    } else if (skip(word, "cpu=")) {
      thread.cpu_ms = decimal_at(word);
    } else if (skip(word, "elapsed=")) {
      thread.age_seconds = decimal_at(word);
    } else if (skip(word, "tid=")) {
      thread.vm_address = hex_at(word).value_or(0);
      has_address = word.starts_with("0x");
    } else if (skip(word, "nid=")) {
      if (const auto number = number_at(word); number != 0) thread.native_id = number;
      has_native_id = true;
    } else if (word.starts_with("state=") && !has_native_id) {  // GraalVM
      return std::nullopt;
    } else if ((has_address || has_native_id) && !word.empty() && is_letter(word.front()) && !contains(word, "=")) {
      read_os_state(rest, entry);
      break;
    }
  }
  if (!has_address && !has_native_id) return std::nullopt;
  return entry;
}

constinit const Dialect kHotSpot{
    .name = "hotspot",
    .lock_ids_are_addresses = true,
    .shows_monitors = true,
    .marks_its_end = true,
    .reports_deadlocks = true,
    .read_banner = read_hotspot_banner,
    .read_header = read_hotspot_header,
    .read_line = read_hotspot_line,
};

}  // namespace dumpsleuth::threads
