#include "parsers/threads/text/thread_order.h"

#include <algorithm>

namespace dumpsleuth::threads {
namespace {

// Going by the stack too, since jstack -F prints no names.
bool is_finalizer(const DumpedThread& thread) {
  return thread.name.starts_with("Finalizer") ||
         (!thread.stack.empty() && thread.stack.back().class_name == "java.lang.ref.Finalizer$FinalizerThread");
}

}  // namespace

bool has_jvm_threads(std::span<const DumpedThread> threads) {
  return std::ranges::any_of(
      threads, [](const DumpedThread& thread) { return thread.name == "Reference Handler" || is_finalizer(thread); });
}

bool has_dumping_thread(std::span<const DumpedThread> threads) {
  return std::ranges::any_of(threads, [](const DumpedThread& thread) {
    const std::string_view method = thread.stack.empty() ? "" : thread.stack.front().method;
    return method.starts_with("dump") || (method.starts_with("get") && method.find("Thread") != method.npos) ||
           method.starts_with("getStackTrace");
  });
}

// JDK 11 and later list the oldest thread first. Earlier ones list the newest first, which jstack itself has caused.
bool starts_like_a_dump(std::span<const DumpedThread> threads) {
  if (!std::ranges::any_of(threads, is_finalizer)) return false;
  const DumpedThread& first = threads.front();
  return first.id == 1 || first.name == "main" || first.name == "Reference Handler" || first.name == "Attach Listener";
}

std::size_t start_of_next_dump(std::span<const DumpedThread> threads, const DumpedThread& repeated) {
  if (threads.empty()) return 0;
  std::size_t start = threads.size();
  if (repeated.id) {
    // In a list with the newest first, threads born since the last dump follow that dump's oldest.
    while (start > 0 && threads[start - 1].id > threads.front().id) --start;
    const bool follows_oldest = start > 1 && threads[start - 1].id <= 2 && threads.front().id > 2;
    return follows_oldest ? start : threads.size();
  }
  if (repeated.name == threads.front().name) return start;
  while (start > 1 && threads[start - 1].name != threads.front().name) --start;
  return start > 1 ? start - 1 : threads.size();
}

}  // namespace dumpsleuth::threads
