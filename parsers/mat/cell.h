#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/frame.h"
#include "parsers/heap/heap.h"
#include "parsers/threads/scan.h"

// The ways in which MAT writes one value. Each function gives nothing for text of another form.
namespace dumpsleuth::mat {

using threads::contains;
using threads::trim;

// Removes the first line from `text` and returns it, without its line end.
std::string_view take_line(std::string_view& text);
// Lower case, and letters only, so that "Max Total" and "maxTotal2" are the same word.
std::string word_of(std::string_view name);
bool is_java_name(std::string_view text);

struct ObjectLabel {
  ObjectId address = 0;
  std::string_view class_name;  // Empty for a bare address.
  std::string_view before;      // In a tree, the names of the fields.
  std::string_view after;       // The object's text, and the kinds of GC root that it is.
  bool is_class = false;        // It is the Class object of `class_name`.
};

// "0x1f8", "a.B [id=0x1f8]" or "field a.B @ 0x1f8 text".
std::optional<ObjectLabel> parse_object(std::string_view cell);

// An integer with any locale's grouping, or a boolean as 0 or 1.
std::optional<std::int64_t> parse_integer(std::string_view cell);

struct ListItem {
  std::optional<ObjectLabel> key;
  ObjectLabel value;
};

// The objects in "[a, b]" or "[key=value, key=value]".
std::optional<std::vector<ListItem>> parse_list(std::string_view cell);

// "at a.B.run(I)V (B.java:12)".
std::optional<Frame> parse_frame(std::string_view cell);

// Turns the \uXXXX escapes, which MAT writes for all but printable ASCII, into UTF-8.
std::string unescape(std::string_view cell);

}  // namespace dumpsleuth::mat
