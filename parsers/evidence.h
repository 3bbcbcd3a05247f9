#pragma once

#include <memory>
#include <string>
#include <vector>

#include "parsers/heap/heap.h"
#include "parsers/input/input_file.h"
#include "parsers/process/process_sample.h"
#include "parsers/threads/thread_dump.h"

namespace dumpsleuth {

enum class InputKind : std::uint8_t { ThreadDumps, Hprof, HeapJson, MatExport, ProcessSamples, Unrelated };

struct EvidenceFile {
  InputFile file;
  InputKind kind = InputKind::Unrelated;  // Unrelated only for members of archives.
};

// Everything that was captured of one incident.
struct Evidence {
  std::vector<EvidenceFile> files;
  std::vector<ThreadDump> dumps;             // In the order of the files, and within a file in the order of the text.
  std::vector<std::unique_ptr<Heap>> heaps;  // Oldest first.
  std::vector<ProcessSample> samples;        // Ordered as `dumps` is.
  std::vector<std::string> notes;            // Sentences for the reader: a file that was left out, and why.

  // Null when there is none.
  const Heap* latest_heap() const { return heaps.empty() ? nullptr : heaps.back().get(); }
};

// What the file would be read as, judged by its first bytes. Anything else that has content is taken for ThreadDumps,
// though only reading it shows whether it holds one. Throws InputError.
InputKind recognise(const InputFile& file);

// Recognises each file by its content and reads it. Throws InputError, also when nothing usable is among them.
Evidence read_evidence(std::vector<InputFile> files, const Progress& progress = {});

// The same, from paths.
Evidence open_evidence(const std::vector<std::string>& paths, const Progress& progress = {});

}  // namespace dumpsleuth
