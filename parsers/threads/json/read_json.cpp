#include "parsers/threads/json/read_json.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <vector>

#include "parsers/error.h"
#include "parsers/limits.h"
#include "parsers/threads/dialects/dialects.h"
#include "parsers/threads/scan.h"
#include "parsers/threads/text/lines.h"

namespace dumpsleuth::threads {
namespace {

// How far into a text its kind must show.
constexpr std::size_t kJsonProbeBytes = 8'192;

// Passes a document to a listener as it is parsed, so that no tree is built.
class JsonWalk final : public nlohmann::json_sax<nlohmann::json> {
 public:
  enum class Outcome : std::uint8_t { Whole, Malformed, TooDeep };

  explicit JsonWalk(JsonListener& listener) : listener_(listener) {}

  // Whatever follows the document is ignored.
  Outcome walk(std::string_view text) {
    size_ = text.size();
    if (nlohmann::json::sax_parse(text, this, nlohmann::json::input_format_t::json, false)) return Outcome::Whole;
    return depth_ > limits::kJsonDepth ? Outcome::TooDeep : Outcome::Malformed;
  }
  bool is_cut() const { return error_offset_ > size_; }
  std::size_t error_offset() const { return error_offset_; }

  bool null() override { return true; }
  bool boolean(bool flag) override { return value(flag ? "true" : "false"); }
  bool number_integer(number_integer_t number) override { return value(std::to_string(number)); }
  bool number_unsigned(number_unsigned_t number) override { return value(std::to_string(number)); }
  bool number_float(number_float_t /*number*/, const string_t& text) override {
    return value(text.ends_with(".0") ? before(text, ".") : text);
  }
  bool string(string_t& text) override { return value(text); }
  bool binary(binary_t& /*bytes*/) override { return true; }
  bool start_array(std::size_t /*size*/) override {
    listener_.on_array_start(keys_.back());
    return ++depth_ <= limits::kJsonDepth;
  }
  bool end_array() override {
    --depth_;
    return true;
  }
  bool start_object(std::size_t /*size*/) override {
    listener_.on_object_start(keys_.back());
    keys_.emplace_back();
    return ++depth_ <= limits::kJsonDepth;
  }
  bool key(string_t& name) override {
    keys_.back() = name;
    return true;
  }
  bool end_object() override {
    keys_.pop_back();
    listener_.on_object_end(keys_.back());
    return end_array();
  }
  bool parse_error(std::size_t offset, const std::string& /*token*/, const nlohmann::json::exception&) override {
    error_offset_ = offset;
    return false;
  }

 private:
  bool value(std::string_view text) {
    listener_.on_value(keys_[keys_.size() - 2], keys_.back(), text);
    return true;
  }

  JsonListener& listener_;
  std::vector<std::string> keys_{2};  // Two empty ones stand for the keys above the document.
  std::size_t size_ = 0;
  std::size_t depth_ = 0;
  std::size_t error_offset_ = 0;
};

// How a document starts: an object, or an array of objects.
struct Opening {
  bool is_array = false;
  std::string_view first_key;

  bool operator==(const Opening&) const = default;
};

constexpr std::size_t kOpeningBytes = 200;

std::optional<Opening> opening_of(std::string_view document) {
  std::string_view rest = document.substr(0, kOpeningBytes);
  const bool is_array = skip(rest, "[");
  rest = trim(rest);
  if (!skip(rest, "{")) return std::nullopt;
  rest = trim(rest);
  if (!skip(rest, "\"")) return std::nullopt;
  return Opening{is_array, before(rest, "\"")};
}

bool can_start_document(std::string_view text, std::size_t at) {
  // curl adds no line end, so one document can directly follow another.
  return at == 0 || text[at - 1] == '\n' || text[at - 1] == '\r' || text[at - 1] == '}' || text[at - 1] == ']';
}

std::size_t find_first_document(std::string_view text) {
  const std::string_view start = text.substr(0, kJsonProbeBytes);
  for (std::size_t at = start.find_first_of("{["); at != kNowhere; at = start.find_first_of("{[", at + 1)) {
    const bool starts_line =
        at == 0 || start[at - 1] == '\n' || start[at - 1] == '\r' || trim(start.substr(0, at)).empty();
    if (starts_line && opening_of(text.substr(at))) return at;
  }
  return kNowhere;
}

// The documents of a file start alike, which tells them from the objects inside.
std::size_t find_next_document(std::string_view text, std::size_t previous) {
  const Opening opening = *opening_of(text.substr(previous));
  const char bracket = text[previous];
  for (std::size_t at = text.find(bracket, previous + 1); at != kNowhere; at = text.find(bracket, at + 1)) {
    if (!can_start_document(text, at)) continue;
    const std::optional<Opening> next = opening_of(text.substr(at));
    if (next && (next == opening || next->first_key == "threadDump" || next->first_key == "threads")) return at;
  }
  return kNowhere;
}

// Calls `read` with each document and its offset, until it returns false.
template <typename Read>
void for_each_document(std::string_view text, const Read& read) {
  for (std::size_t start = find_first_document(text); start != kNowhere;) {
    const std::size_t next = find_next_document(text, start);
    if (!read(trim(text.substr(start, next - start)), start)) return;
    start = next;
  }
}

void refuse_if_invalid(const std::string& file_name, std::string_view document, std::size_t offset) {
  JsonListener deaf;
  JsonWalk walk(deaf);
  if (walk.walk(document) != JsonWalk::Outcome::Malformed || walk.is_cut()) return;
  throw InputError(fmt::format("{}: byte {}", file_name, offset + walk.error_offset()),
                   "the thread dump is not valid JSON");
}

// False when it holds no threads.
bool read_document(std::string_view document, std::size_t offset, DumpList& list) {
  const std::string_view first_key = opening_of(document).value_or(Opening{}).first_key;
  const auto* dialect = std::ranges::find_if(kJsonDialects, [&](const JsonDialect* candidate) {
    return candidate->recognises(first_key, document.substr(0, kOpeningBytes));
  });
  if (dialect == kJsonDialects.end()) return false;
  ThreadDump dump{.dialect = std::string((*dialect)->name)};
  const std::unique_ptr<JsonListener> listener = (*dialect)->listen(dump, list);
  const std::optional<std::string> condensed = listener->condense(document);
  JsonWalk walk(*listener);
  const JsonWalk::Outcome outcome = walk.walk(condensed ? std::string_view(*condensed) : document);
  list.stacks().take();  // The frames of a thread that was cut off.
  if (outcome == JsonWalk::Outcome::TooDeep && (listener->has_threads() || first_key.starts_with("thread"))) {
    throw InputError(list.file_name(), fmt::format("JSON nested deeper than the limit of {}", limits::kJsonDepth));
  }
  if (!listener->has_threads()) return false;
  if (outcome == JsonWalk::Outcome::Malformed && !walk.is_cut()) refuse_if_invalid(list.file_name(), document, offset);
  dump.is_cut = outcome == JsonWalk::Outcome::Malformed;
  listener->on_end();
  list.add_dump(std::move(dump));
  return true;
}

class StringCollector final : public JsonListener {
 public:
  explicit StringCollector(std::string& text) : text_(text) {}

