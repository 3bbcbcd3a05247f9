#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace dumpsleuth {

enum class HeapFormat : std::uint8_t { Text, Json };
enum class Grouping : std::uint8_t { ByObject, ByOwner, ByLoader, ByThread };

// The options of all the `heap` commands, each of which declares those that it uses.
struct HeapOptions {
  std::string file;
  std::string later_file;  // For `histogram` to compare with.
  std::string other_file;  // For `retained` to compare with.
  std::string filter;
  std::string target;
  std::optional<std::size_t> limit;  // 0 is none. The default depends on the command.
  Grouping grouping = Grouping::ByObject;
  std::size_t depth = 2;
  bool show_secrets = false;
  HeapFormat format = HeapFormat::Text;
  std::string output;
};

int run_heap_histogram(const HeapOptions& options);
int run_heap_inspect(const HeapOptions& options);
int run_heap_referrers(const HeapOptions& options);
int run_heap_path(const HeapOptions& options);
int run_heap_retained(const HeapOptions& options);
int run_heap_waste(const HeapOptions& options);

}  // namespace dumpsleuth
