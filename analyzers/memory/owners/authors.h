#pragma once

#include <cstdint>
#include <set>
#include <string_view>

#include "parsers/heap/heap.h"

namespace dumpsleuth {

enum class Author : std::uint8_t { Jdk, Library, Application };

// Tells the application's classes from those of libraries, unknown ones included. The application's packages are those
// of its main class and of classes that were loaded from a folder, such as WEB-INF/classes.
class Authors {
 public:
  explicit Authors(const Heap& heap);

  Author of(std::string_view class_name) const;

 private:
  void add(std::string_view class_name);

  std::set<std::string_view> domains_;  // "com.acme"
};

}  // namespace dumpsleuth
