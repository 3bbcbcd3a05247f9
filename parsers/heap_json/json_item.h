#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

// JSON as one flat list of values, filled from the parser's events. A tree of nodes costs more to build and to free
// than the text does to parse.
namespace dumpsleuth::heap_json {

struct Token {
  enum class Kind : std::uint8_t { Null, Boolean, Integer, Real, String, Array, Object };
  Kind kind = Kind::Null;
  std::uint32_t size = 1;  // In tokens: itself and all that it contains, which follows it.
  std::string_view key;    // In its object.
  std::string_view text;
  std::uint64_t bits = 0;  // Of a boolean, an integer or a double.
};

class Tokens {
 public:
  // Throws InputError, as parse_json_document does.
  Tokens(std::string_view file_name, std::string_view text);
  Tokens(const Tokens&) = delete;
  Tokens& operator=(const Tokens&) = delete;

  const Token& root() const { return tokens_.front(); }

 private:
  std::vector<Token> tokens_;
  std::string texts_;
};

// A value with its place in the document. What expects a type throws InputError, with the place, for any other.
class Item {
 public:
  Item(const Token& root, std::string_view file_name) : token_(root), file_name_(file_name) {}

  const Token& token() const { return token_; }
  std::string_view key() const { return token_.key; }

  [[noreturn]] void fail(std::string_view cause) const;
  void require(bool holds, std::string_view expected) const {
    if (!holds) fail("expected " + std::string(expected));
  }

  std::string_view text() const { return of_kind(Token::Kind::String, "a string").text; }
  std::int64_t integer() const {
    return static_cast<std::int64_t>(of_kind(Token::Kind::Integer, "a whole number").bits);
  }
  int small_integer() const;
  bool boolean() const { return of_kind(Token::Kind::Boolean, "true or false").bits != 0; }

  // In the order of the keys, so that a tool which reorders them changes nothing. Of a repeated key, the last counts.
  template <typename Visit>
  void each_member(Visit visit) const {
    for (const Token* member : sorted_members()) visit(Item(*member, this));
  }
  template <typename Visit>
  void each_element(Visit visit) const {
    of_kind(Token::Kind::Array, "an array");
    for (const Token* element = begin(); element != end(); element += element->size) visit(Item(*element, this));
  }
  template <typename Visit>
  void if_present(std::string_view key, Visit visit) const {
    of_kind(Token::Kind::Object, "an object");
    if (const Token* found = find(key)) visit(Item(*found, this));
  }
  Item member(std::string_view key) const;
  Item element(std::size_t index, std::size_t size) const;
  // A misspelt key would silently turn a fact into an unknown.
  void allow_only(std::initializer_list<std::string_view> keys) const;

 private:
  Item(const Token& token, const Item* parent) : token_(token), parent_(parent) {}

  const Token& of_kind(Token::Kind kind, std::string_view expected) const {
    require(token_.kind == kind, expected);
    return token_;
  }
  const Token* begin() const { return &token_ + 1; }
  const Token* end() const { return &token_ + token_.size; }
  const Token* find(std::string_view key) const;
  std::vector<const Token*> sorted_members() const;
  std::string place() const;

  const Token& token_;
  const Item* parent_ = nullptr;
  std::string_view file_name_;  // Of the root.
};

}  // namespace dumpsleuth::heap_json
