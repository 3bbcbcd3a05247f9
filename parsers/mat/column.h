#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dumpsleuth::mat {

// What a column of a query's result holds, as far as its heading says: start at an object of the row, and follow
// fields.
struct Column {
  enum class Form : std::uint8_t {
    Any,      // The cells tell.
    Address,  // Also in decimal.
    Integer,
    Count,  // An integer that is more exact than the field itself.
    Text,
    List,
  };

  // The starts that have a meaning of their own. Any other is the query's name for an object.
  static constexpr std::string_view kSubject{};            // The object that the row is about.
  static constexpr std::string_view kPool = "<pool>";      // The GenericObjectPool that the subject is or wraps.
  static constexpr std::string_view kThread = "<thread>";  // The subject if it is a thread, or else its holder.
  static constexpr std::string_view kKey = "<key>";        // Of a map's entry.
  static constexpr std::string_view kValue = "<value>";

  static bool is_alias(std::string_view start) { return !start.empty() && !start.starts_with('<'); }

  std::string start;
  std::vector<std::string> fields;
  Form form = Form::Any;

  bool ends_with(std::string_view field) const { return !fields.empty() && fields.back() == field; }
};

// Understands paths such as toHex(p.internalPool.@objectAddress), and the aliases that `mat-queries` uses.
// Gives nothing for any other expression.
std::optional<Column> parse_heading(std::string_view heading);

}  // namespace dumpsleuth::mat
