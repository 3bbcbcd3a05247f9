#include "parsers/threads/json/condense.h"

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <utility>

#include "parsers/long_text_hash.h"
#include "parsers/threads/scan.h"

// No string of JSON has a line end in it, so the start of a line is outside all strings.
namespace dumpsleuth::threads {
namespace {

// Up to and with the first bracket that starts a line, or nothing if one that does not comes first.
std::string_view array_of_lines(std::string_view text) {
  const std::size_t close = text.find(']');
  if (close == kNowhere || text[text.find_last_not_of(' ', close - 1)] != '\n') return {};
  return text.substr(0, close + 1);
}

std::string_view unindented(std::string_view text) {
  while (skip(text, "        ")) {
  }
  return text.substr(std::min(text.find_first_not_of(' '), text.size()));
}

// The string on a line that has only it after `opening`, if it needs no decoding.
std::optional<std::string_view> plain_string(std::string_view line, std::string_view opening,
                                             std::string_view closing = "\",\n") {
  if (!skip(line, opening) || !line.ends_with(closing)) return std::nullopt;
  line.remove_suffix(closing.size());
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  return std::ranges::all_of(line, is_plain) ? std::optional(line) : std::nullopt;
}

class Condenser {
 public:
  explicit Condenser(std::string_view document) : rest_(document), rest_to_try_(document.size()) {
    result_.json.reserve(document.size());  // What is not filled takes no memory.
  }

  CondensedDump run() && {
    while (!(rest_ = unindented(rest_)).empty()) {
      if (!take_stack()) take_line();
    }
    return std::move(result_);
  }

 private:
  // The object that was opened last.
  struct Entry {
    std::size_t start = 0;  // In the result.
    std::optional<std::string_view> id;
    std::optional<std::string_view> name;
    std::string_view blocker;
  };

  struct Model {
    std::size_t number = 0;
    std::string_view blocker;
  };

  void take_line() {
    const std::string_view line = rest_.substr(0, std::min(rest_.find('\n'), rest_.size() - 1) + 1);
    rest_.remove_prefix(line.size());
    if (result_.stacks > 0 && line.starts_with("\"time\": \"") && line.ends_with("Z\",\n")) return;
    if (line == "{\n") {
      entry_ = {.start = result_.json.size()};
      likeness_.clear();
    } else if (entry_) {
      note_in_entry(line);
    }
    result_.json += line;
  }

  void note_in_entry(std::string_view line) {
    constexpr std::size_t kLongestLikeness = 1000;
    if (!entry_->id && (entry_->id = plain_string(line, "\"tid\": \""))) return;
    if (!entry_->name && (entry_->name = plain_string(line, "\"name\": \""))) return;
    if (const auto blocker = entry_->blocker.empty() ? plain_string(line, "\"object\": \"", "\"\n") : std::nullopt) {
      entry_->blocker = *blocker;
      line = before(line, "@");
    }
    if (likeness_.size() + line.size() > kLongestLikeness || line.starts_with("\"carrier\"")) return entry_.reset();
    likeness_ += line;
  }

  bool take_stack() {
    if (rest_.size() > rest_to_try_ || !rest_.starts_with("\"stack\": [")) return false;
    const std::string_view stack = array_of_lines(rest_);
    if (stack.empty()) {
      rest_to_try_ = after(rest_, "]").size();
      entry_.reset();
      return false;
    }
    rest_.remove_prefix(stack.size());
    ++result_.stacks;
    const auto [known, is_new] = stack_numbers_.try_emplace(stack, stack_numbers_.size());
    const std::string number = std::to_string(known->second);
    const std::optional<Entry> entry = std::exchange(entry_, {});
    if (!is_new && entry && take_as_twin(*entry, number)) return true;
    append_member(kStackNumberKey, number);
    if (is_new) result_.json.append(",").append(stack);
    return true;
  }

  // The first entry of its kind is marked as their model instead.
  bool take_as_twin(const Entry& entry, std::string_view stack_number) {
    constexpr std::size_t kMostModels = 10'000;
    std::string_view beyond = rest_;
    if (!entry.id || !entry.name || !skip(beyond, "\n") || !skip(beyond = unindented(beyond), "}")) return false;
    const auto model = models_.find(likeness_ += stack_number);
    if (model == models_.end()) {
      if (models_.size() == kMostModels) return false;
      append_member(kModelNumberKey, std::to_string(models_.size())).append(",");
      models_.emplace(likeness_, Model{models_.size(), entry.blocker});
      return false;
    }
    result_.json.resize(entry.start);
    result_.json += std::to_string(result_.twins.size());
    const auto& [number, blocker] = model->second;
    result_.twins.push_back({number, *entry.id, *entry.name, entry.blocker == blocker ? "" : entry.blocker});
    rest_ = beyond;
    return true;
  }

  std::string& append_member(std::string_view key, std::string_view value) {
    return result_.json.append("\"").append(key).append("\":").append(value);
  }

  std::string_view rest_;
  std::size_t rest_to_try_;  // So that no text is searched twice.
  CondensedDump result_;
  std::optional<Entry> entry_;
  std::string likeness_;  // The entry's other lines.
  std::unordered_map<std::string_view, std::size_t, LongTextHash> stack_numbers_;
  std::unordered_map<std::string, Model> models_;
};

}  // namespace

CondensedDump condense_jcmd_json(std::string_view document) { return Condenser(document).run(); }

}  // namespace dumpsleuth::threads
