#include "analyzers/scene/sockets.h"

#include <algorithm>

#include "analyzers/catalogue/catalogue.h"
#include "analyzers/java/frames.h"
#include "analyzers/java/values.h"

namespace dumpsleuth {
namespace {

// The SocketImpl or channel behind a stream, a socket or itself. Compiled frames may keep only an outer one.
JavaObject socket_behind(JavaObject object) {
  constexpr int kMostWrappers = 6;
  for (int depth = 0; object && depth < kMostWrappers; ++depth) {
    const JavaObject inner = object.first_of({"delegate", "impl", "in", "wrapped", "this$0", "sc", "socket", "self"});
    const bool is_socket = object.is_a("java.net.SocketImpl") || object.is_a("sun.nio.ch.SocketChannelImpl");
    if (is_socket && !object["delegate"]) return object;
    object = inner;
  }
  return {};
}

// Drivers that enforce a query timeout cancel the statement from another thread.
bool has_query_timeout(const std::vector<JavaObject>& locals) {
  return std::any_of(locals.begin(), locals.end(), [](const JavaObject& local) {
    return local.class_name().ends_with("Statement") &&
           local.first_of({"timeout", "timeoutInMillis", "queryTimeout"}).integer() > 0;
  });
}

// From JDK 13 a read with a timeout has a frame of its own. Writes never have a timeout.
bool stack_shows_no_timeout(Stack jdk_frames) {
  return has_call(jdk_frames, {{"NioSocketImpl", "implRead"}, {"NioSocketImpl", "implWrite"}, {"", "socketWrite0"}});
}

}  // namespace

SocketWait read_socket_wait(const Scene& scene, const Thread& thread) {
  using Limit = SocketWait::Limit;
  SocketWait wait;
  if (stack_shows_no_timeout(thread.jdk_frames())) wait.limit = Limit::None;

  constexpr std::size_t kDriverFrames = 24;
  const std::vector<JavaObject> locals = scene.locals(thread, 0, kDriverFrames);
  for (const JavaObject& local : locals) {
    const JavaObject socket = socket_behind(local);
    if (!socket) continue;
    wait.socket = socket.id();
    wait.peer = host_and_port(socket["remoteAddress"] ? socket["remoteAddress"] : socket);
    const std::optional<std::int64_t> timeout = socket.first_of({"timeout", "socket.timeout"}).integer();
    if (timeout && wait.limit == Limit::Unknown) wait.limit = *timeout > 0 ? Limit::Timeout : Limit::None;
    break;
  }
  if (wait.limit != Limit::Timeout && has_query_timeout(locals)) wait.limit = Limit::QueryTimeout;
  if (thread.reading.timed) wait.limit = Limit::Timeout;
  // These switch the socket's timeout off and pass one of their own to the server.
  if (thread.is_idle() && scene.catalogue->count(thread.callers(), Meaning::AwaitsMessages) > 0)
    wait.limit = Limit::OwnCommand;
  return wait;
}

}  // namespace dumpsleuth
