#include "src/capture/process.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <linux/openat2.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <ctime>

#include "parsers/threads/scan.h"

namespace dumpsleuth::capture {

Process::Process(pid_t pid)
    : pid_(pid), folder_(::open(fmt::format("/proc/{}", pid).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {}

Account Process::account() const {
  const auto effective = [&](std::string_view key) {
    const std::vector<std::string> ids = status(key);
    return static_cast<uid_t>(ids.size() > 1 ? std::stoul(ids[1]) : 0);
  };
  return {effective("Uid"), effective("Gid")};
}

std::optional<ActingAs> Process::as_reader() const {
  if (reader_) return std::optional<ActingAs>(std::in_place, *reader_);
  return std::nullopt;
}

FileDescriptor Process::open(const std::string& path, int flags) const {
  const auto reader = as_reader();
  return FileDescriptor(::openat(folder_.number(), path.c_str(), flags | O_CLOEXEC));
}

std::string Process::read(const std::string& path) const {
  const auto reader = as_reader();
  return read_all(open(path, O_RDONLY));
}

std::string Process::read_link(const std::string& path) const {
  const auto reader = as_reader();
  std::array<char, 4096> target;
  const ssize_t size = ::readlinkat(folder_.number(), path.c_str(), target.data(), target.size());
  return {target.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

std::string Process::read_attribute(const std::string& path, const char* name) const {
  const auto reader = as_reader();
  std::array<char, 256> value;
  const std::string full_path = fmt::format("/proc/self/fd/{}/{}", folder_.number(), path);
  const ssize_t size = ::getxattr(full_path.c_str(), name, value.data(), value.size());
  return {value.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

FileDescriptor Process::open_own_folder(const std::string& path) const {
  constexpr int kFlags = O_PATH | O_DIRECTORY | O_CLOEXEC;
  const FileDescriptor start = open(path.starts_with('/') ? "root" : "cwd", kFlags);
  if (start.number() < 0) return FileDescriptor(-1);
  // A link in a container must not lead out of it.
  open_how how{.flags = kFlags, .resolve = RESOLVE_IN_ROOT};
  const long opened = ::syscall(SYS_openat2, start.number(), path.c_str(), &how, sizeof how);
  if (opened >= 0 || (errno != ENOSYS && errno != EPERM)) return FileDescriptor(static_cast<int>(opened));
  return FileDescriptor(::openat(start.number(), ("./" + path).c_str(), kFlags | O_NOFOLLOW));  // Before Linux 5.6.
}

std::optional<TaskStat> Process::stat(const std::string& task) const {
  const std::string text = read(task + "/stat");
  const std::size_t name_start = text.find('(') + 1;
  const std::size_t name_end = text.rfind(')');
  if (name_end == std::string::npos) return std::nullopt;
  const std::vector<std::string> fields = split(std::string_view(text).substr(name_end + 1), " ");
  if (fields.size() < 20) return std::nullopt;
  // Numbered as in proc(5).
  const auto number = [&](std::size_t field) { return threads::integer_at(fields[field - 3]).value_or(0); };
  const auto ticks = static_cast<double>(::sysconf(_SC_CLK_TCK));
  return TaskStat{.name = text.substr(name_start, name_end - name_start),
                  .state = fields[0][0],
                  .parent = static_cast<pid_t>(number(4)),
                  .cpu_seconds = (number(14) + number(15)) / ticks,
                  .ended_children_cpu_seconds = (number(16) + number(17)) / ticks,
                  .start_seconds = number(22) / ticks};
}

std::vector<std::string> Process::status(std::string_view key, const std::string& task) const {
  const std::string text = read(task + "/status");
  return split(threads::before(threads::after(text, fmt::format("\n{}:", key)), "\n"), " \t");
}

pid_t Process::own_id(const std::string& task) const {
  std::vector<std::string> ids = status("NSpid", task);
  if (ids.empty()) ids = status("Pid", task);  // Before Linux 4.1.
  return ids.empty() ? 0 : std::stoi(ids.back());
}

std::vector<std::string> Process::tasks() const {
  std::vector<std::string> tasks = list_folder(folder_.number(), "task");
  for (std::string& task : tasks) task.insert(0, "task/");
  return tasks;
}

bool Process::is_alive() const {
  const auto current = stat();
  return current && !current->has_ended();
}

double Process::uptime_seconds() const {
  timespec since_boot{};
  ::clock_gettime(CLOCK_BOOTTIME, &since_boot);
  const auto current = stat();
  return current ? std::max(0.0, since_boot.tv_sec + since_boot.tv_nsec / 1e9 - current->start_seconds) : 0;
}

bool Process::catches(int signal) const {
  const std::vector<std::string> mask = status("SigCgt");
  return !mask.empty() && (threads::hex_at(mask.front()).value_or(0) >> (signal - 1) & 1U) != 0;
}

bool Process::send(int signal) const { return stat() && ::kill(pid_, signal) == 0; }

std::vector<pid_t> all_pids() {
  std::vector<pid_t> pids;
  for (const std::string& name : list_folder(AT_FDCWD, "/proc")) {
    if (const auto pid = threads::integer_at(name)) pids.push_back(static_cast<pid_t>(*pid));
  }
  return pids;
}

std::string read_all(const FileDescriptor& file) {
  std::string text;
  std::array<char, 1 << 14> block;
  for (ssize_t size = 0; (size = ::read(file.number(), block.data(), block.size())) > 0;) {
    text.append(block.data(), size);
  }
  return text;
}

std::vector<std::string> list_folder(int parent, const std::string& path) {
  std::vector<std::string> names;
  const int opened = ::openat(parent, path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  DIR* folder = opened < 0 ? nullptr : ::fdopendir(opened);
  if (folder == nullptr) return names;
  while (const dirent* entry = ::readdir(folder)) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  ::closedir(folder);
  return names;
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces;
  for (std::size_t start = 0; (start = text.find_first_not_of(separators, start)) != text.npos;) {
    start += pieces.emplace_back(text.substr(start, text.find_first_of(separators, start) - start)).size();
  }
  return pieces;
}

}  // namespace dumpsleuth::capture
