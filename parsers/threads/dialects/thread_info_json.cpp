// ThreadInfo as JSON, under any of the keys in json/json_keys.cpp and at any depth: Spring Boot's actuator, Jolokia,
// Solr, Spark, WildFly and others.

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "parsers/threads/dialects/dialects.h"
#include "parsers/threads/frame_text.h"
#include "parsers/threads/java_text.h"
#include "parsers/threads/json/json_keys.h"
#include "parsers/threads/scan.h"
#include "parsers/threads/stack_lines.h"
#include "parsers/threads/text/other_lines.h"
#include "parsers/threads/text/thread_order.h"
#include "parsers/threads/thread_fields.h"

namespace dumpsleuth::threads {
namespace {

// What an object is, by the key that it is under.
enum class JsonObject : std::uint8_t { MaybeThread, Frame, AwaitedLock, HeldLock, Owner, Skipped };

// An object that is a thread if it turns out to have a thread's fields.
struct Candidate {
  ThreadEntry entry;
  bool is_in_thread_list = false;    // Under a key that says so.
  bool is_in_deadlock_list = false;  // Which repeats threads of the main list.
  bool has_name = false;
  bool has_stack = false;
  bool has_monitor_list = false;
  bool has_thread_state = false;  // Under ThreadInfo's own key.
  bool has_unknown_state = false;
  bool has_stray_frames = false;  // Under a key that is not known.
  std::uint32_t lost = 0;
  std::vector<LockRef> held_of_any_kind;
};

struct FrameFields {
  std::string class_name;
  std::string method;
  std::string file;
  std::string line;
};

// Where no other list says which kind a lock is, its class does.
void add_locks_of_any_kind(const std::vector<LockRef>& locks, DumpedThread& thread) {
  if (locks.empty()) return;
  std::unordered_set<std::uint64_t> listed;
  for (const HeldLock& held : thread.held) listed.insert(held.lock.id);
  for (const LockRef& lock : locks) {
    const bool is_synchronizer = lock.class_name.ends_with("Sync") || lock.class_name.ends_with("$Worker");
    if (!listed.contains(lock.id)) thread.held.push_back({.lock = lock, .is_monitor = !is_synchronizer});
  }
}

class ThreadInfoListener final : public JsonListener {
 public:
  ThreadInfoListener(ThreadDump& dump, DumpList& list) : dump_(dump), list_(list) {}

  void on_object_start(std::string_view key) override {
    const JsonKey meaning = meaning_of(key);
    const JsonObject object = objects_.empty() ? JsonObject::MaybeThread : object_under(meaning);
    objects_.push_back(object);
    if (object == JsonObject::Frame) candidates_.back().has_stack = true;
    if (object == JsonObject::HeldLock) held_ = {.is_monitor = meaning != JsonKey::HeldSynchronizers};
    if (object != JsonObject::MaybeThread) return;
    const bool is_nested = !candidates_.empty();
    const bool is_in_thread_list = contains(key, "hread") || (is_nested && candidates_.back().is_in_thread_list);
    const bool is_in_deadlock_list =
        meaning == JsonKey::Deadlocked || (is_nested && candidates_.back().is_in_deadlock_list);
    candidates_.emplace_back().is_in_thread_list = is_in_thread_list;
    candidates_.back().is_in_deadlock_list = is_in_deadlock_list;
  }

  void on_array_start(std::string_view key) override {
    if (candidates_.empty()) return;
    if (meaning_of(key) == JsonKey::Stack) candidates_.back().has_stack = true;
    if (key == "lockedMonitors") candidates_.back().has_monitor_list = true;
  }

  void on_value(std::string_view /*parent*/, std::string_view key, std::string_view value) override {
    if (objects_.empty()) return;
    const JsonKey meaning = meaning_of(key);
    switch (objects_.back()) {
      case JsonObject::MaybeThread:
        read_thread_field(key, meaning, value);
        break;
      case JsonObject::Frame:
        read_frame_field(meaning, value);
        break;
      case JsonObject::AwaitedLock:
        if (!read_owner_field(meaning, value)) read_lock_field(meaning, value, entry().wait(0).lock);
        break;
      case JsonObject::HeldLock:
        if (meaning == JsonKey::Depth) held_.frame = take_integer<std::int32_t>(value).value_or(-1);
        read_lock_field(meaning, value, held_.lock);
        break;
      case JsonObject::Owner:
        read_owner_field(meaning == JsonKey::Id     ? JsonKey::OwnerId
                         : meaning == JsonKey::Name ? JsonKey::OwnerName
                                                    : meaning,
                         value);
        break;
      case JsonObject::Skipped:
        break;
    }
  }