  void on_value(std::string_view /*parent*/, std::string_view /*key*/, std::string_view value) override {
    if (contains(value, "\n")) text_.append(value).append("\n");
  }

 private:
  std::string& text_;
};

class LogRecord final : public JsonListener {
 public:
  // False when the line is no record with a message.
  bool append_message(std::string_view line, std::string& messages) {
    message_.reset();
    if (!line.starts_with('{') || JsonWalk(*this).walk(line) != JsonWalk::Outcome::Whole || !message_) return false;
    messages += *message_;
    return true;
  }

  void on_value(std::string_view parent, std::string_view key, std::string_view value) override {
    const bool is_message =
        key == "log" || key == "message" || key == "MESSAGE" || key == "msg" || key == "textPayload";
    if (is_message && parent.empty()) message_ = value;
  }

 private:
  std::optional<std::string> message_;
};

bool is_json_log(std::string_view text) {
  std::string ignored;
  const std::size_t first = text.substr(0, kJsonProbeBytes).find("{\"");
  if (first == kNowhere || (first > 0 && text[first - 1] != '\n')) return false;
  return LogRecord().append_message(before(text.substr(first), "\n"), ignored);
}

}  // namespace

bool read_json_dumps(std::string_view text, DumpList& list) {
  // A series may start with a reply that is an error, but a long run of other documents is a log.
  constexpr int kOtherDocuments = 16;
  int others = 0;
  for_each_document(text, [&](std::string_view document, std::size_t offset) {
    return read_document(document, offset, list) || !list.empty() || ++others < kOtherDocuments;
  });
  return !list.empty();
}

void refuse_invalid_json_dump(const std::string& file_name, std::string_view text) {
  for_each_document(text, [&file_name](std::string_view document, std::size_t offset) {
    if (contains(document, "\"RUNNABLE\"")) refuse_if_invalid(file_name, document, offset);
    return false;
  });
}

std::optional<JsonStrings> unwrap_json_strings(std::string_view text) {
  JsonStrings strings;
  for_each_document(text, [&strings](std::string_view document, std::size_t /*offset*/) {
    if (opening_of(document).value_or(Opening{}).first_key == "schema") return false;
    StringCollector collector(strings.text);
    strings.is_cut = JsonWalk(collector).walk(document) != JsonWalk::Outcome::Whole;
    return true;
  });
  if (strings.text.empty()) return std::nullopt;
  return strings;
}

std::optional<std::string> unwrap_json_log(std::string_view text) {
  if (!is_json_log(text)) return std::nullopt;
  std::string messages;
  messages.reserve(text.size());
  LogRecord record;
  // The JVM prints a dump past the logging library, so plain lines can stand among the records.
  for (Lines lines(text); lines.advance();) {
    const std::size_t size = messages.size();
    const bool is_record = record.append_message(lines.text(), messages);
    if (!is_record) messages += lines.text();
    const bool has_line_end = messages.size() > size && messages.back() == '\n';
    if (!has_line_end && (is_record || lines.has_line_end())) messages += '\n';
  }
  return messages;
}

}  // namespace dumpsleuth::threads
