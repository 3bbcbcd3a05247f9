#include "src/output/progress_bar.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <memory>
#include <mutex>

#include "src/output/escape.h"
#include "src/output/terminal.h"

namespace dumpsleuth {
namespace {

class Bar {
 public:
  Bar() = default;
  Bar(const Bar&) = delete;
  Bar& operator=(const Bar&) = delete;
  ~Bar() { erase(); }

  void update(std::string_view job, std::uint64_t done, std::uint64_t total) {
    const std::lock_guard lock(mutex_);
    if (total != 0 && done >= total) return erase();
    const auto now = Clock::now();
    if (now < next_drawing_) return;
    next_drawing_ = now + std::chrono::milliseconds(100);

    constexpr std::size_t kCells = 25;
    const std::size_t percent = total == 0 ? 0 : 100 * done / total;
    const std::string filled(percent * kCells / 100, '#');
    const std::string line =
        fmt::format("\r[{:<{}}] {:>2}% {}\x1b[K", filled, kCells, percent, shortened(inert(job), 46));
    std::fputs(line.c_str(), stderr);
    is_shown_ = true;
  }

 private:
  using Clock = std::chrono::steady_clock;

  void erase() {
    if (is_shown_) std::fputs("\r\x1b[K", stderr);
    is_shown_ = false;
  }

  std::mutex mutex_;
  Clock::time_point next_drawing_ = Clock::now() + std::chrono::milliseconds(200);
  bool is_shown_ = false;
};

}  // namespace

Progress progress_bar() {
  if (!is_terminal(STDERR_FILENO)) return {};
  return [bar = std::make_shared<Bar>()](std::string_view job, std::uint64_t done, std::uint64_t total) {
    bar->update(job, done, total);
  };
}

}  // namespace dumpsleuth