  void on_object_end(std::string_view key) override {
    const JsonObject object = objects_.back();
    objects_.pop_back();
    if (object == JsonObject::Frame) add_frame();
    if (object == JsonObject::HeldLock && held_.lock.id == 0) ++candidates_.back().lost;
    if (object == JsonObject::HeldLock && held_.lock.id != 0) entry().thread.held.push_back(held_);
    if (object == JsonObject::MaybeThread) end_candidate(key);
  }

  void on_end() override {
    const auto has_frames = [](const DumpedThread& thread) { return !thread.stack.empty(); };
    if (!has_thread_info_keys_ && std::ranges::none_of(dump_.threads, has_frames))
      dump_.threads.clear();  // Not Java's.
    apply_deadlock_list();
    dump_.is_selection = !has_jvm_threads(dump_.threads) && !dump_.is_cut;
    judge_unknown_form(dump_);
    if (!is_actuator_) return;
    dump_.dialect = "actuator-json";
    dump_.shows_monitors = dump_.shows_synchronizers = dump_.is_snapshot = true;
  }

  bool has_threads() const override { return !dump_.threads.empty() || has_thread_info_keys_; }

 private:
  ThreadEntry& entry() { return candidates_.back().entry; }

  JsonObject object_under(JsonKey key) const {
    const JsonObject parent = objects_.back();
    if (key == JsonKey::Skipped || parent == JsonObject::Skipped) return JsonObject::Skipped;
    if (parent == JsonObject::AwaitedLock && key == JsonKey::Owner) return JsonObject::Owner;
    if (parent == JsonObject::Frame && key == JsonKey::Stack) return JsonObject::Frame;
    if (parent != JsonObject::MaybeThread) return JsonObject::Skipped;
    switch (key) {
      case JsonKey::Stack:
        return JsonObject::Frame;
      case JsonKey::AwaitedLock:
        return JsonObject::AwaitedLock;
      case JsonKey::Owner:
        return JsonObject::Owner;
      case JsonKey::HeldMonitors:
      case JsonKey::HeldSynchronizers:
      case JsonKey::HeldLocks:
        return JsonObject::HeldLock;
      default:
        return JsonObject::MaybeThread;
    }
  }

  void read_thread_field(std::string_view key, JsonKey meaning, std::string_view value) {
    Candidate& candidate = candidates_.back();
    DumpedThread& thread = candidate.entry.thread;
    if (meaning == JsonKey::Name) {
      thread.name = list_.storage().keep(value);
      candidate.has_name = true;
    } else if (meaning == JsonKey::State) {
      read_state(key, value);
    } else if (meaning == JsonKey::Stack) {
      read_stack_text(value);
    } else if (meaning == JsonKey::Deadlocked) {
      thread.reported_deadlocked = value == "true";
      if (const auto id = integer_at(value); id && key.back() == 's') deadlocked_ids_.insert(*id);
    } else if (meaning == JsonKey::Other || meaning >= JsonKey::ClassName) {
      note_unknown_field(key, value);
      if (meaning == JsonKey::Method && candidates_.size() > 1) candidates_.rbegin()[1].has_stray_frames = true;
    } else if (!read_owner_field(meaning, value) && !read_lock_text(meaning, value)) {
      read_plain_field(meaning, value, thread);
    }
  }

  static void read_plain_field(JsonKey meaning, std::string_view value, DumpedThread& thread) {
    if (meaning == JsonKey::Id && !value.starts_with("0x")) thread.id = integer_at(value);
    if (meaning == JsonKey::NativeId) thread.native_id = number_at(value);
    if (meaning == JsonKey::Daemon) thread.daemon = value == "true";
    if (meaning == JsonKey::Virtual) thread.is_virtual = value == "true";
    if (meaning == JsonKey::BlockedCount) thread.blocked_count = integer_at(value);
    if (meaning == JsonKey::WaitedCount) thread.waited_count = integer_at(value);
    if (meaning == JsonKey::CpuTime && value.ends_with("ms")) thread.cpu_ms = decimal_at(value);  // Else in any unit.
  }

