#include "analyzers/privacy/allowed_text.h"

#include <algorithm>
#include <cctype>

#include "analyzers/privacy/endpoints.h"
#include "analyzers/privacy/secrets.h"
#include "analyzers/privacy/thread_names.h"

namespace dumpsleuth {
namespace {

// The text, if it has at most `longest` bytes and only letters, digits and the given marks.
std::optional<std::string> if_made_of(std::string_view text, std::string_view marks, std::size_t longest) {
  const auto is_allowed = [&](unsigned char c) {
    return std::isalnum(c) != 0 || c > 0x7F || marks.find(c) != marks.npos;
  };
  if (text.size() > longest || !std::all_of(text.begin(), text.end(), is_allowed)) return std::nullopt;
  return std::string(text);
}

std::string frames_of_trace(std::string_view text) {
  constexpr std::string_view kStart = "\tat ";
  std::string frames;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (!line.starts_with(kStart) || !line.ends_with(')')) continue;
    line.remove_prefix(kStart.size());
    if (if_made_of(line, "_$./<>():@- ", 1000)) frames.append(kStart).append(line).append("\n");
  }
  return frames;
}

}  // namespace

std::optional<std::string> allowed_text(TextKind kind, std::string_view text) {
  switch (kind) {
    case TextKind::ThreadName:
      return thread_name_stem(text);
    case TextKind::Url:
      return endpoint_of_url(text);
    case TextKind::Host:
      return endpoint_of_host(text);
    case TextKind::Scheme:
      return if_made_of(text, "+-.", 20);
    case TextKind::PoolKey:
      return endpoint_of_key(text);
    case TextKind::PoolName:
      // Some frameworks name a pool after its URL.
      if (text.starts_with("jdbc:") || text.find("://") != text.npos) return endpoint_of_url(text);
      return without_personal_data(text);
    case TextKind::CodeName:
      return if_made_of(text, "_$./<>[]+- ", 1000);
    case TextKind::JarPath:
      if (!text.ends_with(".jar")) return std::nullopt;
      return if_made_of(text.substr(text.find_last_of("/\\") + 1), "_.+-", 255);
    case TextKind::SqlState:
      return if_made_of(text, "", 5);
    case TextKind::StackTrace:
      return frames_of_trace(text);
  }
  return std::nullopt;
}

}  // namespace dumpsleuth
