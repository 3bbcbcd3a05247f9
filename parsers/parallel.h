#pragma once

#include <cstddef>
#include <functional>

namespace dumpsleuth {

// How many threads `parallel_for` uses at most.
std::size_t worker_count();

// Calls `job` for each index below `count`. Calls with the same `worker`, which is below worker_count(), never overlap.
// A job's exception stops the rest and is rethrown.
void parallel_for(std::size_t count, const std::function<void(std::size_t index, std::size_t worker)>& job);

// The same for quick work on each index: calls `job` for ranges of `size` that together cover those below `count`.
using RangeJob = std::function<void(std::size_t begin, std::size_t end)>;
void parallel_ranges(std::size_t count, std::size_t size, const RangeJob& job);
inline void parallel_ranges(std::size_t count, const RangeJob& job) { parallel_ranges(count, 1 << 16, job); }

// Calls `main` while another thread calls `aside`. If both throw, it is the exception of `aside` that is rethrown.
void side_by_side(const std::function<void()>& main, const std::function<void()>& aside);

}  // namespace dumpsleuth
