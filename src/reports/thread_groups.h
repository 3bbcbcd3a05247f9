#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "src/wording/report.h"

namespace dumpsleuth {

using ThreadGroup = std::vector<ThreadIndex>;  // Never empty.

// The threads that share a role and a key, by role and then largest first.
template <typename KeyOf>
std::vector<ThreadGroup> group_threads(const Report& report, const KeyOf& key_of) {
  std::vector<ThreadGroup> groups;
  std::map<std::pair<Role, decltype(key_of(ThreadIndex{}))>, std::size_t> places;
  for (ThreadIndex index = 0; index < report.threads.size(); ++index) {
    const auto [place, is_new] = places.try_emplace({report.threads[index].role, key_of(index)}, groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(index);
  }
  std::stable_sort(groups.begin(), groups.end(), [&](const ThreadGroup& a, const ThreadGroup& b) {
    return std::pair(report.threads[a.front()].role, b.size()) < std::pair(report.threads[b.front()].role, a.size());
  });
  return groups;
}

// The threads that are not idle, by where they are in the application and the kind of thing they wait for.
std::vector<ThreadGroup> busy_groups(const Report& report);

// The names in short: "worker-*", or "http-nio-8080-exec-* and 2 others".
std::string name_pattern(const Report& report, std::span<const ThreadIndex> threads);

// "300 blocked on 5 pools", "2 working".
std::string group_state(const Report& report, std::span<const ThreadIndex> threads);

// The application's frame, or else the innermost; empty without a stack.
std::string location_text(const ReportThread& thread);

}  // namespace dumpsleuth
