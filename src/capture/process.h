#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/input/file_descriptor.h"
#include "src/capture/acting_as.h"

// Linux's /proc.
namespace dumpsleuth::capture {

// The `stat` file of a process or a thread.
struct TaskStat {
  std::string name;
  char state = '?';
  pid_t parent = 0;
  double cpu_seconds = 0;
  double ended_children_cpu_seconds = 0;
  double start_seconds = 0;  // Since the machine started.

  bool has_ended() const { return state == 'Z' || state == 'X'; }
  bool is_stopped() const { return state == 'T' || state == 't'; }
};

// One process. Once it has ended nothing can be read, even if another gets its pid.
class Process {
 public:
  explicit Process(pid_t pid);

  pid_t pid() const { return pid_; }
  Account account() const;
  // Root in a container mostly lacks CAP_SYS_PTRACE, and sees more of a process as that process's user.
  void read_as_its_user() { reader_ = account(); }

  // Paths are relative to /proc/PID. What cannot be read is empty.
  std::string read(const std::string& path) const;
  std::string read_link(const std::string& path) const;
  std::string read_attribute(const std::string& path, const char* name) const;
  FileDescriptor open(const std::string& path, int flags) const;
  // A folder as the process sees it, in its own mount namespace and working directory.
  FileDescriptor open_own_folder(const std::string& path) const;

  std::optional<TaskStat> stat(const std::string& task = ".") const;
  // The words of a line of `status`, such as "Uid".
  std::vector<std::string> status(std::string_view key, const std::string& task = ".") const;
  // The id of the process or thread in its own pid namespace; 0 once it has ended.
  pid_t own_id(const std::string& task = ".") const;
  // "task/123" for each thread.
  std::vector<std::string> tasks() const;

  bool is_alive() const;
  double uptime_seconds() const;
  bool catches(int signal) const;
  bool send(int signal) const;

 private:
  std::optional<ActingAs> as_reader() const;

  pid_t pid_;
  FileDescriptor folder_;
  std::optional<Account> reader_;
};

std::vector<pid_t> all_pids();

// What is left of an open file; empty on failure.
std::string read_all(const FileDescriptor& file);

// The names in a folder.
std::vector<std::string> list_folder(int parent, const std::string& path);

// The pieces between separators, without the empty ones.
std::vector<std::string> split(std::string_view text, std::string_view separators);

}  // namespace dumpsleuth::capture
