#include "src/batch/triage.h"

#include <algorithm>
#include <atomic>
#include <iterator>
#include <map>
#include <optional>
#include <utility>

#include "analyzers/analyze.h"
#include "analyzers/privacy/secrets.h"
#include "parsers/error.h"
#include "src/batch/jvm_groups.h"
#include "src/batch/stored.h"
#include "src/batch/workers.h"

namespace dumpsleuth {
namespace {

// The evidence of a folder this small stays in memory until it is analysed. In a larger one, each file is analysed by
// itself and let go, and is read again only if it turns out to belong with others.
constexpr std::size_t kFilesHeldOpen = 8;
constexpr const char* kSpareHeap = "its incident has another heap";

struct Source {
  std::string name;
  std::optional<InputFile> file;  // Set when opening `name` would not give it: a member of an archive, or a pipe.

  InputFile open() const { return file ? *file : open_input(name).front(); }
};

// A file that holds thread dumps or a heap.
struct Piece {
  Source source;
  InputKind kind = InputKind::Unrelated;
  bool is_damaged = false;
  std::optional<Evidence> evidence;
  std::optional<IncidentSummary> alone;

  Evidence take_evidence() {
    return evidence ? *std::exchange(evidence, std::nullopt) : read_evidence({source.open()});
  }
};

// What one file on disk, or one member of an archive, turned out to be.
struct Survey {
  std::optional<Piece> piece;
  JvmIdentity identity;
  std::vector<Source> exports;  // From MAT. They say nothing certain of their JVM.
  Batch settled;                // All else.
};

struct Folder {
  std::vector<Source> sources;
  std::vector<Source> exports;
  std::vector<IncidentSummary> incidents;
  std::vector<Piece> sole_jvm;  // The files of its incident, when it has just one.
  Batch settled;
};

// Runs `work`, and turns bad input into an incident that says so.
template <typename Work>
std::optional<IncidentSummary> failure_of(std::vector<std::string> files, const Work& work) {
  try {
    work();
    return std::nullopt;
  } catch (const InputError& error) {
    return IncidentSummary{.files = std::move(files), .error = without_secrets(error.what())};
  }
}

bool is_heap(const Piece& piece) { return piece.kind != InputKind::ThreadDumps; }

// One heap is enough: the fullest kind, and undamaged if there is a choice.
void drop_spare_heaps(std::vector<Piece>& pieces, Batch& settled) {
  const auto heaps = std::stable_partition(pieces.begin(), pieces.end(), std::not_fn(is_heap));
  if (heaps == pieces.end()) return;
  std::stable_sort(heaps, pieces.end(), [](const Piece& a, const Piece& b) {
    return std::pair(a.is_damaged, a.kind) < std::pair(b.is_damaged, b.kind);
  });
  for (auto spare = heaps + 1; spare != pieces.end(); ++spare) {
    settled.skipped.push_back({kSpareHeap, spare->source.name});
  }
  pieces.erase(heaps + 1, pieces.end());
}

Evidence joined(std::vector<Evidence> parts) {
  Evidence whole;
  for (Evidence& part : parts) {
    std::move(part.files.begin(), part.files.end(), std::back_inserter(whole.files));
    std::move(part.dumps.begin(), part.dumps.end(), std::back_inserter(whole.dumps));
    std::move(part.notes.begin(), part.notes.end(), std::back_inserter(whole.notes));
    std::move(part.heaps.begin(), part.heaps.end(), std::back_inserter(whole.heaps));
  }
  auto& dumps = whole.dumps;
  if (std::all_of(dumps.begin(), dumps.end(), [](const ThreadDump& dump) { return dump.epoch_seconds.has_value(); })) {
    std::stable_sort(dumps.begin(), dumps.end(), [](auto& a, auto& b) { return a.epoch_seconds < b.epoch_seconds; });
  }
  return whole;
}

class Triage {
 public:
  Triage(const TriageSettings& settings, std::size_t files)
      : settings_(settings), workers_(settings.jobs), total_(files) {}

