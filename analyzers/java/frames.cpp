#include "analyzers/java/frames.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "analyzers/java/names.h"

namespace dumpsleuth {
namespace {

// Matched anywhere in a class's name, since libraries get relocated.
constexpr auto kLibraryPackages = std::to_array<std::string_view>({
    "org.apache.commons.",
    "org.apache.tomcat.",
    "org.apache.catalina.",
    "org.apache.coyote.",
    "org.apache.http.",
    "org.apache.hc.",
    "org.apache.dubbo.",
    "org.apache.ibatis.",
    "org.apache.logging.",
    "org.apache.log4j.",
    "org.apache.kafka.clients.",
    "org.springframework.",
    "org.hibernate.",
    "org.mybatis.",
    "com.baomidou.",
    "org.jooq.",
    "org.jdbi.",
    "org.aspectj.",
    "net.sf.cglib.",
    "net.bytebuddy.",
    "redis.clients.",
    "io.lettuce.",
    "org.redisson.",
    "com.zaxxer.",
    "com.alibaba.druid.",
    "com.alibaba.dubbo.",
    "com.mchange.",
    "com.mongodb.",
    "org.bson.",
    "org.postgresql.",
    "com.mysql.",
    "org.mariadb.",
    "oracle.jdbc.",
    "oracle.net.",
    "org.h2.",
    "com.microsoft.sqlserver.",
    "io.netty.",
    "org.jboss.netty.",
    "org.jboss.threads.",
    "io.grpc.",
    "io.undertow.",
    "org.xnio.",
    "org.eclipse.jetty.",
    "com.google.common.",
    "ch.qos.logback.",
    "org.slf4j.",
    "reactor.core.",
    "io.reactivex.",
    "okhttp3.",
    "okio.",
    "feign.",
    "jakarta.",
    "kotlinx.",
    "scala.concurrent.",
    "io.micrometer.",
    ".pool2.",
    ".pool.impl.",
    ".dbcp2.",
    ".dbcp.",
    ".hikari.",
});

bool is_generated(const Frame& frame) {
  return frame.class_name.find("$$") != std::string_view::npos ||
         frame.class_name.find("$Proxy") != std::string_view::npos;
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
  for (std::size_t index = 0; index < stack.size(); ++index) {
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

bool is_application_frame(const Frame& frame) {
  return !may_be_hidden(frame) &&
         std::none_of(kLibraryPackages.begin(), kLibraryPackages.end(), [&](std::string_view package) {
           return frame.class_name.find(package) != std::string_view::npos;
         });
}

std::optional<Frame> application_frame(Stack stack) {
  const auto found = std::find_if(stack.begin(), stack.end(), is_application_frame);
  return found == stack.end() ? std::nullopt : std::optional(*found);
}

std::vector<Frame> application_calls(Stack stack, std::size_t most) {
  std::vector<Frame> calls;
  for (auto frame = stack.begin(); frame != stack.end() && calls.size() < most; ++frame) {
    if (!has_call(calls, {{frame->class_name, ""}}) && is_application_frame(*frame)) calls.push_back(*frame);
  }
  return calls;
}

std::optional<Frame> innermost_shown_frame(Stack stack) {
  const auto found = std::find_if_not(stack.begin(), stack.end(), may_be_hidden);
  return found == stack.end() ? std::nullopt : std::optional(*found);
}

bool same_calls(Stack a, Stack b, bool may_be_cut) {
  auto left = a.begin();
  auto right = b.begin();
  for (;; ++left, ++right) {
    left = std::find_if_not(left, a.end(), may_be_hidden);
    right = std::find_if_not(right, b.end(), may_be_hidden);
    if (left == a.end() || right == b.end()) return may_be_cut || (left == a.end() && right == b.end());
    const bool lines_differ = left->line > 0 && right->line > 0 && left->line != right->line;
    if (lines_differ || left->method != right->method || left->class_name != right->class_name) return false;
  }
}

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
