#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "analyzers/java/frame_ref.h"

namespace dumpsleuth {

// A call to look for. The class is matched by is_named; an empty class or method matches any.
struct Call {
  std::string_view class_name;
  std::string_view method;
};

bool matches(const Frame& frame, const Call& call);
bool matches_any(const Frame& frame, std::span<const Call> calls);

// The index of the innermost frame that is one of the calls.
std::optional<std::size_t> find_call(Stack stack, std::span<const Call> calls);
bool has_call(Stack stack, std::initializer_list<Call> calls);
// Whether the stack starts with these calls, in this order.
bool starts_with_calls(Stack stack, std::initializer_list<Call> calls);
// Whether the name of some frame's class contains the text.
bool has_class_with(Stack stack, std::string_view text);

// Whether the frame is the JDK's or generated. Some captures leave such frames out.
bool may_be_hidden(const Frame& frame);
// The innermost frame that every kind of capture shows.
FrameRef innermost_shown_frame(Stack stack);

// Whether two captures show the same calls. They differ in the hidden frames that they list, and one may be cut.
bool same_calls(Stack a, Stack b, bool may_be_cut);

bool is_lambda(const Frame& frame);
bool same_method(const Frame& a, const Frame& b);

// "OrderService.place"
std::string method_name(const Frame& frame);
// "com.shop.OrderService.place(OrderService.java:42)"
std::string to_string(const Frame& frame);

}  // namespace dumpsleuth