  Batch run(std::vector<Source> sources) {
    std::map<std::string, Folder> folders;
    for (Source& source : sources) folders[folder_of(source.name)].sources.push_back(std::move(source));
    std::vector<Folder*> list;
    list.reserve(folders.size());
    for (auto& [name, folder] : folders) list.push_back(&folder);
    workers_.for_each(list.size(), [&](std::size_t index) { examine(*list[index]); });

    for (auto& [name, folder] : folders) place_exports(name, folders);
    Batch batch;
    for (auto& [name, folder] : folders) {
      batch.absorb(std::move(folder.settled));
      batch.absorb({.incidents = std::move(folder.incidents)});
    }
    return batch;
  }

 private:
  void examine(Folder& folder) {
    std::vector<Survey> surveys(folder.sources.size());
    workers_.for_each(surveys.size(), [&](std::size_t index) {
      const Source& source = folder.sources[index];
      const auto failure = failure_of({source.name}, [&] { surveys[index] = survey(source, surveys.size()); });
      if (failure) surveys[index].settled.incidents.push_back(*failure);
      if (settings_.progress && !source.file) settings_.progress("Analysing files", done_++, total_);
    });

    std::vector<Piece> pieces;
    std::vector<Capture> captures;
    for (Survey& found : surveys) {
      folder.settled.absorb(std::move(found.settled));
      std::move(found.exports.begin(), found.exports.end(), std::back_inserter(folder.exports));
      if (!found.piece) continue;
      pieces.push_back(std::move(*found.piece));
      captures.push_back({std::move(found.identity), is_heap(pieces.back())});
    }
    std::vector<std::vector<Piece>> jvms;
    for (const std::vector<std::size_t>& group : group_by_jvm(captures)) {
      std::vector<Piece>& jvm = jvms.emplace_back();
      for (const std::size_t index : group) jvm.push_back(std::move(pieces[index]));
      drop_spare_heaps(jvm, folder.settled);
    }
    folder.incidents.resize(jvms.size());
    workers_.for_each(jvms.size(), [&](std::size_t index) { folder.incidents[index] = conclude(jvms[index], {}); });
    if (jvms.size() == 1) folder.sole_jvm = std::move(jvms.front());
  }

  Survey survey(const Source& source, std::size_t files_in_folder) {
    if (source.file) return survey_file(*source.file, source, files_in_folder);
    if (source.name.ends_with(".jar") || source.name.ends_with(".war")) return skipped(source.name);

    const std::vector<InputFile> files = open_input(source.name);
    if (files.size() == 1) {
      const bool can_reopen = files.front().modified.has_value();
      return survey_file(files.front(), can_reopen ? source : Source{source.name, files.front()}, files_in_folder);
    }
    // An archive is a folder, except for the one in which MAT's batch mode delivers an export.
    std::vector<Source> members;
    members.reserve(files.size());
    for (const InputFile& file : files) members.push_back({file.name, file});
    if (holds_only_exports(files)) return {.exports = std::move(members)};
    return {.settled = run(std::move(members))};
  }

  static bool holds_only_exports(const std::vector<InputFile>& files) {
    const auto is_export = [](const InputFile& file) { return recognise(file) == InputKind::MatExport; };
    if (std::none_of(files.begin(), files.end(), is_export)) return false;
    Evidence evidence;
    failure_of({}, [&] { evidence = read_evidence(files); });
    return evidence.dumps.empty() && evidence.latest_heap() && evidence.latest_heap()->source().format == "mat";
  }

  static Survey skipped(const std::string& name) { return {.settled = {.skipped = {{"not a dump", name}}}}; }

