#include "src/output/evidence_guard.h"

#include <re2/re2.h>

#include <array>
#include <fstream>

#include "parsers/error.h"
#include "parsers/evidence.h"
#include "parsers/input/signatures.h"
#include "parsers/process/read_process_samples.h"
#include "parsers/threads/read_thread_dumps.h"

namespace dumpsleuth {
namespace {

// The stacks in a listing of `threads` would pass for pasted ones.
bool is_thread_listing(std::string_view text) {
  static const RE2 heading(R"(.* \(.+\): (?:[\d,]+ of )?[\d,]+ threads? in [\d,]+ groups?)", RE2::Latin1);
  text = text.substr(0, text.find('\n'));
  return RE2::FullMatch({text.data(), text.size()}, heading);
}

std::string_view evidence_in_text(const InputFile& file) {
  const InputKind kind = recognise(file);
  if (kind == InputKind::HeapJson) return kHeapSummary;
  if (kind == InputKind::MatExport) return "a MAT export";
  const Bytes text = as_text(file);
  if (!read_thread_dumps(file.name, text).empty()) return "a thread dump";
  return read_process_samples(file.name, text.view).empty() ? "" : "a sample of a process";
}

}  // namespace

std::string_view evidence_in(const std::string& path) {
  // No result is packed or binary, so gigabytes need not be unpacked to see what they are.
  std::array<char, 4096> bytes{};
  std::ifstream stream(path, std::ios::binary);
  stream.read(bytes.data(), bytes.size());
  const std::string_view head(bytes.data(), stream.gcount());
  if (signatures::is_heap_dump(head)) return "a heap dump";
  if (signatures::is_packed(head)) return "a compressed file or an archive, which may hold dumps";
  if (is_thread_listing(head)) return {};
  try {
    const std::string_view evidence = evidence_in_text(open_input(path).front());
    return evidence.empty() && head.find('\0') != head.npos ? "a binary file, which may be a dump" : evidence;
  } catch (const InputError&) {
    return "a file that cannot be read, and may be a dump";
  }
}

}  // namespace dumpsleuth
