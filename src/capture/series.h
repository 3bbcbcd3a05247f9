#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "parsers/evidence.h"
#include "src/capture/snapshot.h"

namespace dumpsleuth::capture {

// The evidence of one JVM, as it is collected, and the files that hold it.
class Series {
 public:
  // The files are named under `folder`, which is made when the first is saved.
  Series(Jvm jvm, std::string folder, Seconds patience)
      : jvm_(std::move(jvm)), folder_(std::move(folder)), patience_(patience) {}

  const Jvm& jvm() const { return jvm_; }
  const std::string& folder() const { return folder_; }
  std::size_t dumps() const;
  // Why parts are missing. Each is returned once.
  std::vector<std::string> take_problems() { return std::exchange(problems_, {}); }
  // The two samples around the last request, if that got no answer; else none.
  std::vector<ProcessSample> silence() const;

  // False when the JVM did not answer. Throws CaptureError when it cannot be asked.
  bool add_dump(bool with_virtual_threads);
  // Reduces a heap to heap.json. `place` is as for DropBox. Throws CaptureError or InputError.
  void add_heap(const std::string& place, bool keep_hprof);
  // Forgets all but the last dumps, and the heap. Nothing may have been saved.
  void keep_last(std::size_t dumps);

  // Writes the files that are new. Each is whole or absent.
  void save();
  // Needs a dump. Throws InputError.
  Evidence evidence() const { return read_evidence(files()); }
  // By the last dump and the heap: an interrupt may have ended a deadlock that an earlier dump shows.
  bool proves_deadlock() const;

 private:
  std::vector<InputFile> files(std::size_t first_snapshot = 0) const;
  void save_privately(const InputFile& hprof) const;

  Jvm jvm_;
  std::string folder_;
  Seconds patience_;
  std::deque<Snapshot> snapshots_;
  std::string heap_json_;
  std::size_t saved_files_ = 0;
  std::vector<std::string> problems_;
};

// "dumpsleuth-4711-20260301-030000".
std::string default_folder_name(pid_t pid);

// Throws CaptureError unless the folder is there or can be made, and can be written to.
void check_writable_folder(const std::string& folder);

}  // namespace dumpsleuth::capture
