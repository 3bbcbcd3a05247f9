#include "src/capture/wrapped_command.h"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>

#include "parsers/input/file_descriptor.h"
#include "src/capture/errors.h"
#include "src/output/output.h"
#include "src/output/signals.h"

namespace dumpsleuth::capture {
namespace {

constexpr std::array kPassedSignals = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};

std::atomic<pid_t> wrapped_pid = 0;

void pass_on(int number, siginfo_t* origin, void* /*context*/) {
  const int error = errno;
  // A terminal signals the whole process group, except that it hangs up on the session's leader alone.
  const bool has_it_too = origin->si_code == SI_KERNEL && (number != SIGHUP || ::getsid(0) != ::getpid());
  if (const pid_t pid = wrapped_pid; pid > 0 && !has_it_too) ::kill(pid, number);
  errno = error;
}

[[noreturn]] void become(std::vector<std::string>& words) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  ::execvp(arguments.front(), arguments.data());
  const int status = errno == ENOENT ? 127 : 126;  // As in a shell.
  print_diagnostic(fmt::format("{}: cannot be run: {}", words.front(), last_system_error()));
  ::_exit(status);
}

sigset_t only(int number) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, number);
  return set;
}

}  // namespace

WrappedCommand::WrappedCommand(std::vector<std::string> words) {
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  const auto on_child = std::signal(SIGCHLD, SIG_DFL);  // If it is ignored, the exit status is lost.
  sigset_t all;
  sigset_t usual;
  sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &usual);
  const pid_t pid = ::fork();
  if (pid == 0) {
    restore_signals();
    std::signal(SIGCHLD, on_child);
    ::pthread_sigmask(SIG_SETMASK, &usual, nullptr);
    become(words);
  }
  if (pid < 0) throw CaptureError("cannot start a process: " + last_system_error());
  wrapped_pid = pid;
  struct sigaction passing {};
  passing.sa_sigaction = pass_on;
  passing.sa_flags = SA_SIGINFO | SA_RESTART;
  for (const int number : kPassedSignals) ::sigaction(number, &passing, nullptr);
  sigaddset(&usual, SIGCHLD);  // It stays pending for wait_until.
  ::pthread_sigmask(SIG_SETMASK, &usual, nullptr);
}

bool WrappedCommand::wait_until(Moment deadline) {
  while (true) {
    int status = 0;
    for (pid_t ended = 0; (ended = ::waitpid(-1, &status, WNOHANG)) > 0;) {
      if (ended != wrapped_pid) continue;
      wrapped_pid = 0;
      status_ = status;
      for (const int number : kPassedSignals) std::signal(number, SIG_DFL);
    }
    const auto left = std::chrono::duration_cast<std::chrono::nanoseconds>(deadline - now()).count();
    if (status_ || left <= 0) return status_.has_value();
    const timespec timeout{.tv_sec = left / std::nano::den, .tv_nsec = left % std::nano::den};
    const sigset_t child_ended = only(SIGCHLD);
    ::sigtimedwait(&child_ended, nullptr, &timeout);
  }
}

int WrappedCommand::end_likewise() const {
  if (WIFEXITED(*status_)) return WEXITSTATUS(*status_);
  const int number = WTERMSIG(*status_);
  ::prctl(PR_SET_DUMPABLE, 0);  // Our core would replace the command's.
  std::signal(number, SIG_DFL);
  std::raise(number);
  return 128 + number;  // Process 1 cannot signal itself to death.
}

}  // namespace dumpsleuth::capture
