#pragma once

#include <span>
#include <string_view>

namespace dumpsleuth {

// One Java call. The text belongs to the dump that the frame came from.
struct Frame {
  static constexpr int kUnknownLine = 0;
  static constexpr int kNative = -1;

  std::string_view class_name;  // Dotted, without module or class loader: "java.lang.Thread".
  std::string_view method;
  std::string_view file;  // Empty when unknown.
  int line = kUnknownLine;

  bool operator==(const Frame&) const = default;
};

// Innermost call first. Readers let equal stacks of one file share their frames, so work can be cached by data().
using Stack = std::span<const Frame>;

}  // namespace dumpsleuth
