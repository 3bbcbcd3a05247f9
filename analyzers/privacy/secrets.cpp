#include "analyzers/privacy/secrets.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <initializer_list>
#include <optional>

#include "analyzers/privacy/byte_set.h"
#include "analyzers/privacy/plain_names.h"

namespace dumpsleuth {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

bool has_part(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::any_of(parts.begin(), parts.end(), [&](std::string_view part) { return text.find(part) != kNowhere; });
}

bool is_name_character(unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.'; }

// "X-Api-Key" and "xApiKey" both give " x api key ".
std::string spaced_words(std::string_view name) {
  std::string words = " ";
  bool after_lower = false;
  for (const unsigned char c : name) {
    const bool is_letter = std::isalpha(c) != 0;
    if (words.back() != ' ' && (!is_letter || (after_lower && std::isupper(c) != 0))) words += ' ';
    if (is_letter) words += static_cast<char>(std::tolower(c));
    after_lower = std::islower(c) != 0;
  }
  if (words.back() != ' ') words += ' ';
  return words;
}

// Before "=", a short word is enough. As a field's name it is not: every map entry has a `key`.
bool names_a_secret_value(std::string_view name) {
  if (names_a_secret(name)) return true;
  const std::string words = spaced_words(name);
  constexpr auto kEndings =
      std::to_array<std::string_view>({" key ", " auth ", " sig ", " signature ", " pw ", "session ", "sessionid ",
                                       "session id ", "sessid ", " sess ", " sid "});
  return std::any_of(kEndings.begin(), kEndings.end(), [&](std::string_view last) { return words.ends_with(last); });
}

bool starts_with_port(std::string_view text) {
  const std::size_t digits = kDecimalDigits.skip(text);
  return digits >= 1 && digits <= 5 && (digits == text.size() || has_part("/;?,:- )]", {text.substr(digits, 1)}));
}

struct Extent {
  std::size_t begin = 0;
  std::size_t end = 0;
};

// The offset of the quote or brace that closes the one at `open`. A doubled one, or one after a backslash, does not.
std::size_t closing_quote(std::string_view text, std::size_t open) {
  const char close = text[open] == '{' ? '}' : text[open];
  for (std::size_t at = open + 1; at < text.size(); ++at) {
    const bool next_closes = at + 1 < text.size() && text[at + 1] == close;
    if (text[at] == close && !next_closes) return at;
    if (next_closes && (text[at] == close || text[at] == '\\')) ++at;
  }
  return text.size();
}

// What ends a bare value depends on what came before its name. In doubt, more is masked.
std::string_view value_terminators(char before_name) {
  switch (before_name) {
    case '?':
    case '&':
      return "& \n";
    case ';':
      return ";\n";
    case '(':
      return ")\n";
    default:
      return " \n";
  }
}

// The secret after the "=" or ":" at `sign`, if the name before it announces one.
std::optional<Extent> secret_value(std::string_view text, std::size_t sign) {
  std::size_t name_end = sign;
  while (name_end > 0 && has_part(" \"'", {text.substr(name_end - 1, 1)})) --name_end;
  std::size_t name_begin = name_end;
  while (name_begin > 0 && is_name_character(text[name_begin - 1])) --name_begin;
  const std::string_view name = text.substr(name_begin, name_end - name_begin);
  const std::size_t begin = text.find_first_not_of(' ', sign + 1);
  if (begin == kNowhere) return {};
  const std::string_view value = text.substr(begin);

  if (text[sign] == '=') {
    if (!names_a_secret_value(name)) return {};
  } else {
    // A colon also follows a host ("token-store:6379") or a thread's job ("token-refresher: idle").
    const std::string_view last_word = name.substr(name.find_last_of("-.") + 1);
    if (value.starts_with("//") || (starts_with_port(value) && !has_part(last_word, {"assw", "ASSW"}))) return {};
    if (!names_a_secret(name) || !names_a_secret_value(last_word)) return {};
  }
  if (has_part("\"'{", {value.substr(0, 1)})) return Extent{begin + 1, closing_quote(text, begin)};
  if (value.starts_with(kMask) && value.substr(kMask.size()).starts_with(' ')) return {};
  const std::string_view terminators = value_terminators(name_begin > 0 ? text[name_begin - 1] : ' ');
  return Extent{begin, std::min(text.find_first_of(terminators, begin), text.size())};
}

// The "user:password" of the URL whose "://" is at `colon`. People leave "@", "/" and "#" in passwords unencoded.
std::optional<Extent> user_info(std::string_view text, std::size_t colon) {
  const std::size_t begin = colon + 3;
  std::string_view url = text.substr(begin);
  url = url.substr(0, std::min(url.find("://"), url.size()));
  url = url.substr(0, url.find_first_of(" \n"));
  const std::size_t user_end = url.find_first_of(":/?;([");
  const bool has_password = user_end != kNowhere && url[user_end] == ':' && !starts_with_port(url.substr(user_end + 1));
  const std::size_t first_at = url.find('@');
  if (first_at == kNowhere || (!has_password && first_at > url.find_first_of("/?;(["))) return {};
  const std::size_t options = url.find('=', first_at);
  return Extent{begin, begin + url.substr(0, options).rfind('@')};
}

// Masks what `find` reports at each occurrence of one of `signs`.
template <typename Find>
void mask_each(std::string& text, const ByteSet& signs, const Find& find) {
  std::string out;
  std::size_t copied = 0;
  for (std::size_t at = signs.find(text); at < text.size(); at = signs.find(text, at + 1)) {
    const std::optional<Extent> secret = find(text, at);
    if (!secret || secret->begin >= secret->end) continue;
    out.append(text, copied, secret->begin - copied).append(kMask);
    copied = secret->end;
    at = secret->end - 1;
  }
  if (copied != 0) text = out.append(text, copied);
}

// Secrets known by their shape. Group 1 is what precedes the secret, and group 2 what follows it.
void mask_shapes(std::string& text) {
  static const std::string rewrite = std::string("\\1").append(kMask).append("\\2");
  const auto compiled = [](const char* pattern) { return RE2(pattern, RE2::Latin1); };
  if (has_part(text, {" "}) && has_part(text, {"earer ", "EARER ", "asic ", "ASIC "})) {
    static const RE2 scheme = compiled(R"re((?i)(\bbearer +|authorization["']?[:=] *["']?basic +)[\w.~+/=-]{6,}())re");
    RE2::GlobalReplace(&text, scheme, rewrite);
  }
  if (has_part(text, {"eyJ", "AKIA", "ghp_", "ghs_", "github_pat_", "glpat-", "xox", "k_live_"})) {
    static const RE2 token = compiled(R"re(()(?:eyJ[\w-]{8,}(?:\.[\w-]*){2,4}|AKIA[0-9A-Z]{16}|)re"
                                      R"re((?:gh[ps]_|github_pat_|glpat-|xox[abps]-|[sr]k_live_)[\w-]{16,})())re");
    RE2::GlobalReplace(&text, token, rewrite);
  }
  if (text.find('@') != kNowhere && text.find_first_of(":/") < text.rfind('@')) {
    static const RE2 oracle = compiled(R"re((?i)(jdbc:oracle:\w+:)[^\s/@]+/(?:"[^"]*"|\S*)(@))re");
    // With no scheme to go by, the address after the "@" must be unmistakable.
    static const RE2 login =
        compiled(R"re((?i)(^|[\s=(\[])[\w.$-]+[:/][^\s/:]+(@(?://|\(description|[\w.-]+(?::\d+|/\w))))re");
    RE2::GlobalReplace(&text, oracle, rewrite);
    RE2::GlobalReplace(&text, login, rewrite);
  }
}

