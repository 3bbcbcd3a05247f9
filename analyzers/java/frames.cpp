#include "analyzers/java/frames.h"

#include <fmt/core.h>

#include <algorithm>

#include "analyzers/java/names.h"

namespace dumpsleuth {
namespace {

bool is_generated(const Frame& frame) {
  const std::size_t mark = frame.class_name.find("$$");
  // Scala's anonymous classes and Kotlin's inlined ones are written by people.
  const auto goes_on_with = [&](std::string_view text) { return frame.class_name.substr(mark + 2).starts_with(text); };
  if (mark != std::string_view::npos) return !goes_on_with("anon") && !goes_on_with("inlined");
  return frame.class_name.find("$Proxy") != std::string_view::npos;
}

}  // namespace

bool matches(const Frame& frame, const Call& call) {
  return (call.method.empty() || frame.method == call.method) &&
         (call.class_name.empty() || is_named(frame.class_name, call.class_name));
}

bool matches_any(const Frame& frame, std::span<const Call> calls) {
  return std::any_of(calls.begin(), calls.end(), [&](const Call& call) { return matches(frame, call); });
}

std::optional<std::size_t> find_call(Stack stack, std::span<const Call> calls) {
  for (std::size_t index = 0; index < stack.size() && !calls.empty(); ++index) {
    if (matches_any(stack[index], calls)) return index;
  }
  return std::nullopt;
}

bool has_call(Stack stack, std::initializer_list<Call> calls) {
  return find_call(stack, {calls.begin(), calls.size()}).has_value();
}

bool starts_with_calls(Stack stack, std::initializer_list<Call> calls) {
  return stack.size() >= calls.size() &&
         std::equal(calls.begin(), calls.end(), stack.begin(),
                    [](const Call& call, const Frame& frame) { return matches(frame, call); });
}

bool has_class_with(Stack stack, std::string_view text) {
  return std::any_of(stack.begin(), stack.end(),
                     [&](const Frame& frame) { return frame.class_name.find(text) != std::string_view::npos; });
}

bool may_be_hidden(const Frame& frame) { return is_generated(frame) || is_jdk_class(frame.class_name); }

FrameRef innermost_shown_frame(Stack stack) { return {stack, std::ranges::find_if_not(stack, may_be_hidden)}; }

bool same_calls(Stack a, Stack b, bool may_be_cut) {
  auto left = a.begin();
  auto right = b.begin();
  for (;; ++left, ++right) {
    left = std::find_if_not(left, a.end(), may_be_hidden);
    right = std::find_if_not(right, b.end(), may_be_hidden);
    if (left == a.end() || right == b.end()) return may_be_cut || (left == a.end() && right == b.end());
    const bool lines_differ = left->line > 0 && right->line > 0 && left->line != right->line;
    if (lines_differ || !same_method(*left, *right)) return false;
  }
}

bool is_lambda(const Frame& frame) {
  return frame.method.starts_with("lambda$") || frame.class_name.find("$$Lambda") != std::string_view::npos;
}

bool same_method(const Frame& a, const Frame& b) { return a.method == b.method && a.class_name == b.class_name; }

std::string method_name(const Frame& frame) {
  return fmt::format("{}.{}", simple_name(frame.class_name), frame.method);
}

std::string to_string(const Frame& frame) {
  std::string place(frame.file.empty() ? "Unknown Source" : frame.file);
  if (frame.line == Frame::kNative) place = "Native Method";
  if (frame.line > 0) place += fmt::format(":{}", frame.line);
  return fmt::format("{}.{}({})", frame.class_name, frame.method, place);
}

}  // namespace dumpsleuth
