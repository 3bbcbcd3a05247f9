#include "parsers/threads/json/shared_stacks.h"

#include <algorithm>
#include <unordered_map>

#include "parsers/threads/scan.h"

// No string of JSON has a line end in it, so the start of a line is outside all strings.
namespace dumpsleuth::threads {
namespace {

// Up to and with the first bracket that starts a line, or nothing if one that does not comes first.
std::string_view array_of_lines(std::string_view text) {
  const std::size_t close = text.find(']');
  if (close == kNowhere || text[text.find_last_not_of(' ', close - 1)] != '\n') return {};
  return text.substr(0, close + 1);
}

}  // namespace

CondensedDump with_shared_stacks(std::string_view document) {
  CondensedDump condensed;
  std::string& json = condensed.json;
  json.reserve(document.size());  // What is not filled takes no memory.
  std::unordered_map<std::string_view, std::size_t> numbers;
  std::size_t rest_to_try = document.size();  // So that no text is searched twice.
  while (!document.empty()) {
    document.remove_prefix(std::min(document.find_first_not_of(' '), document.size()));
    const bool is_stack = document.size() <= rest_to_try && document.starts_with("\"stack\": [");
    const std::string_view stack = is_stack ? array_of_lines(document) : std::string_view();
    if (stack.empty()) {
      const std::string_view line = document.substr(0, std::min(document.find('\n'), document.size() - 1) + 1);
      if (is_stack) rest_to_try = after(document, "]").size();
      const bool is_threads_time = condensed.stacks > 0 && line.starts_with("\"time\": \"") && line.ends_with("Z\",\n");
      if (!is_threads_time) json += line;
      document.remove_prefix(line.size());
      continue;
    }
    const auto [known, is_new] = numbers.try_emplace(stack, numbers.size());
    json.append("\"").append(kStackNumberKey).append("\":").append(std::to_string(known->second));
    if (is_new) json.append(",").append(stack);
    document.remove_prefix(stack.size());
    ++condensed.stacks;
  }
  return condensed;
}

}  // namespace dumpsleuth::threads
