#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// The allow-list of heap.json: a string is kept only as one of these, and only the part that such a string needs.
namespace dumpsleuth {

enum class TextKind : std::uint8_t {
  ThreadName,  // Its stem (see thread_name_stem).
  Url,         // Scheme, hosts and ports.
  Host,        // A host's name or address.
  Scheme,      // "https".
  PoolKey,     // Nothing, unless it is a URL or "host:port".
  PoolName,    // As configured.
  CodeName,    // Of a class, a method, a source file or an enum constant.
  JarPath,     // The file's name.
  SqlState,
  StackTrace,  // Its frames, without the messages between them.
};

// What may be kept of the text; nothing when it is not of that kind. Idempotent, so heap.json reads as its heap does.
std::optional<std::string> allowed_text(TextKind kind, std::string_view text);

}  // namespace dumpsleuth
