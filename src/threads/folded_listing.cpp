#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analyzers/java/per_stack.h"
#include "src/output/escape.h"
#include "src/threads/listings.h"

namespace dumpsleuth {
namespace {

// Without the address that follows a hidden class's name, so that stacks from several JVMs merge.
std::string folded_frame(const Frame& frame) {
  const std::string_view class_name = frame.class_name.substr(0, frame.class_name.find_first_of("/+"));
  std::string text = inert(fmt::format("{}.{}", class_name, frame.method));
  std::ranges::replace(text, ';', ':');
  return text;
}

std::string folded_stack(Stack stack) {
  std::string text;
  for (std::size_t depth = stack.size(); depth > 0; --depth) {
    if (!text.empty()) text += ';';
    text += folded_frame(stack[depth - 1]);
  }
  return text;
}

}  // namespace

std::string folded_listing(std::span<const GroupedDump> dumps, bool with_idle) {
  PerStack<std::string> folded;
  std::map<std::string_view, std::size_t> counts;
  for (const GroupedDump& grouped : dumps) {
    for (const StackGroup& group : grouped.groups) {
      if (group.first().stack.empty() || (group.is_idle() && !with_idle)) continue;
      counts[folded.get(group.first().stack, folded_stack)] += group.threads.size();
    }
  }
  std::string text;
  for (const auto& [stack, count] : counts) text += fmt::format("{} {}\n", stack, count);
  return text;
}

}  // namespace dumpsleuth
