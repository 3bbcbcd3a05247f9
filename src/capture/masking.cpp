#include "src/capture/masking.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "analyzers/privacy/secrets.h"
#include "parsers/threads/scan.h"

namespace dumpsleuth::capture {
namespace {

std::string with_each_line(std::string_view text, std::string (*change)(std::string_view)) {
  std::string result;
  result.reserve(text.size());
  result += change(threads::before(text, "\n"));
  while (threads::skip_past(text, "\n")) result.append("\n").append(change(threads::before(text, "\n")));
  return result;
}

// Names are in quotes, and may have quotes and line breaks of their own.
std::string masked_dump_line(std::string_view line) {
  const std::size_t open = line.find('"');
  if (open == line.npos) {
    const bool is_the_jvms = line.starts_with("\tat ") || line.starts_with("\t- ") || line.starts_with("0x");
    return is_the_jvms ? std::string(line) : without_personal_data(line);
  }
  const std::size_t close = line.rfind('"');
  std::string masked = without_personal_data(line.substr(0, open)) + '"';
  if (close > open) masked += without_personal_data(line.substr(open + 1, close - open - 1)) + '"';
  const std::string_view rest = line.substr(close + 1);
  return masked + (threads::contains(rest, " nid=") ? std::string(rest) : without_personal_data(rest));
}

// The JVM writes a member to a line. A container's name is the application's choice too.
std::string masked_json_line(std::string_view line) {
  std::string_view rest = threads::trim(line);
  const bool is_named = threads::skip(rest, R"("name": )") || threads::skip(rest, R"("container": )") ||
                        threads::skip(rest, R"("parent": )");
  if (!is_named || !rest.starts_with('"')) return std::string(line);
  const std::string_view literal = rest.substr(0, rest.rfind('"') + 1);
  const nlohmann::json name = nlohmann::json::parse(literal, nullptr, false);
  const std::string masked = name.is_string() ? without_personal_data(name.get<std::string>()) : std::string(kMask);
  if (name == masked) return std::string(line);
  return std::string(line).replace(
      literal.data() - line.data(), literal.size(),
      nlohmann::json(masked).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

}  // namespace

std::string masked_thread_dump(std::string_view dump) { return with_each_line(dump, masked_dump_line); }

std::string masked_json_dump(std::string_view dump) { return with_each_line(dump, masked_json_line); }

std::string masked_system_name(std::string_view name) {
  const auto is_plain = [](char c) {
    return threads::is_letter(c) || threads::is_digit(c) || c == ' ' || c == '#' || c == '-' || c == '_';
  };
  return without_personal_data({name.begin(), std::find_if_not(name.begin(), name.end(), is_plain)});
}

}  // namespace dumpsleuth::capture
