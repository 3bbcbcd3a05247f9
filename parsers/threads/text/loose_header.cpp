#include "parsers/threads/text/loose_header.h"

#include <fmt/core.h>

#include <array>

#include "parsers/threads/dialects/dialects.h"
#include "parsers/threads/frame_text.h"
#include "parsers/threads/pattern.h"
#include "parsers/threads/scan.h"
#include "parsers/threads/text/other_lines.h"
#include "parsers/threads/thread_fields.h"

namespace dumpsleuth::threads {

struct HeaderShape {
  // Its groups are what leads up to the name, the thread's id, its name, and its fields.
  Pattern pattern;
  bool needs_state;  // Because other text has this shape too.
  const Dialect* dialect;
};

namespace {

// Lines between a header and its first frame, blank ones included.
constexpr int kFieldLines = 32;
constexpr std::size_t kLongestLooseHeader = 8'192;

// The first that matches is taken.
const auto& header_shapes() {
  static const std::string fields = fmt::format(
      R"re((?:[\s,:;|-]+(?:[(\[#]\d+\b[)\]]?(?:$|[\s,:;|])|[(\[]?(?:(?i:t?id|state|status|daemon|prio\w*|group) ?[:=]|)re"
      R"re((?:daemon|DAEMON|(?:is |in state )?(?:{}))\b)|[(\[](?i:runnable|running|blocked|(?:timed.)?waiting)[)\]]).*))re",
      kStateWords);
  const auto titled = [](std::string_view pattern) { return HeaderShape{Pattern(pattern), false, &kThreadList}; };
  const auto stated = [](std::string_view pattern, const Dialect& dialect = kThreadList) {
    return HeaderShape{Pattern(pattern), true, &dialect};
  };
  static const std::array shapes{
      // Thread 9 (name):
      stated(R"re(()\bThread (\d+) \((.*)\):()$)re", kHadoop),
      // Current Thread: name
      stated(R"re(^()()Current Thread: (.*)()$)re", kWatchdog),
      // Thread[#9,name,5,main]
      titled(R"re(^([^"]*?)\bThread ?\[(?:#(\d+),)?(.*),\d+,[^\]]*\](.*))re"),
      // name <--- Frozen for at least 2m, and name  Waiting CPU usage on sample: 0ms
      titled(R"re(^()()(.*?)\s+((?:<--- Frozen|\w+ CPU usage on sample).*))re"),
      // "name" BLOCKED, and Thread [name="name", id=9, state=BLOCKED]
      titled(R"re(^([^"]*?)(?:\b(\d+)\W{1,3})?"(.*?)"((?:[\s,:;(\[\]].*)?)$)re"),
      // Thread 'name' BLOCKED
      titled(R"re(^((?i:thread|name)\W*?)(\d+)?\W*?'(.*?)'((?:[\s,:;(\[\]].*)?)$)re"),
      // Thread Name <name> state <BLOCKED>
      stated(R"re(^((?i:thread(?: name)?)) ()<([^>]*)>(.*)$)re"),
      // Thread[id=9, name=name, state=BLOCKED]
      stated(R"re(^(.*?)()\b(?i:(?:thread)?name)=(.*?)([,;] ?\w+=.*)$)re"),
      // Thread [name] (BLOCKED)
      titled(R"re(^((?:Daemon )?Thread) ?()\[([^=]*)\]((?:[\s,:].*)?)$)re"),
      // Thread: name, id=9
      titled(R"re(^((?i:thread(?:[ _-]?name)?|name) ?[:=])\s*()(.*?)()re" + fields + "?)$"),
      // 9  name  BLOCKED
      stated(R"re(^((?:Thread )?#?)(\d+)[\s|,;:]+(.*?)()re" + fields + ")$"),
      // name [9] (BLOCKED)
      stated(R"re(^(Thread )?()(\S.*?)()re" + fields + ")$"),
  };
  return shapes;
}

// A thread's name may have such words too, but not a class's full name and a colon.
bool heads_a_trace(std::string_view line) {
  static const Pattern throwable(R"re(^[^"]*(?:\.\w*(?:Exception|Error|Throwable)(?:$|[: ])|Exception in thread))re");
  return throwable.is_in(line) || (contains(first_word(line), ".") && names_a_throwable(first_word(line)));
}

bool is_field_line(std::string_view line) { return starts_with_field(line) || line.starts_with("- "); }

bool is_frame(std::string_view line, DumpStorage& storage) {
  skip(line, "- ");
  return parse_frame(before(line, " => "), storage).has_value();
}

// Whether frames follow the header's fields. Adds the fields to `entry`.
bool read_ahead(Lines lines, ThreadEntry& entry, DumpStorage& storage) {
  for (int i = 0; i < kFieldLines && lines.advance(); ++i) {
    const std::string_view line = lines.text();
    if (is_decoration(line)) continue;
    if (is_frame(line, storage)) return true;
    if (is_field_line(line)) {
      read_fields(line, entry, storage, {});
    } else if (!is_idle_field(line)) {
      break;
    }
  }
  return false;
}

// The last line of an exception's message stands right above frames too.
bool continues_a_message(Lines lines) {
  return lines.retreat() && !lines.text().empty() && heads_a_trace(lines.text());
}

// Nearly all frames in a log are an exception's, or the place that a logger adds to its line.
bool is_plainly_no_stack(const Lines& frame, DumpStorage& storage) {
  Lines other = frame;
  if (!other.retreat()) return true;
  const std::string_view above = other.text();
  if (contains(above, "Exception: ") || above.ends_with("Exception")) return true;
  constexpr int kReach = 4;  // Locks and blank lines may come between two frames.
  other = frame;
  for (int i = 0; i < kReach && other.advance(); ++i) {
    if (ends_like_frame(other.text())) return false;
  }
  return !is_frame(frame.text(), storage);
}

// Makes the line start at its frame.
bool learn_prefix_of_frame(Lines& lines, DumpStorage& storage) {
  if (is_frame(lines.text(), storage)) return true;
  if (is_field_line(lines.text())) return false;  // "- a.B at a.B.run(B.java:1)"
  constexpr int kMostWords = 16;
  std::string_view rest = lines.with_prefix();
  for (int i = 0; i < kMostWords && !rest.empty(); ++i) {
    take_word(rest);
    rest = trim(rest);
    if (!is_frame(rest, storage)) continue;
    lines.assume_prefix(lines.with_prefix().size() - rest.size());
    return true;
  }
  return false;
}

}  // namespace

