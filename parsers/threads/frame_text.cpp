#include "parsers/threads/frame_text.h"

#include <algorithm>
#include <array>

#include "parsers/threads/scan.h"

namespace dumpsleuth::threads {
namespace {

constexpr std::array<std::string_view, 6> kNativePlaces{"Native Method", "Native method",   "native method",
                                                        "native",        "[native method]", "(native)"};
constexpr std::array<std::string_view, 6> kUnknownPlaces{"Unknown Source", "Compiled Code", "SourceFile",
                                                         "<generated>",    "Unknown",       "not available"};
constexpr std::array<std::string_view, 6> kBeforeLineNumber{
    ".java:", ".kt:", ".scala:", ".groovy:", ".clj:", " line: "};

// A frame's text, taken apart.
struct CallText {
  std::string_view call;  // "app//a.B.run"
  std::string_view place;
};

std::string_view class_in(std::string_view text, DumpStorage& storage) {
  std::size_t slash = text.rfind('/');
  const bool is_hidden_class = slash != kNowhere && slash + 1 < text.size() && is_digit(text[slash + 1]);
  if (is_hidden_class) slash = text.substr(0, slash).rfind('/');
  if (slash == kNowhere) return text;
  // A module has no classes outside a package, so without dots the slashes are those of the JVM's internal form.
  const bool is_internal = !contains(text, ".") && !contains(text, "//");
  return is_internal ? storage.keep_dotted(text) : text.substr(slash + 1);
}

// False when the text does not look like a place in the source.
bool read_place(std::string_view place, Frame& frame) {
  place.remove_prefix(place.rfind('/') + 1);
  if (std::ranges::count(kNativePlaces, place) > 0) {
    frame.line = Frame::kNative;
    return true;
  }
  const std::size_t colon = place.rfind(':');
  const auto line = colon == kNowhere ? std::nullopt : integer_at(trim(place.substr(colon + 1)));
  const std::string_view file = place.substr(0, colon);
  if (file == "Unknown Source") return true;
  frame.file = file;
  if (line > 0 && line <= INT32_MAX) frame.line = static_cast<int>(*line);
  return std::ranges::count(kUnknownPlaces, file) > 0 || (!contains(file, " ") && (line || contains(file, ".")));
}

// Loggers add the jar ("~[a.jar:1.0]"), JRockit "[inlined]", and GraalVM puts registers first.
std::string_view without_remarks(std::string_view text) {
  if (skip_past(text, " IP 0x")) {
    text.remove_prefix(text.find_last_of(" \t", text.find('(')) + 1);
    return text;
  }
  const std::size_t close = text.rfind(')');
  if (close == kNowhere) return text;
  const std::string_view rest = trim(text.substr(close + 1));
  const bool is_remark = rest.starts_with("~[") || rest.starts_with('[') || rest.starts_with('{') ||
                         (rest.size() == 1 && contains(">,;", rest));
  return is_remark ? text.substr(0, close + 1) : text;
}

// Drops "(int, long)" and "(IJ)V".
std::string_view without_parameters(std::string_view call) {
  const std::size_t open = call.rfind('(');
  const std::size_t close = call.rfind(')');
  const bool has_parameters =
      open != kNowhere && close != kNowhere && open < close && !call.substr(close).starts_with(").");
  return has_parameters ? call.substr(0, open) : call;
}

std::optional<CallText> split_call(std::string_view text, bool is_marked) {
  constexpr std::string_view kLineLabel = " line:";
  if (const std::size_t label = text.rfind(kLineLabel); label != kNowhere) {
    const std::string_view colon_on = text.substr(label + kLineLabel.size() - 1);
    std::string_view rest = trim(colon_on.substr(1));
    if (skip(rest, "not available") && rest.empty()) rest = "Unknown Source";
    return CallText{without_parameters(text.substr(0, label)), integer_at(rest) ? colon_on : trim(rest)};
  }
  const std::size_t open = text.rfind('(');
  if (open == kNowhere) {
    const std::size_t colon = text.find(':');
    if (colon == kNowhere && is_marked && std::ranges::count(text, '.') > 1 && !contains(text, " ") &&
        !text.ends_with('.')) {
      return CallText{text, "Unknown Source"};
    }
    const bool is_short_form = colon != kNowhere && text.find_first_not_of("-0123456789", colon + 1) == kNowhere;
    // "host.example.com:80" is no frame, and neither is "B.java:7".
    const std::string_view call = before(text, ":");
    const bool has_class = std::ranges::any_of(call, [](char c) { return c >= 'A' && c <= 'Z'; });
    if (!is_short_form || !has_class || std::ranges::count(call, '.') < 2 || ends_like_frame(text)) return std::nullopt;
    return CallText{call, text.substr(colon)};
  }
  const std::size_t close = text.find(')', open);
  if (close == kNowhere && !ends_like_frame(text)) return std::nullopt;
  if (close != kNowhere && close + 1 < text.size()) {
    const std::string_view place = trim(text.substr(close + 1));
    return ends_like_frame(place) ? std::optional(CallText{text.substr(0, open), place}) : std::nullopt;
  }
  return CallText{without_parameters(trim(text.substr(0, open))), text.substr(open + 1, close - open - 1)};
}

// An agent that wraps a native method renames it: "$$YJP$$sleep", "$$BlockHound$$_park".
std::string_view plain_method(std::string_view method) {
  std::string_view rest = method;
  if (!skip(rest, "$$") || !skip_past(rest, "$$")) return method;
  skip(rest, "_");
  return rest.empty() ? method : rest;
}

}  // namespace

std::optional<Frame> parse_frame(std::string_view text, DumpStorage& storage) {
  const bool is_marked = skip(text, "at ") || skip(text, "at\t");
  const std::optional<CallText> parts = split_call(without_remarks(trim(text)), is_marked);
  if (!parts) return std::nullopt;
  const std::string_view call = parts->call;
  const std::size_t dot = call.rfind('.');
  if (dot == kNowhere || dot + 1 == call.size()) return std::nullopt;

  Frame frame{.method = call.substr(dot + 1)};
  const bool has_place = read_place(parts->place, frame);
  const bool has_stray_words = contains(contains(call, ".jar//") ? after(call, ".jar//") : call, " ");
  if (!is_marked && (!has_place || has_stray_words)) return std::nullopt;
  frame.class_name = class_in(call.substr(0, dot), storage);
  if (frame.class_name.ends_with(')')) frame.class_name = before(after(frame.class_name, "("), ")");  // "Sub(Base).run"
  if (frame.class_name.empty() || frame.class_name.find_first_of(" \t(\":=") != kNowhere) return std::nullopt;
  if (frame.method.find_first_of("()") != kNowhere) return std::nullopt;
  if (frame.line == Frame::kNative) frame.method = plain_method(frame.method);
  return frame;
}

bool ends_like_frame(std::string_view line) {
  if (line.ends_with(')')) line.remove_suffix(1);
  if (line.empty()) return false;
  if (!is_digit(line.back())) {
    return line.ends_with("Native Method") || line.ends_with("Unknown Source") || line.ends_with("[native method]");
  }
  while (!line.empty() && is_digit(line.back())) line.remove_suffix(1);
  return std::ranges::any_of(kBeforeLineNumber, [line](std::string_view end) { return line.ends_with(end); });
}

}  // namespace dumpsleuth::threads
