#include "parsers/threads/read_thread_dumps.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "parsers/limits.h"
#include "parsers/threads/arrival/rewrites.h"
#include "parsers/threads/dialects/dialects.h"
#include "parsers/threads/json/read_json.h"
#include "parsers/threads/scan.h"
#include "parsers/threads/text/read_text.h"

namespace dumpsleuth {
namespace {

using threads::Rearranged;

// What one way of reading a text gave.
struct Reading {
  std::vector<ThreadDump> dumps;
  Bytes text;
  bool is_json = false;
  std::size_t prefix_words = 0;
};

Reading read_as_text(const std::string& file_name, const Bytes& text) {
  threads::DumpList list(file_name, text);
  threads::read_text_dumps(text.view, list);
  if (list.empty()) threads::read_pasted_stacks(text.view, list);
  return {list.take(), text, false, list.prefix_words()};
}

Reading read_as_is(const std::string& file_name, const Bytes& text) {
  threads::DumpList list(file_name, text);
  if (threads::read_json_dumps(text.view, list)) return {list.take(), text, true};
  if (auto strings = threads::unwrap_json_strings(text.view)) {
    Reading reading = read_as_text(file_name, Bytes::copy_of(std::move(strings->text)));
    reading.is_json = !reading.dumps.empty();
    if (reading.is_json && strings->is_cut) reading.dumps.back().is_cut = true;
    if (reading.is_json) return reading;
  }
  return read_as_text(file_name, text);
}

// Positive when more stacks end like a thread than start like one.
std::int64_t uprightness(const std::vector<ThreadDump>& dumps) {
  const auto weight = [](const Frame& frame) {
    return threads::starts_a_thread(frame) ? 2 : frame.method == "run" ? 1 : 0;
  };
  std::int64_t balance = 0;
  for (const ThreadDump& dump : dumps) {
    for (const DumpedThread& thread : dump.threads) {
      if (!thread.stack.empty()) balance += weight(thread.stack.back()) - weight(thread.stack.front());
    }
  }
  return balance;
}

std::int64_t lost_lines(const std::vector<ThreadDump>& dumps) {
  std::int64_t count = 0;
  for (const ThreadDump& dump : dumps) count += dump.lost_lines;
  return count;
}

// The first number grows with all that was understood. The second breaks a tie.
std::pair<std::int64_t, std::int64_t> merit(const std::vector<ThreadDump>& dumps) {
  std::int64_t facts = 0;
  std::int64_t unread = 0;
  for (const ThreadDump& dump : dumps) {
    std::size_t seen = 0;
    for (const DumpedThread& thread : dump.threads) {
      const bool has_name = !thread.name.empty() && !thread.name.starts_with("\xE2\x80");  // No typographic quote.
      seen += thread.stack.size() + (has_name ? 1 : 0) + (thread.wait && thread.wait->lock.id != 0 ? 1 : 0);
      seen += std::ranges::count_if(thread.held, [](const HeldLock& held) { return held.lock.id != 0; });
    }
    facts += static_cast<std::int64_t>(seen) * (dump.is_cut || dump.is_selection || dump.lost_lines > 0 ? 1 : 4);
    unread += dump.unread_lines + 1;  // Lines out of order fall apart into many dumps.
  }
  return {facts, -unread};
}

bool is_doubtful(const std::vector<ThreadDump>& dumps) {
  return dumps.empty() || std::ranges::any_of(dumps, [](const ThreadDump& dump) {
           return dump.unread_lines > 0 || dump.is_cut || dump.is_selection;
         });
}

void restore_line_numbers(ThreadDump& dump, const std::vector<std::uint32_t>& numbers) {
  const auto restore = [&numbers](std::uint32_t& line) {
    if (line > 0 && line <= numbers.size()) line = numbers[line - 1];
  };
  for (std::uint32_t* line : {&dump.line, &dump.first_unread_line, &dump.first_lost_line}) restore(*line);
  if (dump.memory) restore(dump.memory->line);
  for (auto* list : {&dump.threads, &dump.mounted, &dump.reported_only}) {
    for (DumpedThread& thread : *list) {
      restore(thread.line);
      if (thread.wait) restore(thread.wait->line);
      for (HeldLock& held : thread.held) restore(held.line);
    }
  }
}

// Reads a text as it is and, where it shows signs of having been changed, with the change undone. Keeps what explains
// most of it.
class BestReading {
 public:
  BestReading(const std::string& file_name, const Bytes& text)
      : file_name_(file_name), best_(read_as_is(file_name, text)) {}

