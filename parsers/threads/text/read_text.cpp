#include "parsers/threads/text/read_text.h"

#include <algorithm>
#include <array>
#include <string>

#include "parsers/limits.h"
#include "parsers/threads/dialects/dialects.h"
#include "parsers/threads/frame_text.h"
#include "parsers/threads/scan.h"
#include "parsers/threads/text/entry_lines.h"
#include "parsers/threads/text/loose_header.h"
#include "parsers/threads/text/other_lines.h"

namespace dumpsleuth::threads {
namespace {

constexpr std::size_t kLongestPrefix = 400;
constexpr int kLinesOfAName = 500;
constexpr int kQuotedLinesOfAName = 16;
constexpr std::string_view kCodeFence = "```";

// Banners that are looked for behind a log's prefix. Other dialects are found there by their first thread.
constexpr std::array<std::string_view, 4> kLoggedBanners{"Full thread dump", "Found one Java-level", "Attaching to",
                                                         "===== FULL THREAD"};

// Whether a line without a line end can be told to be whole. Most others could have lost digits.
bool ends_visibly(std::string_view line) {
  return line.ends_with(')') || line.ends_with("None") || line.ends_with("RUNNABLE") || line.ends_with("...") ||
         line.ends_with("-----") || line.starts_with("JNI global ref") || line == kCodeFence ||
         (ends_like_frame(line) && (contains(line, ") ") || contains(line, " line: ")));
}

// Most lines of a log start with a time or an address, or are an exception's frames. Of the dialects' lines only hot
// threads' headers start with two digits.
bool is_plainly_no_start(std::string_view line) {
  if (line.starts_with('[')) return true;
  return line.size() > 1 && is_digit(line[0]) && is_digit(line[1]) ? !line.ends_with('\'') : line.starts_with("at ");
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
    if (is_whole && !line.empty() && read_whole_line(line)) {
      dump_.note_read_line();
      floor_ = std::max(floor_, lines_.number());
      in_trace_ = broke_stack_ = false;
    } else if (line.empty() ? is_whole || dump_.follows_blank() : is_whole && separates_threads(line)) {
      dump_.note_blank_line();
    } else {
      if (!lines_.has_line_end() && line != kCodeFence && !is_after_the_end(line)) dump_.note_half_line();
      if (is_whole) pass_over(line);
    }
  }

  bool read_whole_line(std::string_view line) {
    if (line.size() > limits::kThreadDumpLineBytes) return read_long_header(line);
    return read_plain_frame(line) || read_line(line);
  }

  // A last line without a line end that is no loss: a shell's prompt, or indentation below a whole stack.
  bool is_after_the_end(std::string_view line) {
    const bool is_in_stack = dump_.entry() != nullptr && !dump_.follows_blank() && dump_.distance() == 0;
    if (line.empty())
      return is_in_stack && dump_.stack().size() > 0 && dump_.dialect()->is_loose &&
             starts_a_thread(dump_.stack().outermost());
    return !is_in_stack && contains(line, "@") && !line.starts_with('"') && !line.starts_with('-') &&
           (line.ends_with('$') || line.ends_with('#'));
  }

  bool separates_threads(std::string_view line) const {
    return dump_.is_near() && !dump_.dialect()->marks_its_end && is_decoration(line);
  }

  // Most lines of most dumps.
  bool read_plain_frame(std::string_view line) {
    if (dump_.entry() == nullptr || !dump_.entry()->takes_frames()) return false;
    if (dump_.stack().add_if_expected(line)) return true;
    return line.starts_with("at ") && dump_.stack().add(line, parse_frame);
  }

