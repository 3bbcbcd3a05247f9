#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string_view>

namespace re2 {
class RE2;
}

namespace dumpsleuth::threads {

// A regular expression over bytes, in which a dot matches a line end too.
class Pattern {
 public:
  // The whole match, then the groups. One that took no part is empty.
  using Match = std::array<std::string_view, 6>;

  explicit Pattern(std::string_view expression);

  bool is_in(std::string_view text) const;
  std::optional<Match> find(std::string_view text) const;

 private:
  std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace dumpsleuth::threads
