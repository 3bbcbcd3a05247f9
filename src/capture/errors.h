#pragma once

#include <stdexcept>

namespace dumpsleuth::capture {

// Something could not be captured. The message is one line: the cause, and what to try.
class CaptureError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The JVM is there, and did not answer in time.
class NoAnswer : public CaptureError {
 public:
  using CaptureError::CaptureError;
};

}  // namespace dumpsleuth::capture
