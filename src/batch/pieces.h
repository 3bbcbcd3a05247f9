#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/batch/batch.h"
#include "src/batch/jvm_groups.h"

// The parts that an incident is put together from.
namespace dumpsleuth {

inline constexpr const char* kSpareHeap = "its incident has another heap";

struct Source {
  std::string name;
  std::optional<InputFile> file;  // Set when opening `name` would not give it: a member of an archive, or a pipe.

  InputFile open() const { return file ? *file : open_input(name).front(); }
};

// What one file holds of one JVM: thread dumps or a heap.
struct Piece {
  Source source;
  InputKind kind = InputKind::Unrelated;
  Capture capture;
  std::optional<HeapSource> heap;
  std::vector<ThreadDump> share;  // Its dumps, when the file is a log of several JVMs.
  std::optional<Evidence> evidence;
  std::optional<IncidentSummary> alone;

  bool is_heap() const { return kind != InputKind::ThreadDumps; }
  // Reads the file again if `evidence` was let go.
  Evidence take_evidence();
};

// A piece for each JVM in the evidence, which is that of one file and has dumps or a heap.
std::vector<Piece> pieces_of(const Source& source, Evidence evidence);

// Of heaps that were dumped at one moment only the fullest is needed: a whole one, and an hprof before its summary.
void drop_spare_heaps(std::vector<Piece>& pieces, std::vector<SkippedFile>& skipped);

Evidence joined(std::vector<Evidence> parts);

}  // namespace dumpsleuth
