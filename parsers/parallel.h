#pragma once

#include <cstddef>
#include <functional>

namespace dumpsleuth {

// How many threads `parallel_for` uses at most.
std::size_t worker_count();

// Calls `job` for each index below `count`. Calls with the same `worker`, which is below worker_count(), never overlap.
// A job's exception stops the rest and is rethrown.
void parallel_for(std::size_t count, const std::function<void(std::size_t index, std::size_t worker)>& job);

// The same for quick work on each index: calls `job` for ranges that together cover those below `count`.
void parallel_ranges(std::size_t count, const std::function<void(std::size_t begin, std::size_t end)>& job);

}  // namespace dumpsleuth
