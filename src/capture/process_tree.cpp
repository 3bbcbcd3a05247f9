#include "src/capture/process_tree.h"

#include <unistd.h>

#include <csignal>
#include <map>
#include <thread>

#include "src/capture/process.h"

namespace dumpsleuth::capture {

ProcessTree descendants() {
  std::multimap<pid_t, std::pair<pid_t, TaskStat>> children;
  for (const pid_t pid : all_pids()) {
    if (const auto stat = Process(pid).stat()) children.emplace(stat->parent, std::pair(pid, *stat));
  }
  ProcessTree tree;
  for (std::vector<pid_t> parents{::getpid()}; !parents.empty();) {
    const auto child = children.extract(parents.back());
    if (!child) {
      parents.pop_back();
      continue;
    }
    const auto& [pid, stat] = child.mapped();
    parents.push_back(pid);
    tree.cpu_seconds += stat.cpu_seconds + stat.ended_children_cpu_seconds;
    if (!stat.has_ended()) tree.living.push_back(pid);
  }
  return tree;
}

void end_descendants(Seconds grace) {
  constexpr Seconds kStep(0.05);
  for (const pid_t pid : descendants().living) ::kill(pid, SIGTERM);
  const Moment end_of_grace = now() + grace;
  // A process in uninterruptible I/O, or another user's, may outlast even SIGKILL.
  while (now() < end_of_grace + grace) {
    const std::vector<pid_t> left = descendants().living;
    if (left.empty()) return;
    if (now() >= end_of_grace) {
      for (const pid_t pid : left) ::kill(pid, SIGKILL);
    }
    std::this_thread::sleep_for(kStep);
  }
}

}  // namespace dumpsleuth::capture