  void read_state(std::string_view key, std::string_view value) {
    Candidate& candidate = candidates_.back();
    if (candidate.entry.thread.state != ThreadState::Unknown) return;
    candidate.entry.thread.state = parse_loose_state(before(value, "("));
    candidate.entry.waiting_may_be_timed = parse_state(value) == ThreadState::Unknown;
    candidate.has_unknown_state = candidate.entry.thread.state == ThreadState::Unknown;
    candidate.is_in_thread_list = candidate.is_in_thread_list || key.starts_with("thread");
    candidate.has_thread_state = !candidate.has_unknown_state && key.starts_with("thread");
    has_thread_info_keys_ = has_thread_info_keys_ || candidate.has_thread_state;
  }

  void note_unknown_field(std::string_view key, std::string_view value) {
    Candidate& candidate = candidates_.back();
    if (ends_like_frame(trim(value))) candidate.has_stray_frames = true;
    const std::string letters = lower_letters(key);
    const bool names_owner =
        (contains(letters, "owner") || contains(letters, "holder")) && value != "-1" && !value.empty();
    if (names_owner || take_lock(value, list_.storage())) ++candidate.lost;
  }

  bool read_owner_field(JsonKey meaning, std::string_view value) {
    if (meaning != JsonKey::Owner && meaning != JsonKey::OwnerId && meaning != JsonKey::OwnerName) return false;
    if (value.empty() || value == "-1") return true;
    const bool is_id = meaning != JsonKey::OwnerName && std::ranges::all_of(value, is_digit);
    if (is_id && value != "0") entry().wait(0).owner_id = integer_at(value);
    if (!is_id) entry().wait(0).owner_name = list_.storage().keep(value);
    return true;
  }

  // "a.B@7f", or Spark's "Monitor(a.B@127)" and "Lock(a.B@127)".
  bool read_lock_text(JsonKey meaning, std::string_view value) {
    const bool is_held = meaning >= JsonKey::HeldMonitors && meaning <= JsonKey::HeldLocks;
    if (!is_held && meaning != JsonKey::AwaitedLock) return false;
    if (value.empty() || value == "null") return true;
    std::string_view text = list_.storage().keep(value);
    const std::optional<LockRef> lock = take_lock(text, list_.storage());
    if (!lock) {
      ++candidates_.back().lost;
    } else if (meaning == JsonKey::HeldLocks && !contains(value, "(")) {
      candidates_.back().held_of_any_kind.push_back(*lock);
    } else if (is_held) {
      const bool is_monitor = meaning != JsonKey::HeldSynchronizers && !value.starts_with("Lock(");
      entry().thread.held.push_back({.lock = *lock, .is_monitor = is_monitor});
    } else {
      entry().wait(0).lock = *lock;
    }
    return true;
  }

  void read_lock_field(JsonKey meaning, std::string_view value, LockRef& lock) {
    if (meaning == JsonKey::ClassName) {
      lock.class_name = list_.storage().keep(value);
    } else if (meaning == JsonKey::IdentityHash) {
      lock.id = static_cast<std::uint32_t>(number_at(value).value_or(0));
    } else if (contains(value, "@")) {
      std::string_view text = list_.storage().keep(value);
      lock = take_lock(text, list_.storage()).value_or(lock);
    }
  }

  void read_frame_field(JsonKey meaning, std::string_view value) {
    if (meaning == JsonKey::ClassName) frame_.class_name = value;
    if (meaning == JsonKey::Method) frame_.method = value;
    if (meaning == JsonKey::File) frame_.file = value;
    if (meaning == JsonKey::Line && frame_.line.empty()) frame_.line = value;
    if (meaning == JsonKey::IsNative && value == "true") frame_.line = "-2";
    if (meaning == JsonKey::Stack || (meaning == JsonKey::Other && ends_like_frame(value))) read_stack_text(value);
  }

