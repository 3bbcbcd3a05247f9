#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/process/perf_data.h"
#include "src/capture/process.h"

namespace dumpsleuth::capture {

// A process with a JVM in it. Nothing here disturbs the process.
class Jvm {
 public:
  // Nothing when the process has no JVM, or not yet.
  static std::optional<Jvm> in(pid_t pid);

  const Process& process() const { return process_; }
  pid_t pid() const { return process_.pid(); }
  Account account() const { return account_; }
  // The main class or the jar, without its arguments.
  std::string name() const;

  // Empty when the JVM shares none.
  PerfData perf_data() const;
  // Throws CaptureError for a JVM that we may not or cannot attach to.
  void check_attachable() const;
  bool may_be_starting() const { return process_.uptime_seconds() < 10; }
  // Whether SIGQUIT would reach the JVM's own handler. Anywhere else, it ends the process.
  bool handles_sigquit() const;

 private:
  Jvm(Process process, std::string_view maps);

  bool has_option(std::string_view option) const;

  Process process_;
  Account account_;
  bool is_readable_;
  bool is_openj9_;
  std::string perf_data_file_;  // Under its /tmp.
};

std::vector<Jvm> all_jvms();

// By pid, or by a part of the name that only one JVM has. Throws CaptureError.
Jvm find_jvm(const std::string& pid_or_name);

}  // namespace dumpsleuth::capture
