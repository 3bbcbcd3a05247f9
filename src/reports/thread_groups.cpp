#include "src/reports/thread_groups.h"

#include <fmt/core.h>

#include <array>
#include <set>
#include <tuple>
#include <unordered_map>

#include "analyzers/stacks/frames.h"
#include "src/output/terminal.h"

namespace dumpsleuth {
namespace {

// Takes the leading run of digits off `text`, or else one character.
std::string_view take_name_part(std::string_view& text) {
  const std::string_view part = text.substr(0, std::max<std::size_t>(text.find_first_not_of("0123456789"), 1));
  text.remove_prefix(part.size());
  return part;
}

std::string without_numbers(std::string_view name) {
  std::string shape;
  while (!name.empty()) {
    const char first = take_name_part(name).front();
    shape += first >= '0' && first <= '9' ? '*' : first;
  }
  return shape;
}

// Both differ only in their numbers; those that differ become "*".
std::string common_pattern(std::string_view pattern, std::string_view name) {
  std::string common;
  while (!pattern.empty() && !name.empty()) {
    const std::string_view part = take_name_part(pattern);
    common += part == take_name_part(name) ? part : "*";
  }
  return common;
}

Frame location_of(const ReportThread& thread) {
  return thread.application_frame.value_or(thread.stack.empty() ? Frame{} : thread.stack.front());
}

}  // namespace

std::vector<ThreadGroup> busy_groups(const Report& report) {
  std::vector<ThreadGroup> groups = group_threads(report, [&](ThreadIndex index) {
    const ReportThread& thread = report.threads[index];
    const Frame frame = location_of(thread);
    const auto kind = thread.waits_for ? std::optional(report.resources[*thread.waits_for].kind) : std::nullopt;
    return std::tuple(frame.line, kind, frame.method, frame.class_name);
  });
  std::erase_if(groups, [&](const ThreadGroup& group) { return report.threads[group.front()].role == Role::Idle; });
  return groups;
}

std::string name_pattern(const Report& report, std::span<const ThreadIndex> threads) {
  struct Family {
    std::string pattern;
    std::size_t size = 0;
  };
  std::unordered_map<std::string, Family> families;
  const Family* largest = nullptr;
  for (const ThreadIndex index : threads) {
    const std::string& name = report.threads[index].name;
    Family& family = families[without_numbers(name)];
    family.pattern = family.size++ == 0 ? name : common_pattern(family.pattern, name);
    if (largest == nullptr || family.size > largest->size) largest = &family;
  }
  if (largest == nullptr) return {};
  std::string pattern = largest->pattern.empty() ? "(unnamed)" : largest->pattern;
  if (largest->size == threads.size()) return pattern;
  return fmt::format("{} and {}", pattern, counted(threads.size() - largest->size, "other"));
}

std::string group_state(const Report& report, std::span<const ThreadIndex> threads) {
  std::set<ResourceIndex> awaited;
  for (const ThreadIndex index : threads) {
    if (const auto resource = report.threads[index].waits_for) awaited.insert(*resource);
  }
  std::string state = fmt::format("{} {}", with_commas(threads.size()), to_string(report.threads[threads[0]].role));
  if (awaited.empty()) return state;
  const ReportResource& first = report.resources[*awaited.begin()];
  return state + " on " + (awaited.size() == 1 ? first.label : counted_resources(first.kind, awaited.size()));
}

std::string location_text(const ReportThread& thread) {
  const Frame frame = location_of(thread);
  return frame.class_name.empty() ? "" : to_string(frame);
}

std::string counted_resources(ResourceKind kind, std::size_t count) {
  // In the order of ResourceKind.
  constexpr std::array<std::string_view, 10> kNouns{
      "pool",        "monitor", "lock",     "read-write lock", "semaphore", "class initialisation",
      "thread exit", "future",  "executor", "carrier pool"};
  return counted(count, kNouns.at(static_cast<std::size_t>(kind)));
}

}  // namespace dumpsleuth
