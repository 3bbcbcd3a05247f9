#include "parsers/threads/text/other_lines.h"

#include <fmt/core.h>

#include <algorithm>

#include "parsers/threads/frame_text.h"
#include "parsers/threads/pattern.h"
#include "parsers/threads/scan.h"
#include "parsers/threads/thread_fields.h"

namespace dumpsleuth::threads {

bool names_a_throwable(std::string_view line) {
  if (line.starts_with("at ") || line.starts_with('"') || ends_like_frame(line)) {
    return line.starts_with("Caused by:");
  }
  if (contains(line, "Exception") || contains(line, "Error") || contains(line, "Throwable") ||
      line.starts_with("Caused by:") || line.starts_with("Suppressed:")) {
    return true;
  }
  static const Pattern class_and_message(R"(^(?:[a-z]\w*\.){2,}[A-Z][\w$]*(?:$|: ))");
  return !is_digit(line.front()) && !line.starts_with("java.lang.Thread") && class_and_message.is_in(line);
}

bool is_log_record(std::string_view line) {
  constexpr std::size_t kReach = 40;
  return !line.starts_with('"') && has_clock_time(line.substr(0, kReach));
}

bool is_decoration(std::string_view line) {
  return std::ranges::none_of(line, [](char c) { return is_letter(c) || is_digit(c); });
}

bool looks_like_frame(std::string_view line) {
  static const Pattern marked(
      R"((?:^|\s)at\s[\w$@/.-]+\.[\w$<>]+[(:]|^at\s\S+\.\S+$|^at\s\S+\.\S*\(|\t\S+\.\S+\([^()]*\)$)");
  static const Pattern unmarked(R"(^\W*(?:\S+\s+){0,5}[\w$@/.-]+(?:\.|::|#)[\w$<>]+.*\.(?:java|kt|scala)\b)");
  static const Pattern alone(R"(^[\w$@/.-]+\.[A-Z][\w$]*(?:\.|::|#)[a-z<][\w$>]*(?:[(:].*)?$)");
  return marked.is_in(line) ||
         (!is_log_record(line) && (unmarked.is_in(line) || alone.is_in(line) || ends_like_frame(line)));
}

bool looks_like_thread_or_lock(std::string_view line) {
  static const Pattern surely(fmt::format(
      R"re(\btid=0x.* nid=|java\.lang\.Thread\.State|" .*\b[Ii]d=\d+.*\b(?:{})\b|Java-level deadlock|)re"
      R"re((?:locked|waiting (?:to lock|on)|to wait for|blocked on) +(?:\S{{1,4}}0.{{1,2}}[[:xdigit:]]{{4}}|\S+@[[:xdigit:]]+))re",
      kStateWords));
  static const Pattern header(R"re(^#\d+ "|^".*\b(?:prio|tid|nid|[Ii]d)[=:]|(?i:^\W*(?:blocked|owned|held) by\b))re");
  static const Pattern lock(
      R"re((?i:lock|monitor|own|hold|wait).*(?:[\w$;]@(?:0x)?[[:xdigit:]]{2}|\(id=\d+\))|<0x\w+>)re");
  if (surely.is_in(line)) return true;
  if (is_log_record(line)) return false;
  const bool is_prose = line.ends_with('.') || line.ends_with('?');
  return header.is_in(line) || (!is_prose && (lock.is_in(line) || (has_state_word(line) && !contains(line, "NEW"))));
}

bool announces_deadlock(std::string_view line) {
  if (!contains(line, "eadlock") && !contains(line, "EADLOCK")) return false;
  static const Pattern found(
      R"((?i)deadlocks? (?:found|detected|report)|(?:found|detected).*deadlock|deadlocked thread)");
  static const Pattern none(R"((?i)\b(?:no|0|none|not|potential|end)\b)");
  return found.is_in(line) && !none.is_in(line);
}

}  // namespace dumpsleuth::threads