  bool read_line(std::string_view line) {
    if (continue_dump(line)) return true;
    if (!is_plainly_no_start(line) && (start_something(line) || read_header_of_several_lines(line))) return true;
    return (!line.starts_with("at ") && read_behind_prefix()) || read_loose_header(line);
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
    if (!dump_.is_near() && std::ranges::count(line, '"') % 2 == 0) return false;
    std::string joined(line);
    int tries = 0;
    Lines ahead = lines_;
    for (int i = 1; i < kLinesOfAName && ahead.advance(); ++i) {
      const std::string_view next = ahead.text();
      if (next.starts_with("at ") || next.starts_with('#') || (next.starts_with('"') && !next.starts_with("\" ")))
        break;
      if (joined.size() + next.size() > limits::kThreadDumpLineBytes) break;
      joined.append("\n").append(next);
      if (!contains(next, "\"")) continue;
      if (++tries > kQuotedLinesOfAName) break;
      const Dialect* dialect = dialect_of_header(joined);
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
    // Every header has an id of some kind, which spares an access log's lines.
    if (quote == kNowhere || (!contains(line, "d=") && !contains(line, "t@") && !contains(line, "#"))) return false;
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

  // Close to a dump, each line is tried as a header. Elsewhere it takes a frame to start the search for one.
  bool read_loose_header(std::string_view line) {
    if (dump_.is_near()) {
      floor_ = std::max(floor_, lines_.number());
      return start_loose_thread(line);
    }
    const bool is_first_frame = lines_.number() > last_frame_ + 1;
    if (!ends_like_frame(line)) return false;
    last_frame_ = lines_.number();
    const auto header = is_first_frame ? find_header_above(lines_, floor_, dump_.storage()) : std::nullopt;
    if (!header) return false;
    floor_ = last_frame_;
    dump_.close();
    lines_ = header->lines;
    dump_.begin(kThreadList);
    if (header->orphan_line != 0) count_lost_line(dump_.dump(), header->orphan_line);
    return start_loose_thread(lines_.text());
  }

  bool start_loose_thread(std::string_view line) {
    std::optional<LooseHeader> header = loose_header_at(lines_, dump_.storage());
    if (!header) return dump_.entry() != nullptr && dump_.stack().size() == 0 && is_loose() && is_idle_field(line);
    const Dialect* dialect = header->dialect;
    if (dump_.has_headers() && !is_loose() && (line.starts_with('"') || line.starts_with('#'))) {
      if (!header->has_stack) return false;
      dialect = dump_.dialect();  // One of its own headers, damaged.
    } else if (dump_.has_headers()) {
      if (header->shape != shape_ && !header->has_stack) return false;
      if (dump_.dialect()->marks_its_end) return false;
      if (is_loose()) dialect = dump_.dialect();
    } else if (!header->has_stack && !dump_.dump().jvm.empty()) {
      return false;
    }
    shape_ = header->shape;
    dump_.start_thread(*dialect, std::move(header->entry));
    return true;
  }

  bool is_loose() const { return dump_.dialect() != nullptr && dump_.dialect()->is_loose; }

  // A line past the limit is no frame, but a thread can be named after a long query.
  bool read_long_header(std::string_view line) {
    const Dialect* dialect = dialect_of_header(line);
    return dialect != nullptr && read_header(*dialect, line);
  }

  // Other output can land in the middle of a dump, and the frames of a logged exception must not join a thread's.
  void pass_over(std::string_view line) {
    ThreadEntry* entry = dump_.entry();
    if (!dump_.is_near()) {
      dump_.note_unread_line();
      if (entry != nullptr) entry->is_interrupted = true;
      return;
    }
    const bool is_long = line.size() > limits::kThreadDumpLineBytes;
    const bool is_frame = is_long ? line.starts_with("at ") : looks_like_frame(line);
    const bool is_threads = is_long ? line.starts_with('"') : looks_like_thread_or_lock(line);
    const bool starts_trace = !is_frame && !is_threads && names_a_throwable(line);
    in_trace_ = in_trace_ || starts_trace;
    if (entry != nullptr) interrupt(*entry, line, is_frame, starts_trace);
    // The rest of a stack that an exception has interrupted cannot be told from the exception's.
    const bool may_be_own = !in_trace_ || (entry != nullptr && entry->thread.stack_is_cut && broke_stack_);
    if (is_threads || (is_frame && may_be_own)) {
      dump_.note_lost_line();
    } else {
      dump_.note_unread_line();
    }
    // What follows is another thread's, whose header is garbled.
    if (line.starts_with('"') || (is_threads && line.starts_with('#'))) dump_.end_thread();
    if (is_frame || is_threads || !titles_another_list(line)) return;
    if (announces_deadlock(line) && !is_log_record(line)) dump_.note_deadlock_notice();
    dump_.close();
  }

  void interrupt(ThreadEntry& entry, std::string_view line, bool is_frame, bool starts_trace) {
    if (!entry.takes_frames() || dump_.follows_blank()) {
      entry.is_interrupted = true;
      return;
    }
    const Frame* outermost = dump_.stack().size() > 0 ? &dump_.stack().outermost() : nullptr;
    // Where no blank line ends a thread, this line may be the next one's header. A thread that waits has frames.
    const bool may_be_over = outermost != nullptr || entry.thread.state == ThreadState::Runnable;
    const bool may_have_ended =
        may_be_over && is_loose() && !is_frame && !is_log_record(line) && !line.starts_with("- ");
    const bool is_whole =
        outermost != nullptr && (starts_a_thread(*outermost) || (may_have_ended && outermost->method == "run"));
    entry.is_interrupted = starts_trace || may_have_ended;
    broke_stack_ = !is_whole && starts_trace;
    if (is_frame || (!is_whole && (starts_trace || line.starts_with('"')))) entry.thread.stack_is_cut = true;
  }

  bool titles_another_list(std::string_view line) {
    if (dump_.dialect()->marks_its_end || !dump_.has_headers()) return false;
    if (dump_.dialect()->reports_deadlocks) return false;
    return announces_deadlock(line) || (is_loose() && contains(lower_letters(line), "threaddump"));
  }

  Lines lines_;
  OpenDump dump_;
  const HeaderShape* shape_ = nullptr;  // Of the last loose header.
  std::uint32_t floor_ = 0;             // No header is left to find down to this line.
  std::uint32_t last_frame_ = 0;        // The last line outside a dump that ended like a frame.
  bool in_trace_ = false;               // An exception was logged since the last line that was read.
  bool broke_stack_ = false;            // And that was in the middle of a stack.
};

}  // namespace

void read_text_dumps(std::string_view text, DumpList& list) { TextReader(text, list).read(); }

}  // namespace dumpsleuth::threads
