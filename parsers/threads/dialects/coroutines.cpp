// DebugProbes.dumpCoroutines of kotlinx.coroutines. It lists coroutines, and no threads.

#include <algorithm>

#include "parsers/threads/dialects/dialects.h"
#include "parsers/threads/scan.h"
#include "parsers/threads/text/open_dump.h"

namespace dumpsleuth::threads {
namespace {

bool read_coroutines_banner(std::string_view line, OpenDump& dump) {
  if (!skip(line, "Coroutines dump ")) return false;
  dump.start(kCoroutines);
  dump.dump().time = line;
  return true;
}

// `Coroutine "name#2":StandaloneCoroutine{Active}@3c2f310c, state: SUSPENDED`. The name is there in debug mode only.
std::optional<ThreadEntry> read_coroutine_header(std::string_view line, DumpStorage& /*storage*/) {
  constexpr std::string_view kState = ", state: ";
  if (!skip(line, "Coroutine ") || !contains(line, kState)) return std::nullopt;
  std::string_view title = before(line, kState);
  const std::string_view state = first_word(after(line, kState));
  return ThreadEntry{.thread = {.name = take_quoted(title).value_or(title),
                                .state = state == "SUSPENDED" ? ThreadState::Waiting
                                         : state == "CREATED" ? ThreadState::New
                                                              : ThreadState::Runnable}};
}

// The frames of the code that launched the coroutine follow its own.
bool read_creation_line(std::string_view line, OpenDump& dump) {
  if (line == "(Coroutine creation stacktrace)") {
    dump.end_thread();
    return true;
  }
  return dump.entry() == nullptr && dump.distance() == 0 && line.starts_with("at ");
}

// Newer releases mark the same place with a frame.
void drop_creation_frames(OpenDump& dump) {
  for (DumpedThread& thread : dump.dump().threads) {
    const auto mark = std::ranges::find(thread.stack, "_COROUTINE._CREATION", &Frame::class_name);
    thread.stack = Stack(thread.stack.begin(), mark);
  }
}

}  // namespace

constinit const Dialect kCoroutines{
    .name = "coroutines",
    .is_snapshot = false,
    .is_selection = true,
    .read_banner = read_coroutines_banner,
    .read_header = read_coroutine_header,
    .read_line = read_creation_line,
    .finish = drop_creation_frames,
};

}  // namespace dumpsleuth::threads
