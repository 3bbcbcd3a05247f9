#include "src/batch/pieces.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "analyzers/scene/runs.h"

namespace dumpsleuth {

Evidence Piece::take_evidence() {
  if (!share.empty()) return {.files = {{source.open(), kind}}, .dumps = share};
  return evidence ? *std::exchange(evidence, std::nullopt) : read_evidence({source.open()});
}

std::vector<Piece> pieces_of(const Source& source, Evidence evidence) {
  const EvidenceFile& entry = evidence.files.front();
  std::vector<Piece> pieces;
  if (const Heap* heap = evidence.latest_heap()) {
    pieces.push_back({source, entry.kind, {identity_of(*heap), true}, heap->source()});
  }
  const std::vector<Series> runs = split_into_runs(evidence.dumps);
  for (const Series& run : runs) {
    // A dump that was cut has fewer threads to be known by.
    const auto whole = std::find_if(run.rbegin(), run.rend(), [](const ThreadDump* dump) { return !dump->is_cut; });
    Piece& piece =
        pieces.emplace_back(Piece{source, entry.kind, {identity_of(whole != run.rend() ? **whole : *run.back())}});
    if (runs.size() == 1) break;
    piece.source.file = entry.file;
    for (const ThreadDump* dump : run) piece.share.push_back(*dump);
  }
  if (pieces.size() == 1) pieces.front().evidence = std::move(evidence);
  return pieces;
}

void drop_spare_heaps(std::vector<Piece>& pieces, std::vector<SkippedFile>& skipped) {
  const auto heaps = std::stable_partition(pieces.begin(), pieces.end(), [](const Piece& one) { return !one.heap; });
  std::stable_sort(heaps, pieces.end(), [](const Piece& a, const Piece& b) {
    return std::pair(!a.heap->losses.empty(), a.kind) < std::pair(!b.heap->losses.empty(), b.kind);
  });
  std::set<std::optional<std::int64_t>> moments;
  std::vector<Piece> kept;
  for (Piece& piece : pieces) {
    if (!piece.heap || moments.insert(piece.heap->time_ms).second) {
      kept.push_back(std::move(piece));
    } else {
      skipped.push_back({kSpareHeap, piece.source.name});
    }
  }
  pieces = std::move(kept);
}

Evidence joined(std::vector<Evidence> parts) {
  Evidence whole;
  for (Evidence& part : parts) {
    move_all(part.files, whole.files);
    move_all(part.dumps, whole.dumps);
    move_all(part.heaps, whole.heaps);
    move_all(part.samples, whole.samples);
    move_all(part.notes, whole.notes);
  }
  std::stable_sort(whole.heaps.begin(), whole.heaps.end(),
                   [](const auto& a, const auto& b) { return a->source().time_ms < b->source().time_ms; });
  return whole;
}

}  // namespace dumpsleuth
