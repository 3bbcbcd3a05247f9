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
    if (nlohmann::json::sax_parse(text, this, nlohmann::json::input_format_t::json, false)) return Outcome::Whole;
    return depth_ > limits::kJsonDepth ? Outcome::TooDeep : Outcome::Malformed;
  }
  std::size_t error_offset() const { return error_offset_; }

  bool null() override { return true; }
  bool boolean(bool flag) override { return value(flag ? "true" : "false"); }
  bool number_integer(number_integer_t number) override { return value(std::to_string(number)); }
  bool number_unsigned(number_unsigned_t number) override { return value(std::to_string(number)); }
  bool number_float(number_float_t /*number*/, const string_t& text) override { return value(text); }
  bool string(string_t& text) override { return value(text); }
  bool binary(binary_t& /*bytes*/) override { return true; }
  bool start_array(std::size_t /*size*/) override { return ++depth_ <= limits::kJsonDepth; }
  bool end_array() override {
    --depth_;
    return true;
  }
  bool start_object(std::size_t size) override {
    keys_.emplace_back();
    return start_array(size);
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
  std::size_t depth_ = 0;
  std::size_t error_offset_ = 0;
};

const JsonDialect* dialect_of(std::string_view document) {
  constexpr std::size_t kStartBytes = 200;
  const std::string_view start = document.substr(0, kStartBytes);
  std::string_view rest = start;
  if (skip(rest, "[")) rest = trim(rest);
  if (!skip(rest, "{")) return nullptr;
  rest = trim(rest);
  if (!skip(rest, "\"")) return nullptr;
  for (const JsonDialect* dialect : kJsonDialects) {
    if (dialect->recognises(before(rest, "\""), start)) return dialect;
  }
  return nullptr;
}

// The next document that starts a line or, as curl adds no line end, directly follows another.
std::size_t find_document(std::string_view text, std::size_t from, std::size_t until) {
  for (std::size_t at = from; at < std::min(until, text.size()); ++at) {
    if (text[at] != '{' && text[at] != '[') continue;
    const bool can_start = at == 0 || text[at - 1] == '\n' || text[at - 1] == '\r' || text[at - 1] == '}' ||
                           (from == 0 && trim(text.substr(0, at)).empty());
    if (can_start && dialect_of(text.substr(at)) != nullptr) return at;
  }
  return kNowhere;
}

void read_document(std::string_view text, std::size_t start, std::size_t end, DumpList& list) {
  const std::string_view document = trim(text.substr(start, end - start));
  const JsonDialect& dialect = *dialect_of(text.substr(start));
  ThreadDump dump{.dialect = std::string(dialect.name)};
  const std::unique_ptr<JsonListener> listener = dialect.listen(dump, list);
  JsonWalk walk(*listener);
  const JsonWalk::Outcome outcome = walk.walk(document);
  if (outcome == JsonWalk::Outcome::TooDeep) {
    throw InputError(list.file_name(), fmt::format("JSON nested deeper than the limit of {}", limits::kJsonDepth));
  }
  if (outcome == JsonWalk::Outcome::Malformed && walk.error_offset() < document.size()) {
    throw InputError(fmt::format("{}: byte {}", list.file_name(), start + walk.error_offset()),
                     "the thread dump is not valid JSON");
  }
  dump.is_cut = outcome == JsonWalk::Outcome::Malformed;
  list.stacks().take();  // The frames of a thread that was cut off.
  list.add_dump(std::move(dump));
}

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
  void on_object_end(std::string_view /*key*/) override {}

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
  std::size_t start = find_document(text, 0, kJsonProbeBytes);
  if (start == kNowhere) return false;
  while (start != kNowhere) {
    const std::size_t next = find_document(text, start + 1, text.size());
    read_document(text, start, std::min(next, text.size()), list);
    start = next;
  }
  return true;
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
