#include "analyzers/memory/scalars.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

#include "analyzers/java/values.h"
#include "analyzers/privacy/secrets.h"

namespace dumpsleuth {
namespace {

constexpr auto kBoxes = std::to_array<std::string_view>(
    {"java.lang.Boolean", "java.lang.Byte", "java.lang.Character", "java.lang.Short", "java.lang.Integer",
     "java.lang.Long", "java.lang.Float", "java.lang.Double", "java.util.concurrent.atomic.AtomicBoolean",
     "java.util.concurrent.atomic.AtomicInteger", "java.util.concurrent.atomic.AtomicLong"});

// The double that prints as the float does: 0.1, not 0.10000000149011612.
double as_printed(float number) {
  const std::string digits = fmt::format("{}", number);
  double widened = number;
  std::from_chars(digits.data(), digits.data() + digits.size(), widened);
  return widened;
}

ValueView::Text text_of(std::string content, bool show_secrets) {
  constexpr std::size_t kMostBytes = 4'000;
  // Before the cut, which could take away what shows that the rest is a secret.
  if (!show_secrets) content = without_secrets(content);
  std::size_t size = std::min(content.size(), kMostBytes);
  while (size > 0 && (content[size] & 0xC0) == 0x80) --size;
  return {content.substr(0, size), size < content.size()};
}

ValueView::Scalar boxed_value(const JavaObject& box) {
  const std::optional<ObjectDetails> details = box.heap().contents()->details(box.id(), 0);
  if (!details || details->members.size() != 1) return {};
  Member value = details->members.front();
  if (box.class_name().ends_with("Boolean")) value.notation = Notation::Boolean;
  return scalar_of(value);
}

std::string duration_text(std::int64_t seconds, std::int64_t nanos) {
  // Less than no time is kept as whole seconds before, and nanoseconds after.
  const double exact = static_cast<double>(seconds) * 1e3 + static_cast<double>(nanos) / 1e6;
  return nanos == 0 ? fmt::format("{} s", seconds) : fmt::format("{} ms", exact);
}

}  // namespace

ValueView::Scalar scalar_of(const Member& primitive) {
  const Value value = primitive.value;
  if (value.kind == Value::Kind::Real) {
    const auto number = std::bit_cast<double>(value.bits);
    return primitive.notation == Notation::Float ? as_printed(static_cast<float>(number)) : number;
  }
  if (value.kind != Value::Kind::Integer) return {};
  if (primitive.notation == Notation::Boolean) return value.bits != 0;
  if (primitive.notation != Notation::Char) return static_cast<std::int64_t>(value.bits);
  const bool is_printable = value.bits >= ' ' && value.bits <= '~';
  return is_printable ? fmt::format("'{}'", static_cast<char>(value.bits)) : fmt::format("U+{:04X}", value.bits);
}

ValueView::Scalar scalar_of(const JavaObject& object, bool show_secrets) {
  const std::string_view name = object.class_name();
  if (name.empty() || name == "java.lang.String" || (show_secrets && name == "char[]")) {
    if (auto content = object.heap().text(object.id())) return text_of(std::move(*content), show_secrets);
  } else if (std::find(kBoxes.begin(), kBoxes.end(), name) != kBoxes.end()) {
    return boxed_value(object);
  } else if (name == "java.time.Duration") {
    const auto seconds = object["seconds"].integer();
    if (const auto nanos = object["nanos"].integer(); seconds && nanos) return duration_text(*seconds, *nanos);
  } else if (name == "java.net.InetSocketAddress") {
    if (auto address = host_and_port(object)) return std::move(*address);
  } else if (object.is_a("java.lang.Enum")) {
    if (auto constant = enum_name(object)) return std::move(*constant);
  }
  return {};
}

}  // namespace dumpsleuth
