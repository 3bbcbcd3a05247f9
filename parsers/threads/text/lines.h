#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace dumpsleuth::threads {

// Walks a text line by line, leaving out indentation and the prefix that a log puts on each line. Cheap to copy, which
// is how to look ahead.
class Lines {
 public:
  explicit Lines(std::string_view text);

  // False at the end.
  bool advance();

  // Goes back a line. False at the start.
  bool retreat();

  std::string_view text() const { return text_; }
  std::string_view with_prefix() const { return raw_; }
  std::uint32_t number() const { return number_; }
  bool has_line_end() const { return next_ <= all_.size(); }

  // Takes the first `size` bytes of with_prefix() for a log's prefix. If the next line starts alike, then from here on
  // every start of that shape is left out: the same punctuation, with any words and numbers between.
  void learn_prefix(std::size_t size);

  // The same, whatever the next line starts with.
  void assume_prefix(std::size_t size);

  // The whole words in the prefix that was learnt.
  std::size_t prefix_words() const { return prefix_words_; }

  // The few lines before this one that are not blank, in order.
  std::vector<std::string_view> preceding() const;

 private:
  void take_line();
  std::string_view without_prefix(std::string_view line) const;

  std::string_view all_;
  char line_end_ = '\n';
  std::size_t start_ = 0;
  std::size_t next_ = 0;
  std::uint32_t number_ = 0;
  std::string_view raw_;
  std::string_view text_;
  std::string_view prefix_;
  std::size_t prefix_words_ = 0;
};

}  // namespace dumpsleuth::threads
