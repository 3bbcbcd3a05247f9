#include "parsers/hprof/java_text.h"

#include <utf8.h>

#include <algorithm>
#include <cstdint>
#include <iterator>

namespace dumpsleuth::hprof {
namespace {

constexpr char16_t kReplacement = 0xFFFD;

// Java strings may hold half a surrogate pair, which UTF-8 cannot.
std::string from_units(std::u16string units) {
  for (std::size_t at = 0; at < units.size(); ++at) {
    if ((units[at] & 0xFC00) == 0xD800 && (units[at + 1] & 0xFC00) == 0xDC00) {
      ++at;
    } else if ((units[at] & 0xF800) == 0xD800) {
      units[at] = kReplacement;
    }
  }
  std::string text;
  text.reserve(units.size());
  utf8::unchecked::utf16to8(units.begin(), units.end(), std::back_inserter(text));
  return text;
}

bool is_plain_ascii(std::string_view bytes) {
  return std::all_of(bytes.begin(), bytes.end(), [](unsigned char byte) { return byte < 0x80; });
}

std::string_view primitive_name(char descriptor) {
  constexpr std::string_view kDescriptors = "ZCFDBSIJ";
  constexpr std::string_view kNames[] = {"boolean", "char", "float", "double", "byte", "short", "int", "long"};
  const std::size_t found = kDescriptors.find(descriptor);
  return found != std::string_view::npos ? kNames[found] : "?";
}

}  // namespace

std::string from_modified_utf8(std::string_view bytes) {
  if (is_plain_ascii(bytes)) return std::string(bytes);
  std::u16string units;
  for (std::size_t at = 0; at < bytes.size();) {
    const auto lead = static_cast<std::uint8_t>(bytes[at++]);
    const int marks = std::countl_one(lead);
    unsigned unit = lead & (0x7F >> marks);
    int missing = std::max(marks - 1, 0);
    for (; missing > 0 && at < bytes.size() && (bytes[at] & 0xC0) == 0x80; --missing) {
      unit = unit << 6 | (bytes[at++] & 0x3F);
    }
    units.push_back(marks == 1 || marks > 3 || missing > 0 ? kReplacement : static_cast<char16_t>(unit));
  }
  return from_units(std::move(units));
}

std::string from_latin1(std::string_view bytes) {
  if (is_plain_ascii(bytes)) return std::string(bytes);
  std::u16string units;
  for (const unsigned char byte : bytes) units.push_back(byte);
  return from_units(std::move(units));
}

std::string from_utf16(std::string_view bytes, std::endian order) {
  const std::size_t high = order == std::endian::big ? 0 : 1;
  std::u16string units(bytes.size() / 2, 0);
  for (std::size_t at = 0; at < units.size(); ++at) {
    units[at] =
        static_cast<std::uint8_t>(bytes[2 * at + high]) << 8 | static_cast<std::uint8_t>(bytes[2 * at + 1 - high]);
  }
  return from_units(std::move(units));
}

std::string source_class_name(std::string_view internal_name) {
  const std::size_t dimensions = std::min(internal_name.find_first_not_of('['), internal_name.size());
  std::string_view element = internal_name.substr(dimensions);
  if (dimensions > 0 && element.size() == 1) {
    element = primitive_name(element.front());
  } else if (dimensions > 0 && element.starts_with('L') && element.ends_with(';')) {
    element = element.substr(1, element.size() - 2);
  }

  std::string name(element);
  for (std::size_t at = 0; at < name.size(); ++at) {
    // No package or class name begins with a digit; the suffix of a hidden class does.
    const bool before_digit = name[at + 1] >= '0' && name[at + 1] <= '9';
    if (name[at] == '/' && !before_digit) name[at] = '.';
    if (name[at] == '+' && element.substr(at).starts_with("+0x")) name[at] = '/';
  }
  for (std::size_t dimension = 0; dimension < dimensions; ++dimension) name += "[]";
  return name;
}

}  // namespace dumpsleuth::hprof
