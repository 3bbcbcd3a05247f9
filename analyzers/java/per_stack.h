#pragma once

#include <unordered_map>

#include "parsers/frame.h"

namespace dumpsleuth {

// Remembers a result for each whole stack. Hundreds of threads share a handful of stacks.
template <typename Result>
class PerStack {
 public:
  template <typename Compute>
  const Result& get(Stack stack, Compute compute) {
    const Frame* key = stack.empty() ? nullptr : stack.data();
    const auto found = results_.find(key);
    return found != results_.end() ? found->second : results_.emplace(key, compute(stack)).first->second;
  }

 private:
  std::unordered_map<const Frame*, Result> results_;
};

}  // namespace dumpsleuth
