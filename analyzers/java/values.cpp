#include "analyzers/java/values.h"

#include <fmt/core.h>

#include <algorithm>

namespace dumpsleuth {

std::optional<std::int64_t> milliseconds(const JavaObject& value) {
  const std::optional<std::int64_t> seconds = value["seconds"].integer();
  if (!seconds) return value.integer();
  constexpr std::int64_t kMostSeconds = std::int64_t{1} << 50;  // Duration holds more than milliseconds can.
  const auto nanos = static_cast<std::int32_t>(value["nanos"].integer().value_or(0));
  return std::clamp(*seconds, -kMostSeconds, kMostSeconds) * 1000 + nanos / 1'000'000;
}

std::optional<std::string> enum_name(const JavaObject& constant) { return constant["name"].text(TextKind::CodeName); }

std::optional<std::string> host_name(const JavaObject& inet_address) {
  const JavaObject holder = inet_address["holder"] ? inet_address["holder"] : inet_address;
  if (auto name = holder["hostName"].text(TextKind::Host); name && !name->empty()) return name;
  const auto bits = static_cast<std::uint32_t>(holder["address"].integer().value_or(0));
  if (bits == 0) return std::nullopt;
  return fmt::format("{}.{}.{}.{}", bits >> 24, (bits >> 16) & 0xFF, (bits >> 8) & 0xFF, bits & 0xFF);
}

std::optional<std::string> host_and_port(const JavaObject& address) {
  const JavaObject holder = address["holder.port"].integer() ? address["holder"] : address;
  const std::optional<std::int64_t> port = holder["port"].integer();
  if (!port) return std::nullopt;
  std::optional<std::string> host = holder.first_of({"host", "hostname", "hostName"}).text(TextKind::Host);
  if (!host) host = host_name(holder.first_of({"addr", "address"}));
  return fmt::format("{}:{}", host.value_or("?"), *port);
}

}  // namespace dumpsleuth
