#include "src/capture/blocked_on.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>

#include "parsers/threads/scan.h"

namespace dumpsleuth::capture {
namespace {

using Direction = BlockedOn::Direction;

struct IoCall {
  int descriptor = -1;
  Direction direction = Direction::Other;
};

// A read or write with a timeout polls its one descriptor. Selectors poll more, or use epoll.
std::optional<IoCall> polled_call(const Process& process, std::uint64_t address, std::uint64_t count) {
  pollfd entry{};
  if (count != 1) return std::nullopt;
  if (::pread(process.open("mem", O_RDONLY).number(), &entry, sizeof entry, address) != sizeof entry) return {};
  return IoCall{entry.fd, (entry.events & POLLOUT) != 0 ? Direction::Write : Direction::Read};
}

std::optional<IoCall> io_call_of(const Process& process, const std::string& task) {
  const std::vector<std::string> words = split(process.read(task + "/syscall"), " ");
  if (words.size() < 4) return std::nullopt;
  const std::uint64_t first = threads::hex_at(words[1]).value_or(0);
  const int descriptor = static_cast<int>(first);
  switch (threads::integer_at(words[0]).value_or(-1)) {
    case SYS_read:
    case SYS_readv:
    case SYS_pread64:
    case SYS_recvfrom:
    case SYS_recvmsg:
      return IoCall{descriptor, Direction::Read};
    case SYS_write:
    case SYS_writev:
    case SYS_pwrite64:
    case SYS_sendto:
    case SYS_sendmsg:
    case SYS_sendfile:
    case SYS_fsync:
    case SYS_fdatasync:
      return IoCall{descriptor, Direction::Write};
    case SYS_accept:
    case SYS_accept4:
    case SYS_connect:
    case SYS_flock:
    case SYS_fcntl:
      return IoCall{descriptor, Direction::Other};
#ifdef SYS_poll
    case SYS_poll:
#endif
    case SYS_ppoll:
      return polled_call(process, first, threads::hex_at(words[2]).value_or(0));
    default:
      return std::nullopt;
  }
}

// "0100007F:1538", with each four bytes of the address as a number in this machine's order. Empty for no peer.
std::string endpoint_text(std::string_view hex) {
  const std::string_view host = threads::before(hex, ":");
  const std::uint64_t port = threads::hex_at(threads::after(hex, ":")).value_or(0);
  std::array<std::uint32_t, 4> words{};
  const std::size_t count = std::min(host.size() / 8, words.size());
  if (port == 0 || count == 0) return {};
  for (std::size_t word = 0; word < count; ++word) words[word] = threads::hex_at(host.substr(word * 8, 8)).value_or(0);
  const bool is_v4 = count == 1 || (words[0] == 0 && words[1] == 0 && words[2] == htonl(0xffff));
  std::array<char, INET6_ADDRSTRLEN> text{};
  ::inet_ntop(is_v4 ? AF_INET : AF_INET6, is_v4 ? &words[count - 1] : words.data(), text.data(), text.size());
  return is_v4 ? fmt::format("{}:{}", text.data(), port) : fmt::format("[{}]:{}", text.data(), port);
}

}  // namespace

std::optional<BlockedOn> BlockedOnReader::read(const std::string& task) {
  const std::optional<IoCall> call = io_call_of(process_, task);
  if (!call) return std::nullopt;
  const std::string path = fmt::format("fd/{}", call->descriptor);
  // Unlike stat, reading the link cannot hang on a file system that has.
  const std::string target = process_.read_link(path);
  BlockedOn blocked{.direction = call->direction};
  if (call->descriptor == STDOUT_FILENO) blocked.stream = BlockedOn::Stream::Stdout;
  if (call->descriptor == STDERR_FILENO) blocked.stream = BlockedOn::Stream::Stderr;
  if (target.starts_with("socket:[")) {
    describe_socket(path, threads::integer_at(threads::after(target, "[")).value_or(0), blocked);
  } else if (target.starts_with("pipe:[") || threads::contains(process_.read(task + "/wchan"), "pipe_")) {
    describe_pipe(path, blocked);
  } else if (!target.starts_with('/')) {
    return std::nullopt;
  }
  return blocked;
}

void BlockedOnReader::read_sockets(const char* table) {
  for (const std::string& row : split(process_.read(table), "\n")) {
    // sl local remote state tx_queue:rx_queue timer retransmits uid timeout inode
    const std::vector<std::string> cells = split(row, " ");
    const auto inode = cells.size() > 9 ? threads::integer_at(cells[9]) : std::nullopt;
    if (!inode) continue;
    constexpr std::string_view kConnecting = "02";
    Socket& socket = sockets_[*inode];
    socket.peer = endpoint_text(cells[2]);
    socket.is_established = !socket.peer.empty() && cells[3] != kConnecting;
    socket.send_queue = threads::hex_at(cells[4]).value_or(0);
    socket.receive_queue = threads::hex_at(threads::after(cells[4], ":")).value_or(0);
  }
}

void BlockedOnReader::describe_socket(const std::string& path, std::uint64_t inode, BlockedOn& blocked) {
  blocked.kind = BlockedOn::Kind::Socket;
  // The JVM's attach listener always waits on one of these, which is in no table.
  if (!sockets_.contains(inode) && process_.read_attribute(path, "system.sockprotoname").starts_with("UNIX")) return;
  // The kernel takes milliseconds for each, however short. A JVM's sockets are mostly in the first.
  constexpr std::array kTables{"net/tcp6", "net/tcp", "net/udp6", "net/udp"};
  while (!sockets_.contains(inode) && tables_read_ < kTables.size()) read_sockets(kTables.at(tables_read_++));
  const auto found = sockets_.find(inode);
  if (found == sockets_.end()) return;
  const Socket& socket = found->second;
  blocked.peer = socket.peer;
  if (!socket.is_established) {
    blocked.direction = Direction::Other;  // A poll before accept, or after connect.
    return;
  }
  blocked.send_queue_bytes = socket.send_queue;
  blocked.receive_queue_bytes = socket.receive_queue;
}

void BlockedOnReader::describe_pipe(const std::string& path, BlockedOn& blocked) const {
  blocked.kind = BlockedOn::Kind::Pipe;
  // Opened in the same direction as the JVM has it, so that the other end sees no change.
  const bool writes = blocked.direction == Direction::Write;
  const FileDescriptor pipe = process_.open(path, (writes ? O_WRONLY : O_RDONLY) | O_NONBLOCK | O_NOCTTY);
  int held = 0;
  if (::ioctl(pipe.number(), FIONREAD, &held) == 0) blocked.receive_queue_bytes = held;
  blocked.is_full = writes && blocked.receive_queue_bytes != 0U;
}

}  // namespace dumpsleuth::capture
