#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "analyzers/memory/labels.h"
#include "analyzers/memory/target.h"

namespace dumpsleuth {

// A value and what it holds, ready to print.
struct ValueView {
  enum class Kind : std::uint8_t { Unknown, Masked, Null, Primitive, Object };
  struct Text {
    std::string content;
    bool is_cut = false;
  };
  // std::string is a word that needs no quotes, such as an enum's constant or a duration.
  using Scalar = std::variant<std::monostate, bool, std::int64_t, double, Text, std::string>;

  std::string name;            // Its field, "[3]", or empty.
  std::vector<ValueView> key;  // One, for the value of a map's entry.
  Kind kind = Kind::Unknown;
  Scalar scalar;  // Of a primitive, and of an object that stands for one value.
  ObjectLabel object;
  std::optional<std::uint64_t> size;  // Of an array or a collection.
  std::vector<ValueView> members;
  bool has_more = false;  // Elements or entries were left out.
};

struct FrameView {
  std::string call;  // Empty for locals whose frame is unknown.
  std::vector<ValueView> locals;
};

struct InspectedObject {
  ValueView value;
  std::optional<std::uint64_t> shallow_bytes;
  std::vector<FrameView> frames;  // Of a thread.
};

struct InspectionOptions {
  std::size_t depth = 1;  // How many references away from the object its members are shown.
  std::size_t most = 10;  // Elements of each array or collection.
  bool show_secrets = false;
};

// The target's Class objects, then its other objects.
std::vector<InspectedObject> inspect(const Heap& heap, const Target& target, const InspectionOptions& options);

}  // namespace dumpsleuth
