#include "src/batch/triage.h"

#include <algorithm>
#include <atomic>
#include <functional>
#include <map>
#include <optional>
#include <utility>

#include "analyzers/privacy/secrets.h"
#include "parsers/error.h"
#include "parsers/process/read_process_samples.h"
#include "src/batch/pieces.h"
#include "src/batch/stored.h"
#include "src/batch/workers.h"
#include "src/blind_spot.h"
#include "src/wording/report.h"

namespace dumpsleuth {
namespace {

// The evidence of a folder this small stays in memory until it is analysed. In a larger one, each file is analysed by
// itself and let go, and is read again only if it turns out to belong with others.
constexpr std::size_t kFilesHeldOpen = 8;

// A file that `capture` or `top` wrote of a JVM's process.
struct Sampling {
  Source source;
  std::vector<ProcessSample> samples;
};

// What one file on disk, or one member of an archive, turned out to be.
struct Survey {
  std::vector<Piece> pieces;
  std::vector<Sampling> samplings;
  std::vector<Source> exports;  // From MAT. They say nothing certain of their JVM.
  Batch settled;                // All else.
};

struct Jvm {
  std::vector<Piece> pieces;
  std::vector<Sampling> samplings;
};

struct Folder {
  std::vector<Source> sources;
  std::vector<Source> exports;
  std::vector<IncidentSummary> incidents;
  Jvm sole_jvm;  // The files of its incident, when it has just one.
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

// The JVM whose dump was taken with the sample, or that has its process id, or else the only one.
Jvm* sampled_jvm(const ProcessSample& sample, std::vector<Jvm>& jvms) {
  const auto with_piece = [&](const auto& fits) {
    return std::find_if(jvms.begin(), jvms.end(),
                        [&](Jvm& jvm) { return std::any_of(jvm.pieces.begin(), jvm.pieces.end(), fits); });
  };
  auto jvm =
      with_piece([&](const Piece& piece) { return ("/" + piece.source.name).ends_with("/" + sample.dump_file); });
  if (jvm == jvms.end() && sample.pid)
    jvm = with_piece([&](const Piece& piece) { return piece.capture.identity.pid == sample.pid; });
  if (jvm == jvms.end() && jvms.size() == 1) jvm = jvms.begin();
  return jvm != jvms.end() ? &*jvm : nullptr;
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

    std::vector<Jvm> jvms = sort_by_jvm(surveys, folder);
    folder.incidents.resize(jvms.size());
    workers_.for_each(jvms.size(), [&](std::size_t index) { folder.incidents[index] = conclude(jvms[index], {}); });
    if (jvms.size() == 1) folder.sole_jvm = std::move(jvms.front());
  }

