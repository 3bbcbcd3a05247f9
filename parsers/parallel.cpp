#include "parsers/parallel.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace dumpsleuth {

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
    // Deferred when the system has no thread to give.
    others.push_back(std::async(std::launch::async | std::launch::deferred, work, worker));
  }
  work(0);
  for (auto& other : others) other.get();
}

void parallel_ranges(std::size_t count, const std::function<void(std::size_t, std::size_t)>& job) {
  constexpr std::size_t kRange = 1 << 16;
  parallel_for((count + kRange - 1) / kRange,
               [&](std::size_t range, std::size_t) { job(range * kRange, std::min(count, (range + 1) * kRange)); });
}

}  // namespace dumpsleuth
