#include "parsers/heap_json/json_item.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <nlohmann/json.hpp>
#include <utility>

#include "parsers/error.h"
#include "parsers/json_document.h"
#include "parsers/limits.h"

namespace dumpsleuth::heap_json {
namespace {

using Kind = Token::Kind;

// Receives nlohmann's events. `texts` has room for all strings, so the views into it stay valid.
class TokenWriter {
 public:
  TokenWriter(std::vector<Token>& tokens, std::string& texts) : tokens_(tokens), texts_(texts) {}

  bool null() { return add(Kind::Null); }
  bool boolean(bool value) { return add(Kind::Boolean, value ? 1 : 0); }
  bool number_integer(std::int64_t value) { return add(Kind::Integer, static_cast<std::uint64_t>(value)); }
  bool number_unsigned(std::uint64_t value) { return add(Kind::Integer, value); }
  bool number_float(double value, const std::string&) { return add(Kind::Real, std::bit_cast<std::uint64_t>(value)); }
  bool string(const std::string& value) { return add(Kind::String, 0, keep(value)); }
  bool key(const std::string& name) {
    key_ = keep(name);
    return true;
  }
  bool start_object(std::size_t) { return open(Kind::Object); }
  bool start_array(std::size_t) { return open(Kind::Array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  static bool binary(const nlohmann::json::binary_t&) { return false; }
  static bool parse_error(std::size_t, const std::string&, const std::exception&) { return false; }

 private:
  std::string_view keep(const std::string& text) {
    texts_ += text;
    return std::string_view(texts_).substr(texts_.size() - text.size());
  }
  bool add(Kind kind, std::uint64_t bits = 0, std::string_view text = {}) {
    tokens_.push_back({kind, 1, std::exchange(key_, {}), text, bits});
    return true;
  }
  bool open(Kind kind) {
    open_.push_back(tokens_.size());
    return open_.size() <= limits::kJsonDepth && add(kind);
  }
  bool close() {
    tokens_[open_.back()].size = tokens_.size() - open_.back();
    open_.pop_back();
    return true;
  }

  std::vector<Token>& tokens_;
  std::string& texts_;
  std::vector<std::size_t> open_;
  std::string_view key_;
};

}  // namespace

Tokens::Tokens(std::string_view file_name, std::string_view text) {
  if (text.size() <= limits::kJsonDocumentBytes) {
    constexpr std::size_t kBytesPerToken = 12;
    tokens_.reserve(text.size() / kBytesPerToken);
    texts_.reserve(text.size());
    TokenWriter writer(tokens_, texts_);
    if (nlohmann::json::sax_parse(text, &writer)) return;
    tokens_ = std::vector<Token>();
  }
  // It says what is wrong, and where.
  parse_json_document(file_name, text);
  throw InputError(file_name, "not valid JSON");
}

void Item::fail(std::string_view cause) const { throw InputError(place(), cause); }

int Item::small_integer() const {
  require(integer() >= -2 && integer() <= std::numeric_limits<int>::max(), "a frame or line number");
  return static_cast<int>(integer());
}

Item Item::member(std::string_view key) const {
  const Token* found = token_.kind == Kind::Object ? find(key) : nullptr;
  if (found == nullptr) fail(fmt::format("expected an object with \"{}\"", key));
  return {*found, this};
}

Item Item::element(std::size_t index, std::size_t size) const {
  const Token* found = nullptr;
  std::size_t count = 0;
  for (const Token* element = begin(); element != end(); element += element->size) {
    if (count++ == index) found = element;
  }
  if (token_.kind != Kind::Array || count != size || found == nullptr) {
    fail(fmt::format("expected an array of {} items", size));
  }
  return {*found, this};
}

void Item::allow_only(std::initializer_list<std::string_view> keys) const {
  of_kind(Kind::Object, "an object");
  for (const Token* member = begin(); member != end(); member += member->size) {
    if (std::find(keys.begin(), keys.end(), member->key) == keys.end()) Item(*member, this).fail("unknown key");
  }
}

const Token* Item::find(std::string_view key) const {
  const Token* found = nullptr;
  for (const Token* member = begin(); member != end(); member += member->size) {
    if (member->key == key) found = member;
  }
  return found;
}

std::vector<const Token*> Item::sorted_members() const {
  of_kind(Kind::Object, "an object");
  constexpr std::size_t kUsualMembers = 16;
  std::vector<const Token*> members;
  members.reserve(kUsualMembers);
  for (const Token* member = begin(); member != end(); member += member->size) members.push_back(member);
  const auto is_out_of_order = [](const Token* a, const Token* b) { return a->key >= b->key; };
  if (std::adjacent_find(members.begin(), members.end(), is_out_of_order) == members.end()) return members;
  std::reverse(members.begin(), members.end());
  std::stable_sort(members.begin(), members.end(), [](const Token* a, const Token* b) { return a->key < b->key; });
  const auto is_repeat = [](const Token* a, const Token* b) { return a->key == b->key; };
  members.erase(std::unique(members.begin(), members.end(), is_repeat), members.end());
  return members;
}

std::string Item::place() const {
  if (parent_ == nullptr) return std::string(file_name_);
  const std::string outer = parent_->place() + (parent_->parent_ == nullptr ? ": at /" : "/");
  if (parent_->token_.kind != Kind::Array) return outer + std::string(key());
  std::size_t index = 0;
  for (const Token* element = parent_->begin(); element != &token_; element += element->size) ++index;
  return outer + std::to_string(index);
}

}  // namespace dumpsleuth::heap_json