void mask_email_addresses(std::string& text) {
  if (!has_part(text, {"@", "%40"})) return;
  // At the start of a thread's name, the words before the last hyphen are its pool's: "imap-sync-ann@example.com".
  static const RE2 address(
      R"re((^(?:[A-Za-z0-9]+-)+)?[\w.+'%\x80-\xff-]+(?:@|%40)(?:[\w\x80-\xff-]+\.)+[A-Za-z]{2,})re", RE2::Latin1);
  RE2::GlobalReplace(&text, address, std::string("\\1").append(kMask));
}

void mask_session_ids(std::string& text) {
  static const std::string rewrite = std::string("\\1").append(kMask);
  if (has_part(text, {"sess", "Sess", "SESS"})) {
    // A word after "session" is left alone; an id has a digit in its first part, or is longer than words are.
    static const RE2 announced(
        R"re(((?i:sess(?:ions?)?[ _-]?(?:id)?)[ _/:#'"(\[{-]+)()re"
        R"re((?:[A-Za-z]{7,}\d|\d[A-Za-z0-9]{7}|[A-Za-z]{1,6}\d[A-Za-z0-9]{6}|[A-Za-z]{24})[A-Za-z0-9]*|)re"
        R"re([0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}))re",
        [] {
          RE2::Options options(RE2::Latin1);
          options.set_longest_match(true);
          return options;
        }());
    RE2::GlobalReplace(&text, announced, rewrite);
  }
  constexpr std::size_t kBareIdDigits = 32;
  if (text.size() < kBareIdDigits) return;
  mask_each(text, kHexadecimalDigits, [&](std::string_view all, std::size_t at) -> std::optional<Extent> {
    if (at > 0 && kHexadecimalDigits.has(all[at - 1])) return {};
    const std::size_t end = kHexadecimalDigits.skip(all, at);
    return end - at >= kBareIdDigits ? std::optional(Extent{at, end}) : std::nullopt;
  });
}

bool has_luhn_check_digit(std::string_view digits) {
  int sum = 0;
  for (std::size_t place = 0; place < digits.size(); ++place) {
    const int value = (digits[digits.size() - 1 - place] - '0') * (place % 2 == 1 ? 2 : 1);
    sum += value / 10 + value % 10;
  }
  return sum % 10 == 0;
}

// The card number that starts at `begin`, in one piece or in groups of four or more.
std::optional<Extent> card_number(std::string_view text, std::size_t begin) {
  const auto is_digit_at = [&](std::size_t at) { return at < text.size() && text[at] >= '0' && text[at] <= '9'; };
  if (begin > 0 && is_digit_at(begin - 1)) return {};
  std::string digits;
  for (std::size_t at = begin; digits.size() < 19; ++at) {
    const std::size_t group = at;
    while (is_digit_at(at)) digits += text[at++];
    if (at - group < 4) break;
    if (digits.size() == 16 || (digits.size() >= 13 && digits.size() <= 19 && has_luhn_check_digit(digits))) {
      return Extent{begin, at};
    }
    if (at == text.size() || !has_part(" -+", {text.substr(at, 1)})) break;
  }
  return {};
}

std::string mask_personal_data(std::string_view text) {
  std::string clean = without_secrets(text);
  mask_email_addresses(clean);
  mask_session_ids(clean);
  // No card starts with 1, as times in milliseconds do.
  static constexpr ByteSet kCardStarts = "23456";
  if (std::count_if(clean.begin(), clean.end(), [](char c) { return kDecimalDigits.has(c); }) >= 13) {
    mask_each(clean, kCardStarts, card_number);
  }
  return clean;
}

}  // namespace

std::string without_personal_data(std::string_view text) {
  thread_local PlainNames plain;
  return plain.filtered(text, mask_personal_data);
}

std::string without_secrets(std::string_view text) {
  static constexpr ByteSet kColon = ":";
  static constexpr ByteSet kSigns = "=:";
  std::string clean(text);
  mask_shapes(clean);
  if (clean.find("://") != kNowhere) {
    mask_each(clean, kColon, [](std::string_view all, std::size_t at) {
      return all.substr(at).starts_with("://") ? user_info(all, at) : std::nullopt;
    });
  }
  mask_each(clean, kSigns, secret_value);
  return clean;
}

bool names_a_secret(std::string_view name) {
  return has_part(
      spaced_words(name),
      {"password",     "passwd",          "passphrase",  "passcode",    "pwd ",          " pass ",       "secret ",
       "secrets ",     "secretkey",       "credential",  "token ",      "authorization", " cookie ",     " jwt ",
       "apikey",       " api key",        "accesskey",   " access key", "privatekey",    " private key", " account key",
       " signing key", " encryption key", " master key", " license key"});
}

}  // namespace dumpsleuth
