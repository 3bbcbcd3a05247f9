#include "src/capture/janitor.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>

#include "src/capture/errors.h"
#include "src/capture/process.h"
#include "src/output/signals.h"

namespace dumpsleuth::capture {
namespace {

std::atomic<const Janitor*> innermost_janitor = nullptr;

void remove_entry(int parent, const std::string& name) {
  if (::unlinkat(parent, name.c_str(), 0) == 0) return;
  const FileDescriptor folder(::openat(parent, name.c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  // The JVM may be adding files. Once the folder is gone it can make none, however late it gets to a request.
  constexpr int kTries = 100;
  for (int tries = 0; tries < kTries && ::unlinkat(parent, name.c_str(), AT_REMOVEDIR) != 0; ++tries) {
    if (errno != ENOTEMPTY) return;
    for (const std::string& file : list_folder(folder.number(), ".")) ::unlinkat(folder.number(), file.c_str(), 0);
  }
}

}  // namespace

Janitor::Janitor(int parent, const std::string& name) : outer_(innermost_janitor) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw CaptureError("cannot make a pipe: " + last_system_error());
  const FileDescriptor reading_end(ends[0]);
  pipe_ = ends[1];

  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &before);
  child_ = ::fork();
  if (child_ == 0) {
    ::setsid();  // Out of reach of whatever kills our process group.
    ::close(pipe_);
    read_all(reading_end);
    remove_entry(parent, name);
    ::_exit(0);
  }
  const std::string cause = last_system_error();
  if (child_ > 0) innermost_janitor = this;
  call_on_signal(finish_all);
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (child_ > 0) return;
  ::close(pipe_);
  throw CaptureError("cannot start a process: " + cause);
}

Janitor::~Janitor() {
  finish();
  innermost_janitor = outer_;
}

void Janitor::finish_all() {
  for (const Janitor* janitor = innermost_janitor; janitor != nullptr; janitor = janitor->outer_) janitor->finish();
}

void Janitor::finish() const {
  ::close(pipe_);
  while (::waitpid(child_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

}  // namespace dumpsleuth::capture
