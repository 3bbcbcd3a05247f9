#include "parsers/threads/text/read_text.h"

#include <algorithm>
#include <array>
#include <string>

#include "parsers/limits.h"
#include "parsers/threads/dialects/dialects.h"
#include "parsers/threads/java_text.h"
#include "parsers/threads/scan.h"
#include "parsers/threads/text/entry_lines.h"

namespace dumpsleuth::threads {
namespace {

constexpr std::size_t kLongestPrefix = 400;
constexpr int kLinesOfAName = 16;
constexpr std::string_view kCodeFence = "```";

// Banners that are looked for behind a log's prefix. Other dialects are found there by their first thread.
constexpr std::array<std::string_view, 3> kLoggedBanners{"Full thread dump", "Found one Java-level", "Attaching to"};

// Whether a line without a line end can be told to be whole. Most others could have lost digits.
bool ends_visibly(std::string_view line) {
  return line.ends_with(')') || line.ends_with("None") || line.ends_with("...") || line.ends_with("-----") ||
         line.starts_with("JNI global ref") || line == kCodeFence;
}

class TextReader {
 public:
  TextReader(std::string_view text, DumpList& list) : lines_(text), dump_(list, lines_) {}

  void read() {
    while (lines_.advance()) take(lines_.text());
    dump_.close();
  }

 private:
  void take(std::string_view line) {
    const bool is_whole = lines_.has_line_end() || ends_visibly(line);
    if (line.empty() && (is_whole || dump_.follows_blank())) {
      dump_.note_blank_line();
    } else if (is_whole && line.size() <= limits::kThreadDumpLineBytes && (read_plain_frame(line) || read_line(line))) {
      dump_.note_read_line();
    } else {
      if (!lines_.has_line_end() && line != kCodeFence) dump_.note_half_line();
      if (is_whole) pass_over(line);
    }
  }

  // Most lines of most dumps.
  bool read_plain_frame(std::string_view line) {
    if (dump_.entry() == nullptr || !dump_.entry()->takes_frames()) return false;
    if (dump_.stack().add_if_expected(line)) return true;
    return line.starts_with("at ") && dump_.stack().add(line, parse_frame);
  }

  bool read_line(std::string_view line) {
    return continue_dump(line) || start_something(line) || read_header_of_several_lines(line) || read_behind_prefix();
  }

  bool continue_dump(std::string_view line) {
    const Dialect* dialect = dump_.dialect();
    if (dialect == nullptr) return false;
    if (dialect->read_line != nullptr && dialect->read_line(line, dump_)) return true;
    if (dump_.entry() != nullptr && !line.starts_with('"') && read_entry_line(line, dump_)) return true;
    return !dump_.has_ended() && read_header(*dialect, line);
  }

  bool start_something(std::string_view line) {
    for (const Dialect* dialect : kTextDialects) {
      if (dialect->read_banner != nullptr && dialect->read_banner(line, dump_)) return true;
      if (read_header(*dialect, line)) return true;
    }
    return read_bare_name(line);
  }

  bool read_header(const Dialect& dialect, std::string_view line) {
    if (dialect.read_header == nullptr) return false;
    std::optional<ThreadEntry> entry = dialect.read_header(line, dump_.storage());
    if (entry) dump_.start_thread(dialect, std::move(*entry));
    return entry.has_value();
  }

  // A header that no dialect knows still heads a thread if a state line follows it.
  bool read_bare_name(std::string_view line) {
    const auto name = take_quoted(line);
    Lines ahead = lines_;
    if (!name || !ahead.advance() || !ahead.text().starts_with(kStateLabel)) return false;
    dump_.start_thread(is_in_dump() ? *dump_.dialect() : kThreadMxBean, {.thread = {.name = *name}});
    return true;
  }

  // A thread's name may contain line breaks.
  bool read_header_of_several_lines(std::string_view line) {
    if (!line.starts_with('"') && !(line.starts_with('#') && contains(line, " \""))) return false;
    std::string joined(line);
    Lines ahead = lines_;
    for (int i = 1; i < kLinesOfAName && ahead.advance(); ++i) {
      const std::string_view next = ahead.text();
      if (next.starts_with("at ") || next.starts_with('#') || (next.starts_with('"') && !next.starts_with("\" ")))
        break;
      if (joined.size() + next.size() > limits::kThreadDumpLineBytes) break;
      joined.append("\n").append(next);
      const Dialect* dialect = contains(next, "\"") ? dialect_of_header(joined) : nullptr;
      if (dialect == nullptr) continue;
      read_header(*dialect, dump_.storage().keep(joined));
      lines_ = ahead;
      return true;
    }
    return false;
  }

  const Dialect* dialect_of_header(std::string_view line) {
    const auto reads = [&](const Dialect* dialect) {
      return dialect != nullptr && dialect->read_header != nullptr && dialect->read_header(line, dump_.storage());
    };
    if (is_in_dump() && reads(dump_.dialect())) return dump_.dialect();
    const auto* found = std::ranges::find_if(kTextDialects, reads);
    return found == kTextDialects.end() ? nullptr : *found;
  }

  bool is_in_dump() const { return dump_.dialect() != nullptr && !dump_.has_ended(); }

  bool read_behind_prefix() {
    const std::string_view line = lines_.with_prefix();
    const std::string_view start = line.substr(0, kLongestPrefix);
    for (const std::string_view banner : kLoggedBanners) {
      if (read_from(start.find(banner))) return true;
    }
    const std::size_t quote = start.find('"');
    if (quote == kNowhere) return false;
    const auto read_header_from = [&](std::size_t at) {
      return at != kNowhere && dialect_of_header(line.substr(at)) != nullptr && read_from(at);
    };
    return read_header_from(quote) || (!is_in_dump() && read_header_from(start.rfind('#', quote)));
  }

  bool read_from(std::size_t prefix_size) {
    if (prefix_size == 0 || prefix_size == kNowhere) return false;
    const Lines unchanged = lines_;
    lines_.learn_prefix(prefix_size);
    if (start_something(lines_.text())) return true;
    lines_ = unchanged;
    return false;
  }

  // Other output can land in the middle of a dump, and the frames of a logged exception must not join a thread's.
  void pass_over(std::string_view line) {
    dump_.note_unread_line();
    ThreadEntry* entry = dump_.entry();
    if (entry == nullptr) return;
    if (entry->takes_frames() && !dump_.follows_blank()) {
      const bool is_whole = dump_.stack().size() > 0 && starts_a_thread(dump_.stack().outermost());
      const bool is_broken_frame = line.starts_with("at ");
      entry->is_interrupted = !is_broken_frame && names_a_throwable(line);
      if (is_broken_frame || (!is_whole && (entry->is_interrupted || line.starts_with('"')))) {
        entry->thread.stack_is_cut = true;
      }
    } else {
      entry->is_interrupted = true;
    }
    if (line.starts_with('"')) dump_.end_thread();  // What follows is another thread's, whose header is garbled.
  }

  Lines lines_;
  OpenDump dump_;
};

}  // namespace

void read_text_dumps(std::string_view text, DumpList& list) { TextReader(text, list).read(); }

}  // namespace dumpsleuth::threads
