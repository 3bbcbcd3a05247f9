#include "parsers/evidence.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "parsers/error.h"
#include "parsers/heap_json/heap_json.h"
#include "parsers/hprof/open_hprof.h"
#include "parsers/mat/read_mat_exports.h"
#include "parsers/parallel.h"
#include "parsers/process/read_process_samples.h"
#include "parsers/threads/read_thread_dumps.h"

namespace dumpsleuth {
namespace {

constexpr std::string_view kHowToCapture =
    "take a thread dump with `jstack -l PID > threads.txt` and a heap dump with `jcmd PID GC.heap_dump -all "
    "heap.hprof`";
constexpr std::size_t kNamesInNote = 5;

InputKind kind_of_text(std::string_view text) {
  if (is_heap_json(text)) return InputKind::HeapJson;
  return is_mat_export(text) ? InputKind::MatExport : InputKind::ThreadDumps;
}

// Every other byte of ASCII text is zero in UTF-16.
bool looks_like_utf16(std::string_view bytes) {
  constexpr std::ptrdiff_t kSample = 16;
  const std::string_view head = bytes.substr(0, kSample);
  return std::count(head.begin(), head.end(), '\0') == kSample / 2 && head.find(std::string(2, '\0')) == head.npos;
}

std::string why_unrelated(std::string_view bytes) {
  if (bytes.find_first_not_of(" \t\r\n") == std::string_view::npos) return fmt::format("is empty; {}", kHowToCapture);
  if (looks_like_utf16(bytes)) return "looks like UTF-16 without a byte-order mark; save it as UTF-8";
  return fmt::format("is not a thread dump, an hprof, a heap.json or a MAT export; {}", kHowToCapture);
}

std::string some_of(const std::vector<std::string>& names) {
  const std::size_t shown = std::min(names.size(), kNamesInNote);
  return fmt::format("{}{}", fmt::join(names.begin(), names.begin() + shown, ", "),
                     shown < names.size() ? fmt::format(" and {} more", names.size() - shown) : "");
}

class EvidenceReader {
 public:
  explicit EvidenceReader(const Progress& progress) : progress_(progress) {}

  void add(InputFile file) {
    EvidenceFile& entry = evidence_.files.emplace_back(EvidenceFile{std::move(file), InputKind::Hprof});
    if (is_hprof(entry.file.content.view)) return;
    read_or_leave_out(entry, [&] {
      const Bytes text = as_text(entry.file);
      const InputKind kind = kind_of_text(text.view);
      if (kind == InputKind::MatExport) exports_.push_back({entry.file.name, text, entry.file.is_cut});
      if (kind == InputKind::ThreadDumps) unread_.emplace_back(evidence_.files.size() - 1, text);
      return kind;
    });
  }

  Evidence finish() {
    // An hprof holds all that a heap.json does, and that all that MAT exports do.
    std::vector<const InputFile*> heaps = choose(InputKind::Hprof);
    if (heaps.empty()) heaps = choose(InputKind::HeapJson);
    if (heaps.empty() || unread_.empty()) {
      read_texts();
      read_heaps(heaps);
    } else {
      side_by_side([&] { read_heaps(heaps); }, [&] { read_texts(); });
    }
    for (const EvidenceFile& entry : evidence_.files) {
      if (entry.kind == InputKind::Unrelated) note_left_out(entry.file);
    }
    if (!heaps.empty()) {
      note_other_heaps(heaps);
    } else if (auto heap = exports_.empty() ? nullptr : read_mat_exports(exports_, evidence_.notes)) {
      evidence_.heaps.push_back(std::move(heap));
    }
    if (evidence_.dumps.empty() && evidence_.heaps.empty()) refuse_all();
    if (!unrelated_.empty()) evidence_.notes.push_back(fmt::format("Left out, as no dump: {}.", some_of(unrelated_)));
    return std::move(evidence_);
  }

 private:
  // `read` gives the file's kind. Only a member of a folder or an archive may be of no use.
  template <typename Read>
  static void read_or_leave_out(EvidenceFile& entry, Read read) {
    InputFile& file = entry.file;
    try {
      entry.kind = read();
    } catch (const InputError& error) {
      if (!file.is_member) throw;
      file.damage = error.what();
      entry.kind = InputKind::Unrelated;
    }
    if (entry.kind != InputKind::Unrelated || file.is_member) return;
    if (file.is_cut) throw InputError(file.name, "is cut short before anything that can be read");
    throw UnrelatedInput(file.name, why_unrelated(file.content.view));
  }

  void note_left_out(const InputFile& file) {
    if (!file.damage.empty()) {
      evidence_.notes.push_back(file.damage + ".");
    } else {
      unrelated_.push_back(file.name);
    }
  }