  std::vector<ThreadDump> take() && {
    if (best_.is_json) return std::move(best_.dumps);
    if (best_.text.view.size() <= limits::kPastedBytes) {
      if (is_doubtful(best_.dumps)) try_text(threads::without_html(best_.text.view));
      try_text(threads::without_typography(best_.text.view));
      if (is_doubtful(best_.dumps)) try_text(threads::without_escapes(best_.text.view));
    }
    if (best_.dumps.empty()) try_text(threads::management_model_as_json(best_.text.view));
    const std::vector<std::uint32_t> numbers = try_reversed();
    if (best_.dumps.empty()) threads::refuse_invalid_json_dump(file_name_, best_.text.view);
    if (best_.prefix_words > 0 && is_doubtful(best_.dumps)) try_each_source();
    for (ThreadDump& dump : best_.dumps) {
      if (!numbers.empty()) restore_line_numbers(dump, numbers);
    }
    return std::move(best_.dumps);
  }

 private:
  void try_text(std::optional<std::string> text) {
    if (!text) return;
    Reading reading = read_as_is(file_name_, Bytes::copy_of(std::move(*text)));
    const auto gain = merit(reading.dumps) <=> merit(best_.dumps);
    if (std::is_gt(gain) || (std::is_eq(gain) && !reading.dumps.empty() && is_doubtful(best_.dumps)))
      best_ = std::move(reading);
  }

  // Gives the lines' former numbers if they were reversed.
  std::vector<std::uint32_t> try_reversed() {
    constexpr std::int64_t kOneThread = 2;
    const std::int64_t balance = uprightness(best_.dumps);
    const std::string_view text = best_.text.view;
    const bool may_hide_a_dump =
        best_.dumps.empty() && text.size() <= limits::kPastedBytes && threads::contains(text, "RUNNABLE");
    const bool is_unexplained = may_hide_a_dump || lost_lines(best_.dumps) > 0;
    if (balance >= kOneThread || (balance > -kOneThread && !is_unexplained)) return {};
    Rearranged lines = threads::reversed(text);
    Reading reading = read_as_text(file_name_, Bytes::copy_of(std::move(lines.text)));
    if (uprightness(reading.dumps) < kOneThread || lost_lines(reading.dumps) > lost_lines(best_.dumps)) return {};
    best_ = std::move(reading);
    return std::move(lines.numbers);
  }

  void try_each_source() {
    std::vector<ThreadDump> dumps;
    std::size_t sources = 0;
    bool has_stray_frames = false;  // Of no exception, so perhaps the dump's own behind a prefix that changed.
    for (Rearranged& part : threads::split_by_source(best_.text.view, best_.prefix_words)) {
      Reading reading = read_as_text(file_name_, Bytes::copy_of(std::move(part.text)));
      // What is left of an exception, once other lines are gone, can pass for a pasted stack.
      if (reading.dumps.empty() || reading.dumps.front().dialect == "pasted-stack") {
        const std::string_view text = reading.text.view;
        has_stray_frames =
            has_stray_frames || (!threads::contains(text, "Exception") && !threads::contains(text, "Error"));
        continue;
      }
      ++sources;
      for (ThreadDump& dump : reading.dumps) {
        restore_line_numbers(dump, part.numbers);
        dump.source = part.source;
        dumps.push_back(std::move(dump));
      }
    }
    if (merit(dumps) <= merit(best_.dumps) || (sources == 1 && has_stray_frames)) return;
    if (sources == 1) std::ranges::for_each(dumps, [](ThreadDump& dump) { dump.source.clear(); });
    std::ranges::stable_sort(dumps, {}, &ThreadDump::line);
    best_.dumps = std::move(dumps);
  }

  const std::string& file_name_;
  Reading best_;
};

}  // namespace

std::vector<ThreadDump> read_thread_dumps(const std::string& file_name, const Bytes& text) {
  if (std::optional<std::string> messages = threads::unwrap_json_log(text.view)) {
    std::vector<ThreadDump> dumps = BestReading(file_name, Bytes::copy_of(std::move(*messages))).take();
    // A single record may be a reply that has a message beside its threads.
    if (!dumps.empty() || threads::contains(threads::trim(text.view), "\n")) return dumps;
  }
  return BestReading(file_name, text).take();
}

}  // namespace dumpsleuth