  // Spelled as a line, so that it is shared and parsed like any other frame.
  void add_frame() {
    const FrameFields frame = std::exchange(frame_, {});
    if (frame.class_name.empty() && frame.method.empty() && frame.line.empty()) return;  // Only a list of frames.
    const std::string file = frame.file.empty() ? "Unknown Source" : frame.file;
    const std::string place = frame.line == "-2"   ? "Native Method"
                              : frame.line.empty() ? file
                                                   : file + ":" + frame.line;
    const std::string call = frame.class_name.empty() ? frame.method : frame.class_name + "." + frame.method;
    if (!list_.stacks().add("at " + call + "(" + place + ")", parse_frame)) ++candidates_.back().lost;
  }

  // One frame, or several lines with locks among them.
  void read_stack_text(std::string_view text) {
    candidates_.back().has_stack = true;
    if (contains(text, "\n") || contains(text, " ")) text = list_.storage().keep(text);  // Locks point into it.
    for (; !text.empty(); text = after(text, "\n")) {
      const std::string_view line = trim(before(text, "\n"));
      if (line.empty() || read_stack_line(line, {entry(), dump_, list_}, true)) continue;
      if (list_.stacks().size() == 0 && has_state_word(line)) {  // A header.
        read_fields(line.starts_with('"') ? after(line, "\" ") : line, entry(), list_.storage(), {});
      } else {
        ++candidates_.back().lost;
      }
    }
  }

  void end_candidate(std::string_view key) {
    Candidate candidate = std::move(candidates_.back());
    candidates_.pop_back();
    DumpedThread& thread = candidate.entry.thread;
    const bool has_frames = candidate.has_stack && list_.stacks().size() > 0;
    const bool has_state = thread.state != ThreadState::Unknown;
    const bool is_thread = has_state ? candidate.has_stack || candidate.has_thread_state || candidate.is_in_thread_list
                                     : has_frames && candidate.is_in_thread_list && candidate.lost == 0;
    if (candidate.is_in_deadlock_list && thread.id && !is_thread) deadlocked_ids_.insert(*thread.id);
    if (!is_thread) {
      if (has_frames) count_lost_line(dump_);
      if (candidate.has_stack) list_.stacks().take();
      return;
    }
    if (!candidate.has_name && !contains(key, "hread"))
      thread.name = list_.storage().keep(key);  // In a map of threads.
    if (candidate.has_unknown_state || (candidate.has_stray_frames && !has_frames)) ++candidate.lost;
    for (; candidate.lost > 0; --candidate.lost) count_lost_line(dump_);
    add_locks_of_any_kind(candidate.held_of_any_kind, thread);
    thread.stack_is_cut = thread.stack_is_cut || !candidate.has_stack;
    is_actuator_ = candidate.has_monitor_list && (key == "threads" || key.empty());
    list_.add_thread(std::move(candidate.entry), candidate.is_in_deadlock_list ? deadlocked_ : dump_);
  }

  void apply_deadlock_list() {
    for (DumpedThread& thread : deadlocked_.threads) {
      thread.reported_deadlocked = true;
      if (thread.id) deadlocked_ids_.insert(*thread.id);
    }
    if (!deadlocked_ids_.empty()) dump_.jvm_reported_deadlocked = static_cast<int>(deadlocked_ids_.size());
    for (DumpedThread& thread : dump_.threads) {
      if (thread.id && deadlocked_ids_.erase(*thread.id) > 0) thread.reported_deadlocked = true;
    }
    for (DumpedThread& thread : deadlocked_.threads) {
      if (thread.id && deadlocked_ids_.contains(*thread.id)) dump_.threads.push_back(std::move(thread));
    }
  }

  ThreadDump& dump_;
  DumpList& list_;
  std::vector<JsonObject> objects_;    // Those that are open, outermost first.
  std::vector<Candidate> candidates_;  // One for each of them that may be a thread.
  FrameFields frame_;
  HeldLock held_;
  ThreadDump deadlocked_;
  std::unordered_set<std::int64_t> deadlocked_ids_;
  bool has_thread_info_keys_ = false;
  bool is_actuator_ = false;  // Which always asks for the locks.
};

}  // namespace

constinit const JsonDialect kThreadInfoJson{
    .name = "threadinfo-json",
    // Our own reports list threads too, and start with this key.
    .recognises = [](std::string_view first_key, std::string_view /*start*/) { return first_key != "schema"; },
    .listen = [](ThreadDump& dump, DumpList& list) -> std::unique_ptr<JsonListener> {
      return std::make_unique<ThreadInfoListener>(dump, list);
    },
};

}  // namespace dumpsleuth::threads
