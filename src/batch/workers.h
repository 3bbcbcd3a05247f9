#pragma once

#include <atomic>
#include <cstddef>
#include <functional>

namespace dumpsleuth {

// Runs loops in parallel. Loops may nest, and together keep no more than the given number of threads busy.
class Workers {
 public:
  explicit Workers(int count) : spare_(count - 1) {}

  // Calls `work` with each number below `count`. If it throws, the loop stops and one exception is passed on.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& work);

 private:
  bool take_spare();

  std::atomic<int> spare_;
};

}  // namespace dumpsleuth
