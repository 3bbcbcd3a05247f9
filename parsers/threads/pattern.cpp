#include "parsers/threads/pattern.h"

#include <re2/re2.h>

#include <algorithm>

namespace dumpsleuth::threads {

Pattern::Pattern(std::string_view expression)
    : compiled_(std::make_shared<const RE2>("(?s)" + std::string(expression), RE2::Latin1)) {}

// RE2's view is std::string_view only in some of its builds, hence the braces.
bool Pattern::is_in(std::string_view text) const { return RE2::PartialMatch({text.data(), text.size()}, *compiled_); }

std::optional<Pattern::Match> Pattern::find(std::string_view text) const {
  std::array<re2::StringPiece, std::tuple_size_v<Match>> groups;
  const int count = std::min(compiled_->NumberOfCapturingGroups() + 1, static_cast<int>(groups.size()));
  if (!compiled_->Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED, groups.data(), count))
    return std::nullopt;
  Match match;
  std::ranges::transform(groups, match.begin(),
                         [](const re2::StringPiece& group) { return std::string_view(group.data(), group.size()); });
  return match;
}

}  // namespace dumpsleuth::threads
