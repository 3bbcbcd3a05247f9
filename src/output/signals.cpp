#include "src/output/signals.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <string_view>
#include <vector>

#include "src/exit_status.h"

namespace dumpsleuth {
namespace {

std::atomic<const char*> doomed_path = nullptr;
std::atomic<void (*)()> last_deed = nullptr;
std::atomic_flag is_ending;
std::vector<int> changed_signals;

void say_last_words(std::string_view line) {
  // Several workers can fault at once; the first speaks and ends the process.
  while (is_ending.test_and_set()) pause();
  if (const char* path = doomed_path) unlink(path);
  if (const auto deed = last_deed.load()) deed();
  if (isatty(STDERR_FILENO) == 0) line.remove_prefix(1);  // The newline leaves the progress bar.
  [[maybe_unused]] const ssize_t ignored = write(STDERR_FILENO, line.data(), line.size());
}

void on_interrupt(int number) {
  say_last_words("\ndumpsleuth: interrupted\n");
  // Dying of the signal tells a shell to stop its loop too.
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void on_bus_error(int /*number*/) {
  say_last_words("\ndumpsleuth: a file shrank or its disk failed while it was being read; try again on a copy\n");
  _exit(kExitUnusable);
}

void install(int number, void (*handler)(int)) {
  struct sigaction action {};
  if (sigaction(number, nullptr, &action) == 0 && action.sa_handler == SIG_IGN) return;  // As under nohup.
  action.sa_handler = handler;
  sigfillset(&action.sa_mask);
  sigaction(number, &action, nullptr);
  changed_signals.push_back(number);
}

}  // namespace

void handle_signals() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) install(number, on_interrupt);
  for (const int number : {SIGPIPE, SIGXFSZ}) install(number, SIG_IGN);
  install(SIGBUS, on_bus_error);
}

void restore_signals() {
  for (const int number : changed_signals) std::signal(number, SIG_DFL);
}

void call_on_signal(void (*deed)()) { last_deed = deed; }

RemovedOnSignal::RemovedOnSignal(const std::string& path) { doomed_path = path.c_str(); }
RemovedOnSignal::~RemovedOnSignal() { doomed_path = nullptr; }

}  // namespace dumpsleuth
