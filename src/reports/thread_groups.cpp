#include "src/reports/thread_groups.h"

#include <fmt/core.h>

#include <set>
#include <tuple>

#include "analyzers/java/frames.h"
#include "src/output/terminal.h"
#include "src/wording/resources.h"

namespace dumpsleuth {
namespace {

Frame location_of(const ReportThread& thread) {
  if (thread.application_frame || thread.stack.empty()) return thread.application_frame.value_or(Frame{});
  return innermost_shown_frame(thread.stack).value_or(thread.stack.front());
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
  std::vector<std::string_view> names;
  names.reserve(threads.size());
  for (const ThreadIndex thread : threads) names.push_back(report.threads[thread].name);
  return names_in_short(names);
}

std::string group_state(const Report& report, std::span<const ThreadIndex> threads) {
  std::set<ResourceIndex> awaited;
  for (const ThreadIndex index : threads) {
    if (const auto resource = report.threads[index].waits_for) awaited.insert(*resource);
  }
  Role role = report.threads[threads[0]].role;
  if ((role == Role::Unknown || role == Role::Working) && !awaited.empty()) role = Role::Waiting;
  std::string state = fmt::format("{} {}", with_commas(threads.size()), to_string(role));
  if (awaited.empty()) return state;
  const ReportResource& first = report.resources[*awaited.begin()];
  return state + " on " + (awaited.size() == 1 ? first.label : counted_resources(first.kind, awaited.size()));
}

std::string location_text(const ReportThread& thread) {
  const Frame frame = location_of(thread);
  return frame.class_name.empty() ? "" : to_string(frame);
}

}  // namespace dumpsleuth
