#include "src/output/output.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <optional>
#include <system_error>

#include "analyzers/privacy/secrets.h"
#include "src/output/escape.h"
#include "src/output/evidence_guard.h"
#include "src/output/signals.h"

namespace dumpsleuth {
namespace {

using FileStatus = struct stat;

[[noreturn]] void fail_to_write(std::string_view name, int error = errno) {
  throw std::system_error(error, std::generic_category(), fmt::format("{}: cannot write", name));
}

std::optional<FileStatus> status_of(int descriptor) {
  FileStatus status{};
  return fstat(descriptor, &status) == 0 ? std::optional(status) : std::nullopt;
}

std::optional<FileStatus> status_of(const std::string& path) {
  FileStatus status{};
  return stat(path.c_str(), &status) == 0 ? std::optional(status) : std::nullopt;
}

bool is_same(const std::optional<FileStatus>& first, const std::optional<FileStatus>& second) {
  return first && second && first->st_dev == second->st_dev && first->st_ino == second->st_ino;
}

// Follows links, also to a file that does not exist yet, so that replacing the file keeps the link.
std::filesystem::path link_target(std::filesystem::path path) {
  while (std::filesystem::is_symlink(path)) path = path.parent_path() / std::filesystem::read_symlink(path);
  return std::filesystem::absolute(path);
}

// Returns 0 or the error's number, as the next two do.
int write_all(int descriptor, std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = ::write(descriptor, content.data(), content.size());
    if (written < 0 && errno != EINTR) return errno;
    if (written > 0) content.remove_prefix(written);
  }
  return 0;
}

int write_and_close(int descriptor, std::string_view content) {
  if (descriptor < 0) return errno;
  const int error = write_all(descriptor, content);
  return close(descriptor) != 0 && error == 0 ? errno : error;
}

int replace_file(const std::string& file, std::string_view content) {
  static std::mutex one_at_a_time;  // The signal handler knows of one draft.
  const std::lock_guard lock(one_at_a_time);

  const std::string draft = std::filesystem::path(file).replace_filename(fmt::format(".dumpsleuth-{}", getpid()));
  const RemovedOnSignal guard(draft);
  const auto old = status_of(file);
  const int descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old ? 0600 : 0666);
  if (descriptor < 0) return errno;
  if (old) fchmod(descriptor, old->st_mode & 0777U);
  int error = write_and_close(descriptor, content);
  if (error == 0 && rename(draft.c_str(), file.c_str()) != 0) error = errno;
  if (error != 0) unlink(draft.c_str());
  return error;
}

}  // namespace

Output::Output(std::string path, const std::vector<std::string>& inputs, Content content) : name_(std::move(path)) {
  if (name_.empty() || name_ == "-") {
    name_ = "standard output";
    stream_ = STDOUT_FILENO;
  }
  const auto target = stream_ >= 0 ? status_of(stream_) : status_of(name_);
  if (!target && errno != ENOENT) fail_to_write(name_);
  if (target && S_ISDIR(target->st_mode)) fail_to_write(name_, EISDIR);
  const bool is_regular = !target || S_ISREG(target->st_mode);

  for (const std::string& input : inputs) {
    if (is_regular && is_same(target, input == "-" ? status_of(STDIN_FILENO) : status_of(input))) {
      throw std::runtime_error(fmt::format("{}: will not write over the input {}", name_, input));
    }
  }
  // /dev/stdout may lead to a log that the shell opened for appending.
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    if (stream_ < 0 && is_same(target, status_of(stream))) stream_ = stream;
  }
  if (stream_ >= 0) return;

  if (target && access(name_.c_str(), W_OK) != 0) fail_to_write(name_);
  if (!is_regular) return;
  const std::string_view evidence = target ? evidence_in(name_) : "";
  if (!evidence.empty() && !(content == Content::HeapJson && evidence == kHeapSummary)) {
    throw std::runtime_error(fmt::format("{}: will not write over {}; name another file", name_, evidence));
  }
  const std::filesystem::path file = link_target(name_);
  if (access(file.parent_path().c_str(), W_OK) != 0) fail_to_write(name_);
  file_ = file;
}

Style Output::style() const {
  const char* no_colour = std::getenv("NO_COLOR");
  return {.colour = is_terminal(stream_) && (no_colour == nullptr || *no_colour == '\0')};
}

void Output::write(std::string_view content) const {
  const int error = stream_ >= 0 ? write_all(stream_, content)
                    : is_file()  ? replace_file(file_, content)
                                 : write_and_close(open(name_.c_str(), O_WRONLY | O_CLOEXEC), content);
  if (error != 0) fail_to_write(name_, error);
}

bool is_same_file(const std::string& first, const std::string& second) {
  const auto status = status_of(first);
  return status && S_ISREG(status->st_mode) && is_same(status, status_of(second));
}

void print_diagnostic(std::string_view message) {
  write_all(STDERR_FILENO, fmt::format("dumpsleuth: {}\n", inert(without_secrets(message))));
}

}  // namespace dumpsleuth
