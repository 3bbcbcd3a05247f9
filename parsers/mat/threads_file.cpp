#include "parsers/mat/threads_file.h"

#include <fmt/core.h>

#include <climits>
#include <vector>

#include "parsers/error.h"
#include "parsers/mat/table.h"

namespace dumpsleuth::mat {
namespace {

std::optional<ObjectLabel> parse_thread_line(std::string_view line) {
  constexpr std::string_view kStart = "Thread 0x";
  return line.starts_with(kStart) ? parse_object(line.substr(kStart.size() - 2)) : std::nullopt;
}

// "objectId=0x1f8, line=2", where the line is the frame's index.
std::optional<Local> parse_local_line(std::string_view line) {
  constexpr std::string_view kStart = "objectId=";
  constexpr std::string_view kMiddle = ", line=";
  const std::size_t middle = line.find(kMiddle);
  if (!line.starts_with(kStart) || middle == std::string_view::npos) return std::nullopt;
  const auto object = parse_object(line.substr(kStart.size(), middle - kStart.size()));
  const auto frame = parse_integer(line.substr(middle + kMiddle.size()));
  if (!object || !frame) return std::nullopt;
  return Local{object->address, *frame >= 0 && *frame <= INT_MAX ? static_cast<int>(*frame) : -1};
}

}  // namespace

bool is_threads_file(std::string_view text) {
  std::string_view head = trim(head_of(text));
  return parse_thread_line(trim(take_line(head))).has_value();
}

void read_threads_file(std::string_view file, std::string_view text, Facts& facts) {
  text = text.substr(0, text.rfind('\n') + 1);
  std::optional<Facts::Node> thread;
  std::vector<Frame> stack;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = trim(take_line(text));
    facts.read_from(file, number);
    if (const auto label = parse_thread_line(line)) {
      if (thread) facts.set_stack(*thread, stack);
      stack.clear();
      thread = facts.object(*label);
      facts.add_thread(*thread);
    } else if (line.starts_with("at ")) {
      stack.push_back(parse_frame(line).value_or(Frame{}));
    } else if (const auto local = parse_local_line(line); local && thread) {
      if (local->object != 0) facts.add_local(*thread, facts.object({local->object}), local->frame);
    } else if (!line.empty() && line != "locals:") {
      throw InputError(fmt::format("{}:{}", file, number), "is not a line of a MAT .threads file");
    }
  }
  if (thread) facts.set_stack(*thread, stack);
}

}  // namespace dumpsleuth::mat
