#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/capture/clock.h"

namespace dumpsleuth::capture {

// A child that runs as if we were not there: with our input, output and process group, and the signals that we are
// sent. Its orphans become our children. There can be one.
class WrappedCommand {
 public:
  // Throws CaptureError.
  explicit WrappedCommand(std::vector<std::string> words);

  // Whether it has ended, by then or before.
  bool wait_until(Moment deadline);
  // Once it has ended: returns its exit status, or dies of the signal that it died of.
  int end_likewise() const;

 private:
  std::optional<int> status_;
};

}  // namespace dumpsleuth::capture
