#include "src/blind_spot.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

namespace dumpsleuth {
namespace {

std::string blind_spot_of(const ThreadDump& dump) {
  if (dump.is_cut) return fmt::format("the thread dump in {} is cut short", dump.file);
  if (dump.threads.empty()) return fmt::format("the thread dump in {} has no threads", dump.file);
  if (dump.lost_lines == 0) return {};
  return fmt::format("threads or frames could not be read, the first at {}{}", dump.file,
                     dump.first_lost_line == 0 ? "" : fmt::format(":{}", dump.first_lost_line));
}

bool is_named_like_a_dump(std::string_view path) {
  static const RE2 named(
      R"((?i)(?:.*(?:jstack|javacore|thread.?dump|heap.?dump)[^.]*|(?:.*[-_.])?(?:threads?|heap|dump|stacks?|td))"
      R"((?:[-_.]?\d[^.]*)?)(?:\.\d+)*(?:\.(?:txt|log|out|json|bin))?(?:\.\d+)?(?:\.(?:gz|xz|zst|bz2|lz4))?|)"
      R"(.*\.(?:tdump|jstack|threads|hprof)(?:\.\w+)?)",
      RE2::Latin1);
  const std::string_view name = path.substr(path.rfind('/') + 1);
  return RE2::FullMatch({name.data(), name.size()}, named);
}

}  // namespace

std::string blind_spot_of(const Evidence& evidence) {
  for (const ThreadDump& dump : evidence.dumps) {
    if (std::string spot = blind_spot_of(dump); !spot.empty()) return spot;
  }
  for (const auto& heap : evidence.heaps) {
    const HeapSource& source = heap->source();
    if (!source.losses.empty()) return fmt::format("the heap in {} is not whole", source.file);
    if (evidence.dumps.empty() && heap->threads().empty()) return fmt::format("{} lists no threads", source.file);
  }
  for (const auto& [file, kind] : evidence.files) {
    if (kind != InputKind::Unrelated) continue;
    // An archive that ends early has lost its other members too.
    if (file.is_cut || !file.damage.empty()) return fmt::format("{} could not be read in full", file.name);
    if (is_failed_capture(file)) return fmt::format("{} has no dump", file.name);
  }
  return {};
}

bool is_failed_capture(const InputFile& file) {
  constexpr std::size_t kLongestComplaint = 8192;
  // Nothing, only the process id that jcmd prints first, the start of a dump, or why there is none.
  static const RE2 failure(
      R"(^[\s\d:.-]*(?:$|[{\[][^}]*$)|AttachNotSupportedException|)"
      R"(Unable to open socket file|No such process|Operation not permitted|Permission denied|)"
      R"(Error attaching|[Cc]ould not (?:attach|find any process)|(?:jstack|jcmd|jmap)\b.*not found)",
      RE2::Latin1);
  const std::string_view text = file.content.view;
  static const RE2 banner(R"((?m)^Full thread dump .*\(\d)", RE2::Latin1);
  const std::string_view end = text.substr(text.size() - std::min(text.size(), kLongestComplaint));
  if (RE2::PartialMatch({end.data(), end.size()}, banner)) return true;
  return text.size() <= kLongestComplaint && is_named_like_a_dump(file.name) &&
         RE2::PartialMatch({text.data(), text.size()}, failure);
}

}  // namespace dumpsleuth
