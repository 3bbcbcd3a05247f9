// ThreadInfo as Jackson writes it: Spring Boot's /actuator/threaddump, and the bare array of Boot 1's /dump.

#include <utility>

#include "parsers/threads/dialects/dialects.h"
#include "parsers/threads/java_text.h"
#include "parsers/threads/scan.h"

namespace dumpsleuth::threads {
namespace {

class ActuatorListener final : public JsonListener {
 public:
  ActuatorListener(ThreadDump& dump, DumpList& list) : dump_(dump), list_(list) {
    dump_.shows_monitors = true;
    dump_.shows_synchronizers = true;
  }

  void on_value(std::string_view parent, std::string_view key, std::string_view value) override {
    if (parent == "stackTrace") {
      read_frame_field(key, value);
    } else if (parent == "lockedMonitors" || parent == "lockedSynchronizers") {
      read_lock_field(key, value);
    } else if (is_thread(parent)) {
      read_thread_field(key, value);
    }
  }

  void on_object_end(std::string_view key) override {
    if (key == "stackTrace") {
      add_frame();
    } else if (key == "lockedMonitors" || key == "lockedSynchronizers") {
      held_.is_monitor = key == "lockedMonitors";
      entry_.thread.held.push_back(std::exchange(held_, {}));
    } else if (is_thread(key) && entry_.thread.id) {
      list_.add_thread(std::exchange(entry_, {}), dump_);
    }
  }

 private:
  struct FrameFields {
    std::string class_name;
    std::string method;
    std::string file = "Unknown Source";
    std::string line;
  };

  static bool is_thread(std::string_view key) { return key == "threads" || key.empty(); }

  void read_thread_field(std::string_view key, std::string_view value) {
    DumpedThread& thread = entry_.thread;
    if (key == "threadName") thread.name = list_.storage().keep(value);
    if (key == "threadId") thread.id = integer_at(value);
    if (key == "threadState") thread.state = parse_state(value);
    if (key == "blockedCount") thread.blocked_count = integer_at(value);
    if (key == "waitedCount") thread.waited_count = integer_at(value);
    if (key == "daemon") thread.daemon = value == "true";
    if (key == "lockName") entry_.wait(0).lock = parse_lock(value, list_.storage());
    if (key == "lockOwnerName") entry_.wait(0).owner_name = list_.storage().keep(value);
    if (key == "lockOwnerId" && value != "-1") entry_.wait(0).owner_id = integer_at(value);
  }

  void read_lock_field(std::string_view key, std::string_view value) {
    if (key == "className") held_.lock.class_name = list_.storage().keep(value);
    if (key == "identityHashCode") held_.lock.id = static_cast<std::uint32_t>(integer_at(value).value_or(0));
    if (key == "lockedStackDepth") held_.frame = take_integer<std::int16_t>(value).value_or(-1);
  }

  void read_frame_field(std::string_view key, std::string_view value) {
    if (key == "className") frame_.class_name = value;
    if (key == "methodName") frame_.method = value;
    if (key == "fileName") frame_.file = value;
    if (key == "lineNumber") frame_.line = value;
  }

  // Spelled as a line, so that it is shared and parsed like any other frame.
  void add_frame() {
    const FrameFields frame = std::exchange(frame_, {});
    const std::string location = frame.line == "-2" ? "Native Method" : frame.file + ":" + frame.line;
    const std::string text = "at " + frame.class_name + "." + frame.method + "(" + location + ")";
    if (!list_.stacks().add(text, parse_frame)) ++dump_.unread_lines;
  }

  ThreadDump& dump_;
  DumpList& list_;
  ThreadEntry entry_;
  FrameFields frame_;
  HeldLock held_;
};

bool recognises_actuator(std::string_view first_key, std::string_view start) {
  const bool has_list = start.starts_with('[') || first_key == "threads";
  return has_list && (contains(start, "\"threadName\"") || contains(start, "\"blockedCount\""));
}

}  // namespace

constinit const JsonDialect kActuatorJson{
    .name = "actuator-json",
    .recognises = recognises_actuator,
    .listen = [](ThreadDump& dump, DumpList& list) -> std::unique_ptr<JsonListener> {
      return std::make_unique<ActuatorListener>(dump, list);
    },
};

}  // namespace dumpsleuth::threads
