#include "parsers/threads/dump_storage.h"

#include <algorithm>
#include <functional>

#include "parsers/threads/scan.h"

namespace dumpsleuth::threads {

std::string_view DumpStorage::keep(std::string_view text) {
  const std::string_view source = source_.view;
  const std::less_equal<> ordered;
  if (ordered(source.data(), text.data()) && ordered(text.data() + text.size(), source.data() + source.size())) {
    return text;
  }
  const auto known = strings_.find(text);
  return known != strings_.end() ? *known : *strings_.insert(copy(text)).first;
}

std::string_view DumpStorage::copy(std::string_view text) {
  constexpr std::size_t kBlockBytes = 16'384;
  if (blocks_.empty() || blocks_.back().capacity() - blocks_.back().size() < text.size()) {
    blocks_.emplace_back().reserve(std::max(kBlockBytes, text.size()));
  }
  const std::string_view block = blocks_.back().append(text);
  return block.substr(block.size() - text.size());
}

std::string_view DumpStorage::keep_dotted(std::string_view class_name) {
  if (!contains(class_name, "/")) return keep(class_name);
  std::string dotted(class_name);
  for (std::size_t i = 0; i + 1 < dotted.size(); ++i) {
    // A slash before a digit belongs to a hidden class's name: Main$$Lambda/0x0001.
    if (dotted[i] == '/' && !is_digit(dotted[i + 1])) dotted[i] = '.';
  }
  return keep(dotted);
}

bool StackBuilder::add(std::string_view text, FrameParser parse) {
  if (add_if_expected(text)) return true;
  auto known = known_lines_.find(text);
  if (known == known_lines_.end()) {
    std::optional<Frame> frame = parse(text, storage_);
    if (!frame) return false;
    const std::string_view kept = storage_.keep(text);
    if (kept.data() != text.data()) frame = parse(kept, storage_);
    known = known_lines_.emplace(kept, KnownLine{kept, &*known_frames_.insert(*frame).first}).first;
  }
  if (is_left_out(*known->second.frame)) return true;
  if (last_ != nullptr) last_->next = &known->second;
  last_ = &known->second;
  frames_.push_back(last_->frame);
  return true;
}

bool StackBuilder::is_left_out(const Frame& frame) {
  // A native image has monitors written in Java, so the frames inside them would look like a wait for something else.
  if (frame.class_name.starts_with("com.oracle.svm.core.monitor.")) {
    frames_.clear();
    last_ = nullptr;
  }
  if (frame.class_name.starts_with("com.oracle.svm.core.") || frame.class_name.starts_with("jrockit.vm.")) return true;
  // The wrapper of a native method that an agent has renamed.
  return last_ != nullptr && last_->frame->line == Frame::kNative && frame.line == Frame::kUnknownLine &&
         last_->frame->method == frame.method && contains(last_->text, ".$$");
}

Stack StackBuilder::take() {
  if (frames_.empty()) return {};
  const auto [known, is_new] = known_stacks_.try_emplace(frames_);
  if (is_new) {
    std::vector<Frame> frames;
    frames.reserve(frames_.size());
    for (const Frame* frame : frames_) frames.push_back(*frame);
    known->second = storage_.keep(std::move(frames));
  }
  frames_.clear();
  last_ = nullptr;
  return known->second;
}

std::size_t StackBuilder::Hash::operator()(const Frame& frame) const {
  const std::hash<std::string_view> hash;
  return ((hash(frame.class_name) * 31 + hash(frame.method)) * 31 + hash(frame.file)) * 31 + frame.line;
}

std::size_t StackBuilder::Hash::operator()(const Frames& frames) const {
  const std::string_view bytes(reinterpret_cast<const char*>(frames.data()), frames.size() * sizeof(void*));
  return std::hash<std::string_view>()(bytes);
}

}  // namespace dumpsleuth::threads
