#include "testing/thread_dumps.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "parsers/threads/read_thread_dumps.h"

namespace dumpsleuth::testing {

std::string dialect_sample(std::string_view name) {
  const std::string path = fmt::format("{}/testdata/dialects/{}", DUMPSLEUTH_SOURCE_DIR, name);
  return std::string(open_input(path).front().content.view);
}

std::vector<ThreadDump> dumps_in(std::string text) {
  return read_thread_dumps("test.txt", Bytes::copy_of(std::move(text)));
}

ThreadDump dump_in(std::string text) {
  std::vector<ThreadDump> dumps = dumps_in(std::move(text));
  if (dumps.size() != 1) throw std::runtime_error(fmt::format("{} dumps instead of one", dumps.size()));
  return std::move(dumps.front());
}

const DumpedThread& thread_named(const ThreadDump& dump, std::string_view name) {
  if (std::ranges::count(dump.threads, name, &DumpedThread::name) != 1) {
    throw std::runtime_error(fmt::format("not exactly one thread is named {}", name));
  }
  return *std::ranges::find(dump.threads, name, &DumpedThread::name);
}

std::string locks_of(const DumpedThread& thread) {
  static constexpr std::array kVerbs{"enters", "waits on", "parks on", "awaits class"};
  const auto simple = [](std::string_view name) { return name.substr(name.rfind('.') + 1); };
  std::string text(to_string(thread.state));
  if (const auto& wait = thread.wait) {
    text += fmt::format(" {} {}", kVerbs.at(static_cast<std::size_t>(wait->kind)), simple(wait->lock.class_name));
    if (!wait->owner_name.empty()) text += fmt::format(" of {}", wait->owner_name);
  }
  for (const HeldLock& held : thread.held) text += fmt::format(", holds {}", simple(held.lock.class_name));
  return text;
}

}  // namespace dumpsleuth::testing
