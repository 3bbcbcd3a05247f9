#pragma once

#include <deque>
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

  // The same for a text that is not in the file and is unlikely to come again.
  std::string_view copy(std::string_view text);

  // A class name in the JVM's internal form ("java/lang/Object") with dots instead.
  std::string_view keep_dotted(std::string_view class_name);

  Stack keep(std::vector<Frame> frames) { return stacks_.emplace_back(std::move(frames)); }

 private:
  Bytes source_;
  std::deque<std::string> blocks_;  // Each is filled up to its capacity, so that it never moves its text.
  std::unordered_set<std::string_view> strings_;
  std::vector<std::vector<Frame>> stacks_;
};

// The frame's views may point into `text`.
using FrameParser = std::optional<Frame> (*)(std::string_view text, DumpStorage& storage);

// Collects one stack at a time. Dumps repeat themselves, so each distinct line is parsed once and each distinct stack
// is stored once.
class StackBuilder {
 public:
  explicit StackBuilder(DumpStorage& storage) : storage_(storage) {}

  // Adds the line if it is the one that followed the previous line last time, which spares most lines a look-up.
  bool add_if_expected(std::string_view text) {
    if (last_ == nullptr || last_->next == nullptr || last_->next->text != text) return false;
    last_ = last_->next;
    frames_.push_back(last_->frame);
    return true;
  }

  // False when the text is no frame. Leaves out what other JVMs and agents add to the stack that HotSpot would show.
  bool add(std::string_view text, FrameParser parse);

  std::size_t size() const { return frames_.size(); }
  const Frame& outermost() const { return *frames_.back(); }

  // The stack so far. The next frame starts a new one.
  Stack take();

 private:
  struct KnownLine {
    std::string_view text;
    const Frame* frame = nullptr;  // Lines that differ in a remark such as "(Compiled Code)" share one.
    KnownLine* next = nullptr;
  };
  bool is_left_out(const Frame& frame);

  using Frames = std::vector<const Frame*>;
  struct Hash {
    std::size_t operator()(const Frame& frame) const;
    std::size_t operator()(const Frames& frames) const;
  };

  DumpStorage& storage_;
  std::unordered_map<std::string_view, KnownLine> known_lines_;
  std::unordered_set<Frame, Hash> known_frames_;
  std::unordered_map<Frames, Stack, Hash> known_stacks_;
  Frames frames_;
  KnownLine* last_ = nullptr;
};

}  // namespace dumpsleuth::threads
