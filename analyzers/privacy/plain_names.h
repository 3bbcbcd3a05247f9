#pragma once

#include <string>
#include <string_view>
#include <unordered_set>

#include "analyzers/privacy/byte_set.h"

namespace dumpsleuth {

// Remembers names such as "worker-17" that a filter left as they were, so that a pool's other names need not pass it.
// The filter must treat short counters of one length alike.
class PlainNames {
 public:
  template <typename Filter>
  std::string filtered(std::string_view name, const Filter& filter) {
    constexpr std::size_t kLongestName = 200;
    constexpr std::size_t kLongestCounter = 6;
    constexpr std::size_t kMostShapes = 1000;
    std::size_t counter = name.size();
    while (counter > 0 && kDecimalDigits.has(name[counter - 1])) --counter;
    // After other digits, the counter could end a card's number.
    const bool is_counted = counter >= 2 && counter < name.size() && !kDecimalDigits.has(name[counter - 2]);
    if (!is_counted || name.size() > kLongestName || name.size() - counter > kLongestCounter) return filter(name);

    std::string shape(name);
    shape.replace(counter, shape.npos, name.size() - counter, '0');
    if (shapes_.contains(shape)) return shape.assign(name);
    std::string result = filter(name);
    if (result == name && shapes_.size() < kMostShapes) shapes_.insert(std::move(shape));
    return result;
  }

 private:
  std::unordered_set<std::string> shapes_;
};

}  // namespace dumpsleuth
