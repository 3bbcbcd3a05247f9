// Frames with no header that any tool prints, as people paste them into a ticket.

#include <utility>

#include "parsers/threads/dialects/dialects.h"
#include "parsers/threads/frame_text.h"
#include "parsers/threads/scan.h"
#include "parsers/threads/text/entry_lines.h"
#include "parsers/threads/text/other_lines.h"

namespace dumpsleuth::threads {
namespace {

constexpr Dialect kPastedStack{.name = "pasted-stack", .is_snapshot = false, .is_selection = true};

// Lines of other text that may come with the stacks: a greeting, a title, code fences.
constexpr std::size_t kOtherLines = 8;
constexpr std::size_t kOtherLinesPerStack = 2;

class PasteReader {
 public:
  PasteReader(std::string_view text, DumpList& list) : lines_(text), dump_(list, lines_) {}

  void read() {
    while (lines_.advance()) {
      if (!read_line()) return;
    }
    if (frames_ > stacks_) dump_.close();
  }

 private:
  // False once the text has shown itself to be something else, such as a log with exceptions.
  bool read_line() {
    if (lines_.text().empty()) {
      dump_.note_blank_line();
      if (dump_.stack().size() > 0 && starts_a_thread(dump_.stack().outermost())) dump_.end_thread();
      return true;
    }
    if (dump_.entry() == nullptr && find_stack_start()) start_stack();
    const std::size_t depth = dump_.stack().size();
    if (dump_.entry() != nullptr && read_entry_line(lines_.text(), dump_)) {
      if (dump_.stack().size() > depth) ++frames_;
      dump_.note_read_line();
      return true;
    }
    const bool names_a_stack = !names_a_throwable(lines_.text());
    title_ = lines_.text();
    if (dump_.entry() != nullptr && title_.starts_with("at ")) {
      dump_.entry()->thread.stack_is_cut = true;
      dump_.note_lost_line();
      return true;
    }
    if (looks_like_thread_or_lock(title_) || looks_like_frame(title_)) dump_.note_lost_line();
    dump_.end_thread();
    return names_a_stack && ++other_lines_ <= kOtherLines + kOtherLinesPerStack * stacks_;
  }

  bool find_stack_start() {
    const std::string_view line = lines_.text();
    if (line.starts_with(kStateLabel) || parse_frame(line, dump_.storage())) return true;
    const std::size_t at = lines_.with_prefix().rfind("at ");
    if (at == kNowhere || !parse_frame(lines_.with_prefix().substr(at), dump_.storage())) return false;
    lines_.learn_prefix(at);
    return true;
  }

  void start_stack() {
    std::string_view title = std::exchange(title_, {});
    std::string_view name = take_quoted(title).value_or("");
    if (skip(title, "Thread[")) name = title.substr(0, title.rfind(']'));  // Thread.toString
    dump_.start_thread(kPastedStack, {.thread = {.name = name}});
    ++stacks_;
  }

  Lines lines_;
  OpenDump dump_;
  std::string_view title_;
  std::size_t stacks_ = 0;
  std::size_t frames_ = 0;
  std::size_t other_lines_ = 0;
};

}  // namespace

void read_pasted_stacks(std::string_view text, DumpList& list) { PasteReader(text, list).read(); }

}  // namespace dumpsleuth::threads
