#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "analyzers/java/object.h"

namespace dumpsleuth {

// A java.time.Duration, an Instant (since the epoch) or a plain number of milliseconds.
std::optional<std::int64_t> milliseconds(const JavaObject& value);

std::optional<std::string> enum_name(const JavaObject& constant);

// An InetAddress's host name, or else its IPv4 address.
std::optional<std::string> host_name(const JavaObject& inet_address);

// "host:port" of an InetSocketAddress, or of any object with such fields as `host` and `port`.
std::optional<std::string> host_and_port(const JavaObject& address);

}  // namespace dumpsleuth