  static std::vector<Jvm> sort_by_jvm(std::vector<Survey>& surveys, Folder& folder) {
    std::vector<Piece> pieces;
    std::vector<Sampling> samplings;
    for (Survey& found : surveys) {
      folder.settled.absorb(std::move(found.settled));
      move_all(found.exports, folder.exports);
      move_all(found.pieces, pieces);
      move_all(found.samplings, samplings);
    }
    std::vector<Capture> captures;
    captures.reserve(pieces.size());
    for (Piece& piece : pieces) {
      captures.push_back(std::exchange(piece.capture, {{piece.capture.identity.pid}}));
    }
    std::vector<Jvm> jvms;
    for (const std::vector<std::size_t>& group : group_by_jvm(captures)) {
      Jvm& jvm = jvms.emplace_back();
      for (const std::size_t index : group) jvm.pieces.push_back(std::move(pieces[index]));
      drop_spare_heaps(jvm.pieces, folder.settled.skipped);
    }
    Jvm silent;  // It gave no dump, and must not pass unnoticed.
    for (Sampling& sampling : samplings) {
      if (Jvm* jvm = sampled_jvm(sampling.samples.front(), jvms)) {
        jvm->samplings.push_back(std::move(sampling));
      } else if (sampling.samples.front().jvm_did_not_answer) {
        silent.samplings.push_back(std::move(sampling));
      } else {
        folder.settled.skipped.push_back({"no thread dump is known to be of its process", sampling.source.name});
      }
    }
    if (!silent.samplings.empty()) jvms.push_back(std::move(silent));
    return jvms;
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

  static Survey unreadable(const std::string& name, std::string error) {
    return {.settled = {.incidents = {{.files = {name}, .error = std::move(error)}}}};
  }

  // A file that has neither thread dumps nor a heap.
  static Survey survey_other(const InputFile& file, const Source& source) {
    std::vector<ProcessSample> samples = read_process_samples(file.name, as_text(file).view);
    if (!samples.empty()) return {.samplings = {{source, std::move(samples)}}};
    if (is_failed_capture(file)) return unreadable(file.name, file.name + ": was meant to hold a dump, but has none");
    if (file.is_cut || is_unwritten_report(file)) return unreadable(file.name, file.name + ": is empty or cut short");
    return skipped(file.name);
  }

  Survey survey_file(const InputFile& file, const Source& source, std::size_t files_in_folder) {
    const InputKind kind = recognise(file);
    if (kind == InputKind::MatExport) return {.exports = {source}};
    if (kind == InputKind::ThreadDumps) {
      if (auto earlier = read_earlier_report(file.name, as_text(file).view)) return {.settled = std::move(*earlier)};
    }
    if (!file.damage.empty()) return unreadable(file.name, file.damage);
    Evidence evidence;
    try {
      evidence = read_evidence({file});
    } catch (const UnrelatedInput&) {
      return survey_other(file, source);
    }
    if (evidence.dumps.empty() && evidence.heaps.empty()) return survey_other(file, source);

    Survey found{.pieces = pieces_of(source, std::move(evidence))};
    Piece& piece = found.pieces.front();
    if (piece.evidence && files_in_folder > kFilesHeldOpen) {
      // Should this fail, the file may yet be of use beside others. A page would be left over if it is.
      if (!settings_.save_page && !piece.is_heap()) failure_of({}, [&] { piece.alone = analysed(*piece.evidence); });
      piece.evidence.reset();
    }
    return found;
  }

  IncidentSummary analysed(const Evidence& evidence) const {
    const Report report = report_on(evidence);
    IncidentSummary incident = summarize_incident(report, evidence);
    if (settings_.save_page) incident.page = settings_.save_page(report, evidence);
    return incident;
  }

  IncidentSummary conclude(Jvm& jvm, const std::vector<Source>& exports) {
    std::vector<Piece>& pieces = jvm.pieces;
    std::vector<Source> others = exports;
    for (const Sampling& sampling : jvm.samplings) others.push_back(sampling.source);
    if (pieces.size() == 1 && pieces.front().alone && others.empty()) return *pieces.front().alone;
    std::vector<std::string> names;
    names.reserve(pieces.size() + others.size());
    for (const Piece& piece : pieces) names.push_back(piece.source.name);
    for (const Source& source : others) names.push_back(source.name);
    std::sort(names.begin(), names.end());

    IncidentSummary incident;
    const auto failure = failure_of(std::move(names), [&] {
      std::vector<Evidence> parts(pieces.size());
      workers_.for_each(pieces.size(), [&](std::size_t index) { parts[index] = pieces[index].take_evidence(); });
      if (pieces.empty() || !exports.empty()) {
        std::vector<InputFile> files;
        files.reserve(others.size());
        for (const Source& source : others) files.push_back(source.open());
        parts.push_back(read_evidence(std::move(files)));
      } else {
        for (const auto& [source, samples] : jvm.samplings) {
          parts.push_back({.files = {{source.open(), InputKind::ProcessSamples}}, .samples = samples});
        }
      }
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
      Jvm none;
      own.settled.incidents.push_back(conclude(none, own.exports));
    } else if (std::any_of(home->sole_jvm.pieces.begin(), home->sole_jvm.pieces.end(), std::mem_fn(&Piece::is_heap))) {
      for (const Source& source : own.exports) own.settled.skipped.push_back({kSpareHeap, source.name});
    } else {
      home->incidents.front() = conclude(home->sole_jvm, own.exports);
      home->sole_jvm.pieces.push_back({.kind = InputKind::MatExport});
    }
  }

  const TriageSettings& settings_;
  Workers workers_;
  std::size_t total_;
  std::atomic<std::size_t> done_ = 0;
};

}  // namespace

Batch triage(const Walk& found, const TriageSettings& settings) {
  const std::vector<std::string>& files = found.files;
  std::vector<Source> sources;
  sources.reserve(files.size());
  for (const std::string& file : files) sources.push_back({file});
  Batch batch = Triage(settings, files.size()).run(std::move(sources));
  batch.absorb({.skipped = found.skipped});
  batch.settle();
  return batch;
}

}  // namespace dumpsleuth
