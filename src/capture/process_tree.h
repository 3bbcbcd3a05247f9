#pragma once

#include <sys/types.h>

#include <vector>

#include "src/capture/clock.h"

// The processes that descend from this one. With PR_SET_CHILD_SUBREAPER, that includes daemons and orphans.
namespace dumpsleuth::capture {

struct ProcessTree {
  std::vector<pid_t> living;
  double cpu_seconds = 0;  // Theirs, and that of the children that they have waited for.
};

ProcessTree descendants();

// SIGTERM, and SIGKILL for those that are left after `grace`.
void end_descendants(Seconds grace);

}  // namespace dumpsleuth::capture