  Survey survey_file(const InputFile& file, const Source& source, std::size_t files_in_folder) {
    Piece piece{.source = source, .kind = recognise(file)};
    if (piece.kind == InputKind::MatExport) return {.exports = {source}};
    if (piece.kind == InputKind::ThreadDumps) {
      if (auto earlier = read_earlier_report(file.name, as_text(file).view)) return {.settled = std::move(*earlier)};
    }
    if (!file.damage.empty()) return {.settled = {.incidents = {{.files = {file.name}, .error = file.damage}}}};
    try {
      piece.evidence = read_evidence({file});
    } catch (const UnrelatedInput&) {
      return skipped(file.name);
    }
    const Evidence& evidence = *piece.evidence;
    JvmIdentity identity =
        evidence.latest_heap() ? identity_of(*evidence.latest_heap()) : identity_of(evidence.dumps.back());
    piece.is_damaged = evidence.latest_heap() && !evidence.latest_heap()->source().losses.empty();
    if (files_in_folder > kFilesHeldOpen) {
      // Should this fail, the file may yet be of use beside others. A page would be left over if it is.
      if (!settings_.save_page && !is_heap(piece)) failure_of({}, [&] { piece.alone = analysed(evidence); });
      piece.evidence.reset();
    }
    return {.piece = std::move(piece), .identity = std::move(identity)};
  }

  IncidentSummary analysed(const Evidence& evidence) const {
    const Report report = analyze(evidence);
    IncidentSummary incident = summarize_incident(report, evidence);
    if (settings_.save_page) incident.page = settings_.save_page(report, evidence);
    return incident;
  }

  IncidentSummary conclude(std::vector<Piece>& pieces, const std::vector<Source>& exports) {
    if (pieces.size() == 1 && pieces.front().alone && exports.empty()) return *pieces.front().alone;
    std::vector<std::string> names;
    names.reserve(pieces.size() + exports.size());
    for (const Piece& piece : pieces) names.push_back(piece.source.name);
    for (const Source& source : exports) names.push_back(source.name);
    std::sort(names.begin(), names.end());

    IncidentSummary incident;
    const auto failure = failure_of(std::move(names), [&] {
      std::vector<Evidence> parts(pieces.size());
      workers_.for_each(pieces.size(), [&](std::size_t index) { parts[index] = pieces[index].take_evidence(); });
      std::vector<InputFile> tables;
      tables.reserve(exports.size());
      for (const Source& source : exports) tables.push_back(source.open());
      if (!tables.empty()) parts.push_back(read_evidence(std::move(tables)));
      incident = analysed(joined(std::move(parts)));
    });
    for (Piece& piece : pieces) piece.evidence.reset();
    return failure.value_or(std::move(incident));
  }

  // MAT's exports belong to the one incident in their folder or the nearest above it; with none, they are their own.
  void place_exports(const std::string& name, std::map<std::string, Folder>& folders) {
    Folder& own = folders.at(name);
    if (own.exports.empty()) return;
    Folder* home = &own;
    for (std::string at = name; home->incidents.empty() && folder_of(at) != at; at = folder_of(at)) {
      if (const auto above = folders.find(folder_of(at)); above != folders.end()) home = &above->second;
    }
    if (home->incidents.size() != 1) {
      std::vector<Piece> none;
      own.settled.incidents.push_back(conclude(none, own.exports));
    } else if (std::any_of(home->sole_jvm.begin(), home->sole_jvm.end(), is_heap)) {
      for (const Source& source : own.exports) own.settled.skipped.push_back({kSpareHeap, source.name});
    } else {
      home->incidents.front() = conclude(home->sole_jvm, own.exports);
      home->sole_jvm.push_back({.kind = InputKind::MatExport});
    }
  }

  const TriageSettings& settings_;
  Workers workers_;
  std::size_t total_;
  std::atomic<std::size_t> done_ = 0;
};

}  // namespace

Batch triage(const std::vector<std::string>& files, const TriageSettings& settings) {
  std::vector<Source> sources;
  sources.reserve(files.size());
  for (const std::string& file : files) sources.push_back({file});
  Batch batch = Triage(settings, files.size()).run(std::move(sources));
  batch.settle();
  return batch;
}

}  // namespace dumpsleuth
