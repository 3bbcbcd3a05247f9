#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "parsers/frame.h"
#include "parsers/input/input_file.h"

namespace dumpsleuth::threads {

// Owns what the dumps of one file point into.
class DumpStorage {
 public:
  explicit DumpStorage(Bytes source) : source_(std::move(source)) {}

  // A view of the same text that lasts as long as the storage. Copies only what is not part of the file.
  std::string_view keep(std::string_view text);

  // A class name in the JVM's internal form ("java/lang/Object") with dots instead.
  std::string_view keep_dotted(std::string_view class_name);

  Stack keep(std::vector<Frame> frames) { return stacks_.emplace_back(std::move(frames)); }

 private:
  Bytes source_;
  std::unordered_set<std::string> strings_;
  std::vector<std::vector<Frame>> stacks_;
};

// The frame's views may point into `text`.
using FrameParser = std::optional<Frame> (*)(std::string_view text, DumpStorage& storage);

// Collects one stack at a time. Dumps repeat themselves, so each distinct line is parsed once and each distinct stack
// is stored once.
class StackBuilder {
 public:
  explicit StackBuilder(DumpStorage& storage) : storage_(storage) {}

  // Adds the line if it is the one that followed the previous frame last time, which spares most lines a look-up.
  bool add_if_expected(std::string_view text) {
    KnownFrame* expected = frames_.empty() ? nullptr : frames_.back()->caller;
    if (expected == nullptr || expected->text != text) return false;
    frames_.push_back(expected);
    return true;
  }

  // False when the text is no frame.
  bool add(std::string_view text, FrameParser parse);

  std::size_t size() const { return frames_.size(); }
  const Frame& outermost() const { return frames_.back()->frame; }

  // The stack so far. The next frame starts a new one.
  Stack take();

 private:
  struct KnownFrame {
    std::string_view text;
    Frame frame;
    KnownFrame* caller = nullptr;
  };
  using Frames = std::vector<KnownFrame*>;
  struct FramesHash {
    std::size_t operator()(const Frames& frames) const;
  };

  DumpStorage& storage_;
  std::unordered_map<std::string_view, KnownFrame> known_frames_;
  std::unordered_map<Frames, Stack, FramesHash> known_stacks_;
  Frames frames_;
};

}  // namespace dumpsleuth::threads