std::optional<LooseHeader> loose_header_at(const Lines& lines, DumpStorage& storage) {
  const std::string_view line = lines.text();
  if (line.size() > kLongestLooseHeader || heads_a_trace(line) || is_field_line(line)) return std::nullopt;
  for (const HeaderShape& shape : header_shapes()) {
    if (!shape.pattern.is_in(line)) continue;
    const auto [whole, lead, id, name, fields, unused] = *shape.pattern.find(line);
    const bool has_log_lead = is_log_record(lead);
    LooseHeader header{{.thread = {.name = name}}, &shape, shape.dialect};
    DumpedThread& thread = header.entry.thread;
    read_fields(fields, header.entry, storage, {lines.number()});
    if (!thread.id && !has_log_lead) thread.id = integer_at(id);
    if (!has_log_lead) read_fields(lead, header.entry, storage, {lines.number()});

    ThreadEntry with_fields = header.entry;
    header.has_stack = read_ahead(lines, with_fields, storage);
    const bool is_plain = is_decoration(fields) || fields.starts_with(" (Suspended") || thread.id ||
                          thread.reported_stuck || thread.daemon;
    const bool is_titled =
        lead.empty() || lead.starts_with('#') || lower_letters(lead).starts_with("thread") || lead == "Daemon Thread";
    const bool is_borne_out =
        with_fields.thread.state != ThreadState::Unknown || (!shape.needs_state && is_plain && is_titled);
    const bool is_doubtful = shape.needs_state && shape.dialect == &kThreadList;
    if (!is_borne_out || (is_doubtful && (is_log_record(line) || continues_a_message(lines)))) return std::nullopt;
    return header;
  }
  return std::nullopt;
}

std::optional<FirstHeader> find_header_above(Lines frame, std::uint32_t floor, DumpStorage& storage) {
  if (is_plainly_no_stack(frame, storage)) return std::nullopt;
  if (!learn_prefix_of_frame(frame, storage)) return std::nullopt;
  constexpr int kStrayLines = 2;
  std::optional<FirstHeader> first;
  const HeaderShape* shape = nullptr;
  int strays = 0;
  for (int distance = 0; distance < kFieldLines && frame.retreat() && frame.number() > floor; ++distance) {
    const std::string_view line = frame.text();
    if (is_decoration(line) || is_field_line(line)) continue;
    if (is_frame(line, storage)) {
      if (first && strays == 0) first->orphan_line = frame.number();
      continue;
    }
    const std::optional<LooseHeader> header = loose_header_at(frame, storage);
    if (header && (first ? header->shape == shape : header->has_stack)) {
      first = FirstHeader{frame};
      shape = header->shape;
      distance = strays = 0;
    } else if (names_a_throwable(line)) {
      if (first) first->orphan_line = 0;
      break;
    } else if (!is_idle_field(line) && (!first || ++strays > kStrayLines)) {
      break;
    }
  }
  return first;
}

bool is_idle_field(std::string_view line) {
  static const Pattern field(R"re(^\W*[A-Za-z]+(?:[ _-][A-Za-z()]+){0,3} ?[:=<])re");
  static const Pattern telling(
      R"re((?i)^\W*(?:current )?(?:thread(?:[ _-]?name)?|name) ?[:=<]|caused by|exception|\w@[[:xdigit:]]+\b)re");
  return field.is_in(line) && !telling.is_in(line) && !has_state_word(line);
}

}  // namespace dumpsleuth::threads
