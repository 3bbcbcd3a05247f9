#pragma once

#include <string>
#include <string_view>

#include "src/heap/answers.h"

namespace dumpsleuth {

inline constexpr std::string_view kHowToSeeMore = "--limit shows more";

// "java.util.HashMap @ 0xfe4e0c40"
std::string label_text(const ObjectLabel& label);
// "+1,200", "-3", "0".
std::string change_text(std::int64_t change);

// Gathers an answer's lines, making each inert.
class HeapPage {
 public:
  HeapPage(const AboutHeap& about, const Style& style) : about_(about), style_(style) {}

  void line(std::size_t level, std::string_view text, Ink ink = Ink::Plain);
  void heading(std::string_view text);
  // Leaves out columns that are empty, and those of bytes for a heap without sizes.
  void table(Table table);
  void path(std::size_t level, const RootPath& path);
  void left_out_of(const Target& target);

  // "5.1 MB in 20 objects"
  std::string amount(std::uint64_t objects, std::uint64_t bytes) const;
  std::string share(const Amount& part, const Amount& whole) const;

  std::string finish();

 private:
  const AboutHeap& about_;
  const Style& style_;
  std::string text_;
};

}  // namespace dumpsleuth
