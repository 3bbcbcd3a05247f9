#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Laying out plain text.
#include "src/wording/words.h"

namespace dumpsleuth {

enum class Ink : std::uint8_t { Plain, Bold, Dim, Red, Yellow, Green, Cyan };

struct Style {
  bool colour = false;

  // `text` must already be inert.
  std::string paint(Ink ink, std::string_view text) const;
};

// Whether the descriptor is a terminal that understands escape sequences.
bool is_terminal(int descriptor);

// The number of characters in UTF-8 text.
std::size_t width_of(std::string_view text);

// At most `width` characters of UTF-8 text, with "..." in place of its middle when it is longer.
std::string shortened(std::string_view text, std::size_t width);

// Breaks text at spaces into lines of at most `width` characters. A longer word stays whole.
std::vector<std::string_view> wrapped(std::string_view text, std::size_t width);

// Rows of cells under a row of headings, for any format to lay out. The cells are not escaped.
struct Table {
  struct Column {
    std::string heading;
    bool is_number = false;
  };
  std::vector<Column> columns;
  std::vector<std::vector<std::string>> rows;
};

// The table in aligned columns, with its cells made inert.
std::string text_table(const Table& table, const Style& style, std::string_view indent = "");

}  // namespace dumpsleuth
