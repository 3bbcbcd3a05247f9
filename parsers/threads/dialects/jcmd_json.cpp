// jcmd Thread.dump_to_file -format=json, from JDK 21 on. States and locks are there from JDK 25.

#include <unordered_map>
#include <utility>

#include "parsers/large_array.h"
#include "parsers/limits.h"
#include "parsers/threads/dialects/dialects.h"
#include "parsers/threads/frame_text.h"
#include "parsers/threads/java_text.h"
#include "parsers/threads/json/condense.h"
#include "parsers/threads/scan.h"

namespace dumpsleuth::threads {
namespace {

class JcmdListener final : public JsonListener {
 public:
  JcmdListener(ThreadDump& dump, DumpList& list) : dump_(dump), list_(list) { dump_.is_snapshot = false; }

  std::optional<std::string> condense(std::string_view document) override {
    CondensedDump condensed = condense_jcmd_json(document);
    reserve_large(dump_.threads, std::min(condensed.stacks, limits::kThreadsPerFile));
    twins_ = std::move(condensed.twins);
    return std::move(condensed.json);
  }

  void on_value(std::string_view parent, std::string_view key, std::string_view value) override {
    if (parent == "threads") {
      read_thread_field(key, value);
    } else if (key == "threads") {
      add_twin(take_integer<std::size_t>(value).value_or(SIZE_MAX));
    } else if (parent == "monitorsOwned") {
      read_monitor_field(key, value);
    } else if (parent == "parkBlocker") {
      if (key == "object") set_wait(WaitKind::Park, value);
      if (key == "owner") entry_.wait(0).owner_id = integer_at(value);
    } else if (parent == "threadDump") {
      if (key == "processId") dump_.pid = integer_at(value);
      if (key == "time") dump_.time = value;
      if (key == "runtimeVersion") dump_.jvm = value;
    }
  }

  bool has_threads() const override { return true; }

  void on_object_end(std::string_view key) override {
    if (key == "threads") {
      if (carrier_ && entry_.thread.id) carried_[*carrier_] = *entry_.thread.id;
      if (stack_number_) entry_.thread.stack = numbered_stacks_[*stack_number_];
      if (model_number_) models_[*std::exchange(model_number_, {})] = entry_;
      list_.add_thread(std::exchange(entry_, {}), dump_);
      if (stack_number_) numbered_stacks_[*stack_number_] = dump_.threads.back().stack;
      carrier_.reset();
      stack_number_.reset();
    } else if (key == "monitorsOwned") {
      for (const LockRef& lock : frame_locks_) entry_.thread.held.push_back({.lock = lock, .frame = depth_});
      frame_locks_.clear();
    } else if (key == "threadDump") {
      for (DumpedThread& thread : dump_.threads) {
        const auto carried = thread.id ? carried_.find(*thread.id) : carried_.end();
        if (carried != carried_.end()) thread.carried_id = carried->second;
      }
    }
  }

 private:
  void read_thread_field(std::string_view key, std::string_view value) {
    DumpedThread& thread = entry_.thread;
    if (key == "stack") {
      if (!list_.stacks().add(value, parse_frame)) count_lost_line(dump_);
    } else if (key == kStackNumberKey) {
      stack_number_ = integer_at(value);
    } else if (key == kModelNumberKey) {
      model_number_ = take_integer<std::size_t>(value);
    } else if (key == "tid") {
      thread.id = integer_at(value);
    } else if (key == "name") {
      thread.name = list_.storage().copy(value);
    } else if (key == "virtual") {
      thread.is_virtual = value == "true";
    } else if (key == "state") {
      thread.state = parse_state(value);
      if (thread.state == ThreadState::Unknown) count_lost_line(dump_);
      dump_.shows_monitors = true;
    } else if (key == "blockedOn") {
      set_wait(WaitKind::MonitorEntry, value);
    } else if (key == "waitingOn") {
      set_wait(WaitKind::ObjectWait, value);
    } else if (key == "carrier") {
      carrier_ = integer_at(value);
    }
  }

  void add_twin(std::size_t index) {
    const auto model = index < twins_.size() ? models_.find(twins_[index].model) : models_.end();
    if (model == models_.end()) return count_lost_line(dump_);
    entry_ = model->second;
    read_thread_field("tid", twins_[index].id);
    read_thread_field("name", twins_[index].name);
    if (!twins_[index].blocker.empty() && entry_.thread.wait)
      entry_.thread.wait->lock = parse_lock(twins_[index].blocker, list_.storage());
    list_.add_thread(std::exchange(entry_, {}), dump_);
  }

  void read_monitor_field(std::string_view key, std::string_view value) {
    if (key == "depth") depth_ = take_integer<std::uint16_t>(value).value_or(0);
    if (key == "locks") frame_locks_.push_back(parse_lock(value, list_.storage()));
  }

  void set_wait(WaitKind kind, std::string_view lock) {
    entry_.wait(0).kind = kind;
    entry_.wait(0).lock = parse_lock(lock, list_.storage());
  }

  ThreadDump& dump_;
  DumpList& list_;
  ThreadEntry entry_;
  std::optional<std::int64_t> carrier_;
  std::optional<std::int64_t> stack_number_;
  std::unordered_map<std::int64_t, Stack> numbered_stacks_;
  std::optional<std::size_t> model_number_;
  std::unordered_map<std::size_t, ThreadEntry> models_;
  std::vector<Twin> twins_;
  int depth_ = 0;
  std::vector<LockRef> frame_locks_;
  std::unordered_map<std::int64_t, std::int64_t> carried_;  // By the id of the carrier.
};

}  // namespace

constinit const JsonDialect kJcmdJson{
    .name = "jcmd-json",
    .recognises =
        [](std::string_view first_key, std::string_view start) {
          return first_key == "threadDump" && !trim(after(start, ":")).starts_with('[');
        },
    .listen = [](ThreadDump& dump, DumpList& list) -> std::unique_ptr<JsonListener> {
      return std::make_unique<JcmdListener>(dump, list);
    },
};

}  // namespace dumpsleuth::threads
