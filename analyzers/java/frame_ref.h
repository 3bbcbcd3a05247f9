#pragma once

#include <optional>

#include "parsers/frame.h"

namespace dumpsleuth {

// A frame of a stack that outlives this, or none. Works as an optional<Frame> does, in an eighth of its room.
class FrameRef {
 public:
  FrameRef() = default;
  // None when `found` is the stack's end.
  FrameRef(Stack stack, Stack::iterator found) : frame_(found != stack.end() ? &*found : nullptr) {}
  explicit FrameRef(const Frame* frame) : frame_(frame) {}

  bool has_value() const { return frame_ != nullptr; }
  explicit operator bool() const { return has_value(); }
  const Frame& operator*() const { return *frame_; }
  const Frame* operator->() const { return frame_; }
  Frame value_or(const Frame& otherwise) const { return has_value() ? *frame_ : otherwise; }
  operator std::optional<Frame>() const { return has_value() ? std::optional(*frame_) : std::nullopt; }

  bool operator==(const FrameRef& other) const {
    return frame_ == other.frame_ || (has_value() && other.has_value() && *frame_ == *other.frame_);
  }

 private:
  const Frame* frame_ = nullptr;
};

}  // namespace dumpsleuth
