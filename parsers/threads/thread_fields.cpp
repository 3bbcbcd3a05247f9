#include "parsers/threads/thread_fields.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>

#include "parsers/threads/java_text.h"
#include "parsers/threads/pattern.h"
#include "parsers/threads/scan.h"

namespace dumpsleuth::threads {
namespace {

struct StateName {
  std::string_view letters;
  ThreadState state;
};

constexpr std::array<StateName, 11> kStateNames{{
    {"runnable", ThreadState::Runnable},
    {"running", ThreadState::Runnable},
    {"blocked", ThreadState::Blocked},
    {"waiting", ThreadState::Waiting},
    {"wait", ThreadState::Waiting},
    {"parked", ThreadState::Waiting},
    {"timedwaiting", ThreadState::TimedWaiting},
    {"timedwait", ThreadState::TimedWaiting},
    {"sleeping", ThreadState::TimedWaiting},
    {"new", ThreadState::New},
    {"terminated", ThreadState::Terminated},
}};

enum class LockRole : std::uint8_t { Awaited, Monitor, Synchronizer, Released };

// A line, without the words about a lock's owner.
struct AroundOwner {
  std::string_view before;
  std::string_view after;
};

// Leaves what follows the name and the id.
void take_owner_name_and_id(std::string_view& text, bool starts_with_name, LockWait& wait) {
  static const Pattern quoted(
      R"re(^(?i:(?:daemon )?thread:? )?(?:"(.*)"|<([^>]*)>|\[(.*)\] \()(?: with| and)?[ ,(\[]*(?:(?i:owner[ _-]?id|t?id|t@|#)[ =:<]*)?(-?\d+)?)re");
  static const Pattern id_first(R"re(^(?i:thread)? ?(?i:t?id)?[ =:#]*(-?\d+)(?:\s+\(([^@]*)\)|\s|[,\]]|$))re");
  static const Pattern id_last(R"re(^(.*?)(?:[ ,(\[]*(?i:owner[ _-]?id|\bt?id|\bt@)[ =:]*| \(#)(-?\d+)\b)re");
  static const Pattern name_alone(R"re(^(.*?)(?:, \w+[=:]| \| | \((?:in native|suspended)\)|$))re");
  std::string_view name;
  std::string_view id;
  std::optional<Pattern::Match> match = quoted.find(text);
  if (match) {
    name = std::max({(*match)[1], (*match)[2], (*match)[3]});  // Only one of them took part.
    id = (*match)[4];
  } else if (match = starts_with_name ? std::nullopt : id_first.find(text); match) {
    id = (*match)[1];
    name = (*match)[2];
  } else {
    match = id_last.find(text);
    if (!match) match = name_alone.find(text);
    name = (*match)[1];
    id = (*match)[2];
  }
  text = right_of(text, (*match)[0]);
  if (integer_at(id) >= 0) wait.owner_id = integer_at(id);
  if (!name.empty() && name != "null" && name != "none") wait.owner_name = name;
}

std::optional<AroundOwner> take_owner(std::string_view text, LockWait& wait) {
  if (!contains(text, " by") && !contains(text, " By") && !contains(text, "wner")) return std::nullopt;
  static const Pattern mark(
      R"re((?i)(?:(owned by|owner[ _-]?name)|blocked by|held by|locked by|owner)([ :=]+|[ _-]?id[ :=]))re");
  const auto match = mark.find(text);
  if (!match) return std::nullopt;
  const std::string_view gap = (*match)[2];
  std::string_view rest = contains(gap, "d") ? text.substr(left_of(text, gap).size()) : right_of(text, gap);
  // "Lock owner thread stack" names nobody.
  const bool is_bare = gap == " " && lower_letters((*match)[0]) == "owner";
  if (is_bare && !rest.starts_with('#') && !rest.starts_with('"') && lower_letters(first_word(rest)) != "id")
    return std::nullopt;
  skip(rest, "_");
  skip(rest, "-");
  take_owner_name_and_id(rest, !(*match)[1].empty(), wait);
  return AroundOwner{left_of(text, (*match)[0]), rest};
}

// The words before a lock say what it is to the thread. In a list they stand before the first only.
LockRole role_of(std::string_view words, LockRole previous) {
  static const Pattern released(R"((?i)released|eliminated)");
  static const Pattern awaited(R"((?i)wait|\bblock|park|trying|contend)");
  static const Pattern synchronizer(R"((?i:synchronizer|ownable)|\bLock\($)");
  static const Pattern monitor(R"((?i)\b(?:locked|locks|hold(?:s|ing)|held|owns|owned|entered|monitors)|Monitor\($)");
  if (std::ranges::none_of(words, is_letter)) return previous;
  if (released.is_in(words)) return LockRole::Released;
  const bool is_wrapped = words.ends_with("Monitor(");  // Spark's, whatever the state before it.
  if (awaited.is_in(words) && !is_wrapped) return LockRole::Awaited;
  if (synchronizer.is_in(words)) return LockRole::Synchronizer;
  return monitor.is_in(words) ? LockRole::Monitor : LockRole::Awaited;
}

// A debugger's "Basket  (id=26)".
std::optional<std::pair<LockRef, std::string_view>> take_debugger_lock(std::string_view& text) {
  if (!contains(text, " (id=")) return std::nullopt;
  static const Pattern spelling(R"re(^((?:owns|waiting for): )([^ <]+).* \(id=(\d+)\)$)re");
  const auto match = spelling.find(text);
  if (!match) return std::nullopt;
  text = {};
  return std::pair(LockRef{static_cast<std::uint64_t>(integer_at((*match)[3]).value_or(0)), (*match)[2]}, (*match)[1]);
}

// The lock, and the words before it.
std::optional<std::pair<LockRef, std::string_view>> take_words_and_lock(std::string_view& text, DumpStorage& storage) {
  if (!contains(text, "@") && !contains(text, "<0x")) return take_debugger_lock(text);
  static const Pattern spelling(
      R"re((<0x[[:xdigit:]]+>(?: \(a [^)]*\))?)|((?:\[+[A-Z]|[A-Z]|[\w$]+[./])[\w$./;]*@(?:0x)?[[:xdigit:]]+))re");
  const auto match = spelling.find(text);
  if (!match) return std::nullopt;
  const std::string_view words = left_of(text, (*match)[0]);
  text = right_of(text, (*match)[0]);
  // "java.base@17.0.2/" is a module.
  if (text.starts_with('/') || (text.size() > 1 && text[0] == '.' && is_digit(text[1]))) {
    if (!contains(words, "ock")) return std::nullopt;
  }
  return std::pair(parse_lock((*match)[0], storage), words);
}

bool read_locks(std::string_view text, bool follows_owner, ThreadEntry& entry, DumpStorage& storage, TextPlace place) {
  LockRole role = LockRole::Awaited;
  bool found = false;
  while (const auto taken = take_words_and_lock(text, storage)) {
    const auto& [lock, words] = *taken;
    const bool awaits_lock = entry.thread.wait && entry.thread.wait->lock.id != 0;
    // Spark: "Blocked by Thread 10 Lock(a.B@7)".
    role = follows_owner && !awaits_lock ? LockRole::Awaited : role_of(words, role);
    found = true;
    if (role == LockRole::Awaited && !awaits_lock) {
      LockWait& wait = entry.wait(place.line);
      wait.lock = lock;
      if (contains(words, "notif")) wait.kind = WaitKind::ObjectWait;
      if (contains(words, "locked") || contains(words, "to lock") || words == "waiting for: ")
        wait.kind = WaitKind::MonitorEntry;
    } else if (role == LockRole::Monitor || role == LockRole::Synchronizer) {
      const bool is_monitor = role == LockRole::Monitor;
      entry.thread.held.push_back({lock, is_monitor, is_monitor ? place.frame : -1, place.line});
    }
  }
  return found;
}

// Returns the text around the owner, in which the thread's own fields are.
std::pair<AroundOwner, bool> read_owner_and_locks(std::string_view text, ThreadEntry& entry, DumpStorage& storage,
                                                  TextPlace place) {
  LockWait wait = entry.thread.wait.value_or(LockWait{.line = place.line});
  const std::optional<AroundOwner> around = take_owner(text, wait);
  if (!around) return {{text, {}}, read_locks(text, false, entry, storage, place)};
  if (wait.owner_id || !wait.owner_name.empty()) entry.thread.wait = wait;
  read_locks(around->before, false, entry, storage, place);
  read_locks(around->after, true, entry, storage, place);
  return {*around, true};
}

const Pattern& state_word() {
  static const Pattern pattern(fmt::format(R"(\b({})\b)", kStateWords));
  return pattern;
}

void read_state(std::string_view text, ThreadEntry& entry) {
  // Other words than Thread.State's need a label or brackets, or YourKit's sequel.
  static const Pattern loose(
      R"re((?i)(?:\b(?:state|status)[ :="'<]+|[(\[])((?:timed[ _-]?)?[a-z]+)|^\s*(\w+)(?: CPU usage|$))re");
  if (entry.thread.state != ThreadState::Unknown) return;
  if (const auto match = state_word().find(text)) {
    entry.thread.state = parse_state((*match)[1]);
    return;
  }
  for (auto match = loose.find(text); match && entry.thread.state == ThreadState::Unknown; match = loose.find(text)) {
    entry.thread.state = parse_loose_state(std::max((*match)[1], (*match)[2]));
    entry.waiting_may_be_timed = entry.thread.state == ThreadState::Waiting;
    text = right_of(text, (*match)[0]);
  }
}

// "2m 12 sec"
double seconds_in(std::string_view text) {
  double seconds = 0;
  for (text = trim(text); const auto count = take_integer<std::uint32_t>(text); take_word(text), text = trim(text)) {
    text = trim(text);
    seconds += *count * (text.starts_with('h') ? 3600.0 : text.starts_with('m') ? 60.0 : 1.0);
  }
  return seconds;
}

struct Field {
  Pattern label;  // Its first group is the value.
  void (*set)(DumpedThread& thread, std::string_view value);
};

const auto& fields() {
  using Value = std::string_view;
  static const std::array table{
      Field{Pattern(R"re((?i)(?:\b(?:thread[ _-]?id|id|pid|tid)[ =:<]+|#|\bt@|^\s*[\[(])(\d+)\b)re"),
            [](DumpedThread& thread, Value id) { thread.id = thread.id ? thread.id : integer_at(id); }},
      Field{Pattern(R"re((?i)\b(?:nid|native[ _-]?id)[ =:]+(\w+))re"),
            [](DumpedThread& thread, Value id) { thread.native_id = number_at(id); }},
      Field{Pattern(R"re((?i)(?:\b|\bis)((?:non?t?[ -])?daemon\b\??(?:[ :=]+(?:false|no)\b)?))re"),
            [](DumpedThread& thread, Value words) { thread.daemon = words.size() <= Value("daemon?").size(); }},
      Field{Pattern(R"re((?i)(?:total blocked|block(?:ed)?[ _-]?(?:count|cnt))[ =:]+(\d+))re"),
            [](DumpedThread& thread, Value count) { thread.blocked_count = integer_at(count); }},
      Field{Pattern(R"re((?i)(?:total waited|wait(?:ed)?[ _-]?(?:count|cnt))[ =:]+(\d+))re"),
            [](DumpedThread& thread, Value count) { thread.waited_count = integer_at(count); }},
      Field{Pattern(R"re((?i)\bcpu(?:[ _-]?time)?[ =:]+([\d.]+) ?ms)re"),
            [](DumpedThread& thread, Value time) { thread.cpu_ms = decimal_at(time); }},
      Field{Pattern(R"re(\b(DEADLOCKED)\b|(?i:\bdeadlocked[ =:]+true|[(\[]deadlocked[)\]]))re"),
            [](DumpedThread& thread, Value /*word*/) { thread.reported_deadlocked = true; }},
      Field{Pattern(R"re(Frozen for at least (.*))re"),
            [](DumpedThread& thread, Value time) {
              thread.reported_stuck = true;
              thread.stuck_seconds = seconds_in(time);
            }},
  };
  return table;
}

}  // namespace

void read_fields(std::string_view text, ThreadEntry& entry, DumpStorage& storage, TextPlace place) {
  const AroundOwner around = read_owner_and_locks(text, entry, storage, place).first;
  if (starts_with_lock_words(text) && contains(text, "(id=")) return;  // The id is the lock's.
  for (const std::string_view part : {around.before, around.after}) {
    if (part.empty()) continue;
    read_state(part, entry);
    for (const Field& field : fields()) {
      if (const auto match = field.label.find(part)) field.set(entry.thread, (*match)[1]);
    }
  }
}

bool read_lock_fields(std::string_view text, ThreadEntry& entry, DumpStorage& storage, TextPlace place) {
  return read_owner_and_locks(text, entry, storage, place).second;
}

bool read_owner(std::string_view text, LockWait& wait) { return take_owner(text, wait).has_value(); }

std::optional<LockRef> take_lock(std::string_view& text, DumpStorage& storage) {
  const auto taken = take_words_and_lock(text, storage);
  return taken ? std::optional(taken->first) : std::nullopt;
}

ThreadState parse_loose_state(std::string_view word) {
  const std::string letters = lower_letters(word);
  const auto* name = std::ranges::find(kStateNames, letters, &StateName::letters);
  return name == kStateNames.end() ? ThreadState::Unknown : name->state;
}

bool has_state_word(std::string_view text) { return state_word().is_in(text); }

bool starts_with_lock_words(std::string_view line) {
  static const Pattern words(
      R"re((?i)^\W*(?:lock(?:s|ed|name|info|owner\w*)?|hold(?:s|ing)|held|own(?:s|ed|er)|wait(?:s|ing)|blocked|)re"
      R"re(park(?:ed|ing)|monitors?|synchronizers?|entered|trying|contending|on)\b)re");
  return words.is_in(line);
}

bool starts_with_field(std::string_view line) {
  static const Pattern state_label(R"re((?i)^\W*(?:(?:java\.lang\.)?thread[. ]?)?(?:state|status|[pt]?id) ?[:=<])re");
  static const Pattern other_label(
      R"re((?i)^\W*(?:(?:call ?|thread )?stack ?(?:trace)?(?: \([^)]*\))?\W*$|deadlocked\W*$|thread is |waited |total (?:blocked|waited)))re");
  // A thread's name may start with "lock" or "monitor" too, but then its state follows.
  return state_label.is_in(line) || other_label.is_in(line) || (starts_with_lock_words(line) && !has_state_word(line));
}

}  // namespace dumpsleuth::threads
