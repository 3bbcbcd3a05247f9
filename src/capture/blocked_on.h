#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>

#include "parsers/process/process_sample.h"
#include "src/capture/process.h"

namespace dumpsleuth::capture {

// Finds what sleeping threads read from or write to. That takes the right to trace the process, though it is not
// traced.
class BlockedOnReader {
 public:
  explicit BlockedOnReader(const Process& process) : process_(process) {}

  std::optional<BlockedOn> read(const std::string& task);

 private:
  struct Socket {
    std::string peer;
    bool is_established = false;
    std::uint64_t send_queue = 0;
    std::uint64_t receive_queue = 0;
  };

  void read_sockets(const char* table);
  void describe_socket(const std::string& path, std::uint64_t inode, BlockedOn& blocked);
  void describe_pipe(const std::string& path, BlockedOn& blocked) const;

  const Process& process_;
  std::unordered_map<std::uint64_t, Socket> sockets_;  // By inode; read at the first need.
  std::size_t tables_read_ = 0;
};

}  // namespace dumpsleuth::capture
