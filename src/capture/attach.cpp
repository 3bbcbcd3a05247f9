#include "src/capture/attach.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <csignal>
#include <thread>

#include "parsers/threads/scan.h"
#include "src/capture/errors.h"
#include "src/capture/janitor.h"

namespace dumpsleuth::capture {
namespace {

// A JVM listens on /tmp/.java_pidN. It starts to when it gets SIGQUIT and finds a file /tmp/.attach_pidN of its user's.
class Listener {
 public:
  Listener(const Jvm& jvm, Seconds patience)
      : jvm_(jvm), patience_(patience), own_pid_(jvm.process().own_id()), tmp_(jvm.process().open_own_folder("/tmp")) {}

  FileDescriptor connect() const {
    check_running();
    if (std::optional<FileDescriptor> socket = try_to_connect()) return std::move(*socket);
    jvm_.check_attachable();
    const Moment deadline = now() + patience_;
    while (!jvm_.handles_sigquit()) {
      if (now() > deadline || !jvm_.may_be_starting()) refuse_to_signal();
      pause(Seconds(0.02));
      // With -Xrs, it listens from the start.
      if (std::optional<FileDescriptor> socket = try_to_connect()) return std::move(*socket);
    }
    return start_and_connect(deadline);
  }

  void check_running() const {
    const std::optional<TaskStat> stat = jvm_.process().stat();
    if (!stat || stat->has_ended()) throw CaptureError(fmt::format("JVM {} has ended", jvm_.pid()));
    if (stat->is_stopped()) throw NoAnswer(fmt::format("JVM {} is stopped, and cannot answer", jvm_.pid()));
  }

  [[noreturn]] void give_up() const {
    throw NoAnswer(fmt::format("JVM {} did not answer within {:g} s", jvm_.pid(), patience_.count()));
  }

 private:
  void pause(Seconds length) const {
    std::this_thread::sleep_for(length);
    check_running();
  }

  [[noreturn]] void refuse_to_signal() const {
    throw CaptureError(
        fmt::format("JVM {0} has no attach socket, and the signal that opens one could kill it, since it is still "
                    "starting or runs with -Xrs; try again, or `jhsdb jstack --pid {0}`",
                    jvm_.pid()));
  }

  std::optional<FileDescriptor> try_to_connect() const {
    const std::string name = fmt::format(".java_pid{}", own_pid_);
    struct stat status {};
    if (::fstatat(tmp_.number(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISSOCK(status.st_mode)) {
      return std::nullopt;
    }
    sockaddr_un address{.sun_family = AF_UNIX};
    fmt::format("/proc/self/fd/{}/{}", tmp_.number(), name).copy(address.sun_path, sizeof address.sun_path - 1);
    FileDescriptor socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    const ActingAs its_user(jvm_.account());
    if (::connect(socket.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
      if (errno == ECONNREFUSED || errno == ENOENT) return std::nullopt;  // Left by an earlier JVM with this pid.
      if (errno == EAGAIN) throw NoAnswer(fmt::format("JVM {} has not answered earlier requests", jvm_.pid()));
      throw CaptureError(fmt::format("cannot connect to JVM {}: {}", jvm_.pid(), last_system_error()));
    }
    // Containers that share a /tmp may each have a JVM with this pid. gVisor gives our own pid for every peer.
    ucred peer{};
    socklen_t size = sizeof peer;
    ::getsockopt(socket.number(), SOL_SOCKET, SO_PEERCRED, &peer, &size);
    if (peer.pid != jvm_.pid() && peer.pid != ::getpid()) {
      throw CaptureError(fmt::format("the attach socket /tmp/{} of JVM {} is another process's", name, jvm_.pid()));
    }
    return socket;
  }

  FileDescriptor start_and_connect(Moment deadline) const {
    const std::string name = fmt::format(".attach_pid{}", own_pid_);
    std::optional<Janitor> janitor;
    if (::faccessat(tmp_.number(), name.c_str(), F_OK, 0) != 0) janitor.emplace(tmp_.number(), name);
    make_trigger(name);
    if (!jvm_.process().send(SIGQUIT)) {
      check_running();
      throw CaptureError(fmt::format("cannot signal JVM {}: {}", jvm_.pid(), last_system_error()));
    }
    for (Seconds wait(0.0002); now() < deadline; wait = std::min(wait * 1.3, Seconds(0.05))) {
      pause(wait);
      if (std::optional<FileDescriptor> socket = try_to_connect()) return std::move(*socket);
    }
    give_up();
  }

  void make_trigger(const std::string& name) const {
    const ActingAs its_user(jvm_.account());
    const FileDescriptor file(
        ::openat(tmp_.number(), name.c_str(), O_RDONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600));
    if (file.number() >= 0) return;
    throw CaptureError(
        fmt::format("JVM {0} needs a /tmp that it can write to before it answers ({1}); `kill -3 {0}` "
                    "prints a thread dump to its output, for analyze",
                    jvm_.pid(), tmp_.number() < 0 ? "it has none" : last_system_error()));
  }

  const Jvm& jvm_;
  Seconds patience_;
  pid_t own_pid_;
  FileDescriptor tmp_;
};

}  // namespace

std::string ask(const Jvm& jvm, const Request& request, Seconds patience, const std::function<bool()>& is_progressing) {
  const Listener listener(jvm, patience);
  const FileDescriptor socket = listener.connect();
  std::string message("1\0", 2);  // The protocol's version.
  for (const std::string_view part : request) message.append(part).push_back('\0');
  ::send(socket.number(), message.data(), message.size(), MSG_NOSIGNAL);

  constexpr std::size_t kLongAnswer = 1 << 22;
  std::string answer;
  answer.reserve(kLongAnswer);  // What is not filled takes no memory.
  std::array<char, 1 << 16> block;
  for (Moment deadline = now() + patience;;) {
    pollfd readable{.fd = socket.number(), .events = POLLIN};
    constexpr int kPollMilliseconds = 200;
    ::poll(&readable, 1, kPollMilliseconds);
    const ssize_t size = ::read(socket.number(), block.data(), block.size());
    if (size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR)) break;
    if (size > 0) answer.append(block.data(), size);
    if (size > 0 || (is_progressing && is_progressing())) deadline = now() + patience;
    if (now() > deadline) listener.give_up();
  }

  if (answer.starts_with("0\n")) return answer.erase(0, 2);
  listener.check_running();
  const std::string_view cause = threads::before(threads::after(answer, "\n"), "\n");
  throw CaptureError(
      fmt::format("JVM {} refused `{}`: {}", jvm.pid(), request[0], cause.empty() ? "it hung up" : cause));
}

}  // namespace dumpsleuth::capture
