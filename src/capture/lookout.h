#pragma once

#include <list>
#include <set>
#include <string>
#include <vector>

#include "src/capture/series.h"

namespace dumpsleuth::capture {

// Looks at the JVMs of a command again and again, and keeps the latest evidence of each in memory.
class Lookout {
 public:
  struct Watched {
    Series series;
    std::string name;
    std::string problem;             // Why the last look failed.
    int looks_to_skip = 0;           // After a failure, since requests queue up in a JVM that does not answer.
    std::string suspicion;           // What was held up at the last look; empty for nothing.
    bool was_proven = false;         // At the last look.
    std::set<std::string> unproven;  // The suspicions that a heap did not prove.
    bool has_heap = false;
  };

  // Each JVM's evidence goes to a folder of its own inside `folder`.
  explicit Lookout(std::string folder) : folder_(std::move(folder)) {}

  // Whether a deadlock is proven among these processes, and was there at the look before.
  bool look(const std::vector<pid_t>& pids);
  // The command has worked since the last look, so what was seen then is history.
  void forget();

  // For the end: one more dump of each JVM. Returns whether a series is still too short.
  bool extend_series(const std::vector<pid_t>& pids);
  void take_heaps();
  std::list<Watched>& watched() { return watched_; }

 private:
  void find_jvms(const std::vector<pid_t>& pids);

  std::string folder_;
  std::list<Watched> watched_;
};

}  // namespace dumpsleuth::capture