  void read_texts() {
    for (const auto& unread : unread_) {
      EvidenceFile& entry = evidence_.files[unread.first];
      read_or_leave_out(entry, [&] { return read_text(entry.file, unread.second); });
    }
  }

  InputKind read_text(const InputFile& file, const Bytes& text) {
    const std::vector<ProcessSample> samples = read_process_samples(file.name, text.view);
    evidence_.samples.insert(evidence_.samples.end(), samples.begin(), samples.end());
    std::vector<ThreadDump> dumps = read_thread_dumps(file.name, text);
    if (dumps.empty()) return samples.empty() ? InputKind::Unrelated : InputKind::ProcessSamples;
    if (file.is_cut) dumps.back().is_cut = true;
    std::move(dumps.begin(), dumps.end(), std::back_inserter(evidence_.dumps));
    return InputKind::ThreadDumps;
  }

  // Files named by the user come before members of an archive, and whole ones before those that are cut. Copies count
  // once.
  std::vector<const InputFile*> choose(InputKind kind) const {
    const auto rank = [](const InputFile* file) { return std::pair(file->is_member, file->is_cut); };
    std::vector<const InputFile*> best;
    for (const EvidenceFile& entry : evidence_.files) {
      const InputFile* file = &entry.file;
      if (entry.kind != kind || (!best.empty() && rank(best.front()) < rank(file))) continue;
      if (!best.empty() && rank(file) < rank(best.front())) best.clear();
      const auto is_copy = [&](const InputFile* other) { return other->content.view == file->content.view; };
      if (std::none_of(best.begin(), best.end(), is_copy)) best.push_back(file);
    }
    return best;
  }

  void read_heaps(const std::vector<const InputFile*>& chosen) {
    auto& heaps = evidence_.heaps;
    for (const InputFile* file : chosen) {
      heaps.push_back(is_hprof(file->content.view) ? open_hprof(*file, progress_)
                                                   : read_heap_json(file->name, as_text(*file).view));
    }
    std::stable_sort(heaps.begin(), heaps.end(),
                     [](const auto& a, const auto& b) { return a->source().time_ms < b->source().time_ms; });
  }

  void note_other_heaps(const std::vector<const InputFile*>& chosen) {
    std::vector<std::string> used;
    used.reserve(chosen.size());
    for (const InputFile* file : chosen) used.push_back(file->name);
    std::vector<std::string> others;
    for (const auto& [file, kind] : evidence_.files) {
      const bool is_heap = kind == InputKind::Hprof || kind == InputKind::HeapJson || kind == InputKind::MatExport;
      if (is_heap && std::find(used.begin(), used.end(), file.name) == used.end()) others.push_back(file.name);
    }
    if (others.empty()) return;
    evidence_.notes.push_back(
        fmt::format("The heap was read from {}, and not from {}.", some_of(used), some_of(others)));
  }

  [[noreturn]] void refuse_all() const {
    for (const EvidenceFile& entry : evidence_.files) {
      if (!entry.file.damage.empty()) throw InputError("no usable dump", entry.file.damage);
    }
    if (!evidence_.samples.empty()) {
      const ProcessSample& sample = evidence_.samples.front();
      if (sample.jvm_did_not_answer)
        throw InputError(sample.file, "the JVM did not answer, so there is no thread dump");
      throw UnrelatedInput(sample.file, "has no stacks; give a thread dump beside it");
    }
    if (!exports_.empty()) {
      throw UnrelatedInput(
          exports_.front().name,
          "is a MAT export with nothing on pools or threads; `dumpsleuth mat-queries` prints what to export");
    }
    throw UnrelatedInput(unrelated_.empty() ? "input" : some_of(unrelated_),
                         fmt::format("no thread dump, hprof, heap.json or MAT export here; {}", kHowToCapture));
  }

  const Progress& progress_;
  Evidence evidence_;
  std::vector<std::pair<std::size_t, Bytes>> unread_;  // Texts that may be thread dumps, by their place in `files`.
  std::vector<MatExport> exports_;
  std::vector<std::string> unrelated_;
};

}  // namespace

InputKind recognise(const InputFile& file) {
  return is_hprof(file.content.view) ? InputKind::Hprof : kind_of_text(as_text(file).view);
}

Evidence read_evidence(std::vector<InputFile> files, const Progress& progress) {
  EvidenceReader reader(progress);
  for (InputFile& file : files) reader.add(std::move(file));
  return reader.finish();
}

Evidence open_evidence(const std::vector<std::string>& paths, const Progress& progress) {
  if (std::count(paths.begin(), paths.end(), "-") > 1) throw InputError("standard input", "is named more than once");
  EvidenceReader reader(progress);
  for (const std::string& path : paths) {
    for (InputFile& file : open_file_or_folder(path, progress)) reader.add(std::move(file));
  }
  return reader.finish();
}

}  // namespace dumpsleuth
