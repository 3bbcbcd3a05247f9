#include "parsers/process/top.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "parsers/error.h"
#include "parsers/limits.h"
#include "parsers/threads/scan.h"
#include "parsers/threads/text/lines.h"

namespace dumpsleuth {
namespace {

using threads::contains;
using threads::skip;
using threads::take_word;

// Without -b, top writes a terminal's control sequences even to a file. Tickets and mail add no-break spaces.
std::string as_shown(std::string_view line) {
  std::string shown;
  while (!line.empty()) {
    if (skip(line, "\x1b[")) {
      const auto last = std::find_if(line.begin(), line.end(), threads::is_letter);
      line.remove_prefix(last == line.end() ? line.size() : last - line.begin() + 1);
    } else if (skip(line, "\xC2\xA0")) {
      shown += ' ';
    } else if (!skip(line, "\x1b(B") && !skip(line, "\x1b=")) {
      shown += line.front();
      line.remove_prefix(1);
    }
  }
  return shown;
}

// "01:13:20", "144:51.95" or "4512:07", as seconds. top has shorter forms for long times, which are left unread.
std::optional<double> clock_seconds(std::string_view text) {
  if (!contains(text, ":")) return std::nullopt;
  double seconds = 0;
  do {
    const std::optional<double> part = threads::decimal_at(text);
    if (!part) return std::nullopt;
    seconds = seconds * 60 + *part;
  } while (threads::skip_past(text, ":"));
  return seconds;
}

// The columns before COMMAND, if this is top's header.
std::vector<std::string> top_columns(std::string_view line) {
  std::vector<std::string> columns;
  if (threads::first_word(line) != "PID" || !contains(line, "%CPU")) return columns;
  for (std::string_view word = take_word(line); word != "COMMAND"; word = take_word(line)) {
    // The last three are from ps, where PID is not the thread's id.
    if (word.empty() || word == "LWP" || word == "SPID" || word == "TID") return {};
    columns.emplace_back(word);
  }
  return columns;
}

// BusyBox prints "{thread} command line", and `top -c` the command line, which may hold secrets.
std::string_view thread_name_in(std::string_view command) {
  constexpr std::size_t kLongestName = 15;
  command = threads::trim(command);
  if (skip(command, "{")) return threads::before(command, "}").substr(0, kLongestName);
  if (command.size() <= kLongestName && !command.starts_with('/') && !contains(command, " -")) return command;
  const std::string_view program = threads::first_word(command);
  return program.substr(program.rfind('/') + 1, kLongestName);
}

// BusyBox runs a wide VSZ into the next column ("5432m123%"), and may leave a gap inside STAT ("S <").
std::string_view take_cell(std::string_view column, std::string_view& row) {
  row = threads::trim(row);
  const std::size_t unit = column == "VSZ" ? threads::first_word(row).find_first_of("mgt") : threads::kNowhere;
  const std::string_view cell = unit == threads::kNowhere ? threads::first_word(row) : row.substr(0, unit + 1);
  row.remove_prefix(cell.size());
  if (column == "STAT" && !skip(row, " <")) skip(row, " N");
  return cell;
}

std::optional<SampledThread> read_top_row(const std::vector<std::string>& columns, std::string_view row) {
  SampledThread thread;
  for (const std::string& column : columns) {
    std::string_view cell = take_cell(column, row);
    if (cell.empty()) return std::nullopt;
    if (column == "PID") {
      thread.native_id = threads::take_integer<std::int64_t>(cell).value_or(0);
      if (thread.native_id <= 0 || !cell.empty()) return std::nullopt;
    } else if (column == "S" || column == "STAT") {
      if (!threads::is_letter(cell.front())) return std::nullopt;
      thread.state = cell.front();
    } else if (column == "%CPU") {
      thread.cpu_percent = threads::decimal_at(cell);
      if (!thread.cpu_percent) return std::nullopt;
    } else if (column == "TIME+" || column == "TIME") {
      thread.cpu_seconds = clock_seconds(cell);
    }
  }
  thread.name = thread_name_in(row);
  return thread;
}

}  // namespace

std::vector<ProcessSample> read_top(const std::string& file_name, std::string_view text) {
  std::vector<ProcessSample> samples;
  if (!contains(text, "%CPU")) return samples;
  std::vector<std::string> columns;  // Empty outside a table.
  std::optional<double> clock;
  std::size_t rows = 0;
  for (threads::Lines lines(text); lines.advance();) {
    const std::string_view raw = lines.with_prefix();
    if (columns.empty() && !contains(raw, "%CPU") && !contains(raw, "top")) continue;
    const std::string shown = as_shown(raw.substr(0, limits::kThreadDumpLineBytes));
    std::string_view line = threads::trim(shown);
    if (line.empty()) continue;
    if (std::optional<SampledThread> thread = columns.empty() ? std::nullopt : read_top_row(columns, line)) {
      if (++rows > limits::kThreadsPerFile) {
        throw InputError(file_name, fmt::format("lists more than {} threads, which is the limit", rows - 1));
      }
      samples.back().threads.push_back(std::move(*thread));
      continue;
    }
    columns = top_columns(line);
    if (!columns.empty()) {
      if (!samples.empty() && samples.back().threads.empty()) samples.pop_back();
      samples.push_back({.file = file_name, .line = lines.number(), .seconds_of_day = std::exchange(clock, {})});
    } else if (skip(line, "top - ")) {
      clock = clock_seconds(threads::first_word(line));
    }
  }
  if (!samples.empty() && samples.back().threads.empty()) samples.pop_back();
  return samples;
}

}  // namespace dumpsleuth
