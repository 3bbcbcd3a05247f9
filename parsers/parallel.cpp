#include "parsers/parallel.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace dumpsleuth {
namespace {

// Deferred when the system has no thread to give.
constexpr std::launch kLaunch = std::launch::async | std::launch::deferred;

}  // namespace

std::size_t worker_count() {
  constexpr std::size_t kMostWorkers = 8;  // More only compete for the memory bus.
  static const std::size_t count = std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, kMostWorkers);
  return count;
}

void parallel_for(std::size_t count, const std::function<void(std::size_t, std::size_t)>& job) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&](std::size_t worker) {
    try {
      for (std::size_t index = next++; index < count; index = next++) job(index, worker);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> others;
  for (std::size_t worker = 1; worker < std::min(count, worker_count()); ++worker) {
    others.push_back(std::async(kLaunch, work, worker));
  }
  work(0);
  for (auto& other : others) other.get();
}

void parallel_ranges(std::size_t count, std::size_t size, const RangeJob& job) {
  parallel_for((count + size - 1) / size,
               [&](std::size_t range, std::size_t) { job(range * size, std::min(count, (range + 1) * size)); });
}

void side_by_side(const std::function<void()>& main, const std::function<void()>& aside) {
  std::future<void> other = std::async(kLaunch, aside);
  try {
    main();
  } catch (...) {
    other.get();
    throw;
  }
  other.get();
}

}  // namespace dumpsleuth
