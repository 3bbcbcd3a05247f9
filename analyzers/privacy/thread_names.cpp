#include "analyzers/privacy/thread_names.h"

#include <algorithm>
#include <cctype>
#include <span>
#include <unordered_set>
#include <vector>

#include "analyzers/privacy/byte_set.h"
#include "analyzers/privacy/plain_names.h"
#include "analyzers/privacy/secrets.h"

namespace dumpsleuth {
namespace {

constexpr std::size_t kLongestNameRead = 1000;
constexpr std::size_t kLongestStem = 160;
constexpr std::size_t kLongestCounter = 6;

using WordSet = std::unordered_set<std::string_view>;

WordSet word_set(std::string_view words) {
  WordSet set;
  for (std::size_t at = 0; at < words.size();) {
    const std::size_t end = std::min(words.find(' ', at), words.size());
    set.insert(words.substr(at, end - at));
    at = end + 1;
  }
  return set;
}

// Words that say what a thread does, and nothing of whom it does it for.
const WordSet& role_words() {
  static const WordSet words = word_set(
      "accept acceptor adder admin application async background blocking boss cache checker cleaner cleanup client "
      "closer compiler "
      "connection connector consumer coordinator create daemon default destroy dispatcher event evictor exec execute "
      "executor flusher gc group handler heartbeat helper housekeeper http i/o idle io job keeper listener loader loop "
      "main maintenance manager monitor network nio notification periodic poller pool pooled processor producer queue "
      "reader reaper receiver refresher rmi runner scheduled scheduler selector sender server service shutdown sweeper "
      "sync task tasks tcp thread threads timeout timer unblocker unparker watchdog watcher worker workers writer");
  return words;
}

// Words after which a name goes on with the task's data.
const WordSet& announcing_words() {
  static const WordSet words = word_set(
      "account as by card customer email for from id login member name of on order patient phone pin session ssn "
      "tenant to token user with");
  return words;
}

constexpr ByteSet kBetweenWords = " -_.#:'";

bool is_decimal(char c) { return kDecimalDigits.has(c); }
bool is_lower_case(char c) { return c >= 'a' && c <= 'z'; }
bool is_upper_case(char c) { return c >= 'A' && c <= 'Z'; }
bool is_in_word(char c) { return is_lower_case(c) || is_decimal(c) || is_upper_case(c) || (c & 0x80) != 0; }

std::string lower_case(std::string_view word) {
  std::string lower(word);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

// Takes the first hump off the word: "nioEventLoop2" has "nio", "Event", "Loop" and "2".
std::string_view take_hump(std::string_view& word) {
  std::size_t size = kDecimalDigits.skip(word);
  if (size == 0) {
    for (size = 1; size < word.size() && !is_decimal(word[size]); ++size) {
      if (is_upper_case(word[size]) && is_lower_case(word[size - 1])) break;
    }
  }
  const std::string_view hump = word.substr(0, size);
  word.remove_prefix(size);
  return hump;
}

// Jetty tells its pools apart by their hash codes.
bool is_jetty_pool(std::string_view word) {
  return word.starts_with("qtp") && word.size() <= 13 && kDecimalDigits.skip(word, 3) == word.size();
}

bool is_role_word(std::string_view word) {
  if (is_jetty_pool(word)) return true;
  while (!word.empty()) {
    const std::string_view hump = take_hump(word);
    if (!is_decimal(hump[0]) && !role_words().contains(lower_case(hump))) return false;
  }
  return true;
}

struct NamePart {
  enum class Kind : std::uint8_t { Word, Number, Id };
  std::string_view gap;  // What comes before it.
  std::string_view text;
  Kind kind = Kind::Word;

  bool is(Kind other) const { return kind == other; }
  bool is_role() const { return is(Kind::Word) && (!is_in_word(text[0]) || is_role_word(text)); }
  bool follows(char mark) const { return std::find(gap.begin(), gap.end(), mark) != gap.end(); }
  bool is_label_or_value() const { return follows(':') || follows('\''); }
  bool announces_data() const { return announcing_words().contains(lower_case(text)); }
};
using PartKind = NamePart::Kind;

PartKind kind_of_word(std::string_view word) {
  constexpr std::size_t kLongestWord = 23;
  if (word.empty()) return PartKind::Id;
  if (is_jetty_pool(word)) return PartKind::Word;
  std::size_t humps = 0;
  for (std::string_view rest = word; !rest.empty(); ++humps) {
    const std::string_view hump = take_hump(rest);
    const bool is_ascii = (hump[0] & 0x80) == 0;
    if (is_ascii && hump.size() > (is_decimal(hump[0]) ? kLongestCounter : kLongestWord)) return PartKind::Id;
  }
  if (humps == 1) return is_decimal(word[0]) ? PartKind::Number : PartKind::Word;
  const bool is_jumbled = humps * 3 > word.size() || kHexadecimalDigits.skip(word) == word.size();
  return word.size() >= 8 && is_jumbled ? PartKind::Id : PartKind::Word;
}

bool starts_with_uuid(std::string_view text) {
  constexpr std::string_view kShape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  return text.size() >= kShape.size() && std::equal(kShape.begin(), kShape.end(), text.begin(), [](char shape, char c) {
           return shape == '-' ? c == '-' : std::isxdigit(static_cast<unsigned char>(c)) != 0;
         });
}

// The part that the text starts with; its text is empty at a character that no factory puts into a name.
NamePart leading_part(std::string_view text) {
  if (starts_with_uuid(text)) return {.text = text.substr(0, 36), .kind = PartKind::Id};
  if (text.starts_with("I/O")) return {.text = text.substr(0, 3)};
  const std::string_view word(text.begin(),
                              std::find_if_not(text.begin(), text.end(), [](char c) { return is_in_word(c); }));
  if (!word.empty()) return {.text = word, .kind = kind_of_word(word)};
  if (text[0] == '*') return {.text = text.substr(0, text.find_first_not_of('*')), .kind = PartKind::Id};

  const std::size_t bracket = std::string_view("([{<").find(text[0]);
  const std::size_t close = bracket == text.npos ? text.npos : text.find(")]}>"[bracket]);
  if (close == text.npos) return {};
  // Brackets hold a number, a role or else an id.
  const std::string_view inside = text.substr(1, close - 1);
  const PartKind kind = kind_of_word(inside);
  return {.text = text.substr(0, close + 1),
          .kind = kind == PartKind::Word && !is_role_word(inside) ? PartKind::Id : kind};
}

// Short numbers in a row can make a long one: a phone number, a date of birth. A server's address may stay.
void hide_split_numbers(std::span<NamePart> parts) {
  for (auto first = parts.begin(); first != parts.end();) {
    const auto end =
        std::find_if_not(first, parts.end(), [](const NamePart& part) { return part.is(PartKind::Number); });
    const std::span<NamePart> numbers(first, end);
    std::size_t digits = 0;
    for (const NamePart& number : numbers) digits += number.text.size();
    const auto dots = std::count_if(first, end, [](const NamePart& part) { return part.gap == "."; });
    if (digits >= 8 && numbers.size() >= 3 && dots != 3) {
      for (NamePart& number : numbers) number.kind = PartKind::Id;
    }
    first = end == parts.end() ? end : end + 1;
  }
}

// Takes parts off `text` for as long as it reads like a name.
std::vector<NamePart> take_parts(std::string_view& text) {
  constexpr std::size_t kUsualParts = 12;
  std::vector<NamePart> parts;
  parts.reserve(kUsualParts);
  while (true) {
    const std::string_view gap = text.substr(0, kBetweenWords.skip(text));
    NamePart part = gap.size() < text.size() ? leading_part(text.substr(gap.size())) : NamePart();
    if (part.text.empty()) break;
    part.gap = gap;
    parts.push_back(part);
    text.remove_prefix(gap.size() + part.text.size());
  }
  hide_split_numbers(parts);
  return parts;
}

// How many parts name the pool, and so may be any words. `is_whole` says that the name ends with the parts.
std::size_t pool_name_size(std::span<const NamePart> parts, bool is_whole) {
  std::size_t first_word = std::min<std::size_t>(1, parts.size());
  while (first_word < parts.size() && !parts[first_word].follows(' ') && !parts[first_word].is_label_or_value())
    ++first_word;
  const auto is_number = [](const NamePart& part) { return part.is(PartKind::Number); };
  const std::size_t counter = std::find_if(parts.begin(), parts.end(), is_number) - parts.begin();
  if (counter < first_word) {
    // "pool-1-orders-3", up to its last number.
    std::size_t size = counter + 1;
    for (std::size_t at = size; at < first_word && !parts[at].announces_data(); ++at) {
      if (is_number(parts[at])) size = at + 1;
    }
    return size;
  }
  // "Order Import Worker 3".
  if (counter == parts.size()) return first_word;
  const bool is_factory_made = parts[counter - 1].is_role() || (is_whole && counter + 1 == parts.size());
  const auto leads_to_data = [](const NamePart& part) { return part.is_label_or_value() || part.announces_data(); };
  return is_factory_made && std::none_of(parts.begin() + first_word, parts.begin() + counter, leads_to_data)
             ? counter + 1
             : first_word;
}

struct Stem {
  std::string text;
  bool has_number = false;
};

Stem leading_stem(std::string_view name) {
  std::string_view rest = name;
  const std::vector<NamePart> parts = take_parts(rest);
  const std::size_t pool_name = pool_name_size(parts, rest.empty());
  Stem stem;
  stem.text.reserve(std::min(name.size(), kLongestStem));
  std::size_t size = 0;  // Without the ids at its end.
  for (std::size_t at = 0; at < parts.size(); ++at) {
    const NamePart& part = parts[at];
    const auto is_counter = [&] {
      return part.is(PartKind::Number) && (!part.follows(' ') || parts[at - 1].is_role());
    };
    if (at >= pool_name && !part.is(PartKind::Id) && !is_counter() && !part.is_role()) break;
    if (stem.text.size() + part.gap.size() + part.text.size() > kLongestStem) break;
    stem.text.append(part.gap).append(part.is(PartKind::Id) ? "*" : part.text);
    if (!part.is(PartKind::Id)) size = stem.text.size();
    stem.has_number = stem.has_number || part.is(PartKind::Number);
  }
  stem.text.resize(size);
  return stem;
}

// Some servers put the request first: "GET /cart on http-exec-1".
std::string_view trailing_worker(std::string_view name) {
  name = name.substr(0, name.find_last_not_of(")]") + 1);
  const std::size_t before = name.find_last_of(" ([");
  if (before == name.npos) return {};
  const std::string_view word = name.substr(before + 1);
  std::string_view rest = word;
  const std::vector<NamePart> parts = take_parts(rest);
  const bool is_worker =
      rest.empty() && parts.size() >= 2 && parts.back().is(PartKind::Number) && parts[parts.size() - 2].is_role();
  return is_worker ? word : std::string_view();
}

std::string find_stem(std::string_view name) {
  const std::string masked = without_personal_data(name.substr(0, kLongestNameRead));
  Stem stem = leading_stem(masked);
  const std::string_view worker = stem.has_number || name.size() > kLongestNameRead ? "" : trailing_worker(masked);
  if (!worker.empty()) stem = leading_stem(worker);
  // What is left can read differently without the rest.
  return stem.text == name ? std::move(stem.text) : thread_name_stem(stem.text);
}

}  // namespace

std::string thread_name_stem(std::string_view name) {
  thread_local PlainNames plain;
  return plain.filtered(name, find_stem);
}

}  // namespace dumpsleuth
