#include "src/batch/workers.h"

#include <exception>
#include <future>
#include <vector>

namespace dumpsleuth {

bool Workers::take_spare() {
  int spare = spare_;
  return spare > 0 && spare_.compare_exchange_strong(spare, spare - 1);
}

void Workers::for_each(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::atomic_flag has_failed;
  std::exception_ptr failure;
  const auto do_next = [&] {
    const std::size_t index = next++;
    if (index >= count || has_failed.test()) return false;
    try {
      work(index);
    } catch (...) {
      if (!has_failed.test_and_set()) failure = std::current_exception();
    }
    return true;
  };

  std::vector<std::future<void>> helpers;
  do {
    while (next + helpers.size() + 1 < count && take_spare()) {
      helpers.push_back(std::async(std::launch::async, [&] {
        while (do_next()) {
        }
        ++spare_;
      }));
    }
  } while (do_next());

  if (!helpers.empty()) {
    ++spare_;  // While this thread waits, a loop inside a helper's work can use its core.
    helpers.clear();
    --spare_;
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace dumpsleuth
