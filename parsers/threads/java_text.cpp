#include "parsers/threads/java_text.h"

#include <algorithm>
#include <ctime>
#include <string>

#include "parsers/threads/scan.h"

namespace dumpsleuth::threads {
namespace {

// Android writes "java.lang.Class<a.B>".
std::string_view lock_class(std::string_view name, DumpStorage& storage) {
  if (!skip(name, "java.lang.Class<")) return storage.keep_dotted(name);
  return storage.keep(std::string("java.lang.Class for ").append(before(name, ">")));
}

LockRef parse_identity(std::string_view text, DumpStorage& storage) {
  const std::size_t at = text.rfind('@');
  if (at == kNowhere || contains(text, "&")) return {};  // An entity of HTML would spoil the class's name.
  return {hex_at(text.substr(at + 1)).value_or(0), storage.keep_dotted(text.substr(0, at))};
}

std::optional<int> zone_offset_seconds(std::string_view zone) {
  if (zone.empty() || zone == "Z" || zone == "UTC") return 0;
  const int sign = zone.front() == '-' ? -1 : 1;
  if (!skip(zone, "+") && !skip(zone, "-")) return std::nullopt;
  if (zone.size() != 4 && zone.size() != 5) return std::nullopt;
  const auto hours = integer_at(zone.substr(0, 2));
  const auto minutes = integer_at(zone.substr(zone.size() - 2));
  if (!hours || !minutes) return std::nullopt;
  return sign * static_cast<int>(*hours * 3600 + *minutes * 60);
}

}  // namespace

LockRef parse_lock(std::string_view text, DumpStorage& storage) {
  text = trim(text);
  LockRef lock;
  if (skip(text, "<")) {
    skip(text, "@addr=");  // Android, for an object that has no hash yet.
    const std::string_view inside = before(text, ">");
    if (contains(inside, "@")) return parse_identity(inside, storage);
    if (!contains(inside, " ")) lock.id = hex_at(inside).value_or(0);  // Else "<no object reference available>".
    text = after(text, ">");
    skip(text, ",");
    text = trim(text);
  } else if (!text.starts_with('(')) {
    return parse_identity(first_word(text), storage);
  }
  if (!skip(text, "(a ")) return lock;
  const std::string_view name = before(text, ")");
  if (contains(name, "@")) return parse_identity(name, storage);
  lock.class_name = lock_class(name, storage);
  return lock;
}

ThreadState parse_state(std::string_view text) {
  const std::string_view word = first_word(text);
  for (const ThreadState state : kJavaStates) {
    if (word == to_string(state)) return state;
  }
  return ThreadState::Unknown;
}

std::optional<double> parse_time(std::string_view text) {
  std::tm time{};
  const auto field = [&text](int& value, std::string_view separators) {
    const auto number = take_integer<std::uint16_t>(text);
    const std::size_t next = text.find_first_not_of(separators);
    if (!number || next == 0 || next == kNowhere) return false;
    value = *number;
    text.remove_prefix(next);
    return true;
  };
  if (!field(time.tm_year, "-/") || !field(time.tm_mon, "-/") || !field(time.tm_mday, "T at") ||
      !field(time.tm_hour, ":") || !field(time.tm_min, ":")) {
    return std::nullopt;
  }
  const std::optional<double> seconds = decimal_at(text);
  const std::size_t zone = std::min(text.find_first_not_of("0123456789.,:"), text.size());
  const std::optional<int> offset = zone_offset_seconds(trim(text.substr(zone)));
  if (!seconds || !offset || time.tm_year < 1970) return std::nullopt;
  time.tm_year -= 1900;
  time.tm_mon -= 1;
  return static_cast<double>(timegm(&time) - *offset) + *seconds;
}

}  // namespace dumpsleuth::threads
