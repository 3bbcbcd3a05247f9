#include "src/wording/activities.h"

#include "analyzers/catalogue/catalogue.h"
#include "analyzers/java/names.h"
#include "analyzers/scene/application.h"

namespace dumpsleuth {
namespace {

std::string_view limit_of(const SocketWait& socket) {
  switch (socket.limit) {
    case SocketWait::Limit::None:
      return " with no timeout";
    case SocketWait::Limit::Timeout:
      return " with a timeout";
    case SocketWait::Limit::QueryTimeout:
      return " with only a query timeout, which needs the server to answer";
    case SocketWait::Limit::OwnCommand:
      return " in a blocking Redis command";
    case SocketWait::Limit::Unknown:
      break;
  }
  return "";
}

std::string on_socket(const Thread& thread) {
  std::string text = thread.reading.writes ? "writing to a socket" : "waiting on a socket";
  if (thread.socket.peer) text += " to " + *thread.socket.peer;
  if (has_call(thread.stack, {{"", "startHandshake"}})) text += " in a TLS handshake";
  if (has_call(thread.jdk_frames(), {{"", "waitForClose"}, {"SSLSocketImpl", "close"}})) text += " while closing it";
  return text.append(limit_of(thread.socket));
}

std::string_view on_pipe(const Thread& thread) {
  if (writes_to_console(thread)) return "writing to standard output";
  return thread.reading.writes ? "writing to a pipe or file" : "reading from a pipe or file";
}

std::string name_of_party(const Scene& scene, std::string_view class_name) {
  const Library* library = scene.catalogue->library_of(class_name);
  if (class_name.starts_with("jdk.internal.net.http.")) return "the JDK's HttpClient";
  return std::string(library != nullptr && !library->name.empty() ? library->name : party_of(class_name));
}

}  // namespace

std::string activity_of(const Thread& thread) {
  if (thread.is_idle() && !thread.reading.is_outside()) return "idle";
  if (thread.reading.borrows_from != nullptr) return "waiting for a pool";
  switch (thread.activity()) {
    case Activity::None:
      return "idle";
    case Activity::Running:
      return thread.disposition == Disposition::Outside ? "runnable, but using no CPU" : "running";
    case Activity::Native:
      return "in native code";
    case Activity::Sleeping:
      return "sleeping";
    case Activity::Carrying:
      return "carrying a virtual thread that the dump does not show";
    case Activity::Accepting:
      return "waiting for a connection";
    case Activity::Selecting:
      return "waiting on a socket, in a selector";
    case Activity::Network:
      return on_socket(thread);
    case Activity::Pipe:
      return std::string(on_pipe(thread));
    case Activity::Process:
      return "waiting for a child process to end";
    case Activity::EnteringMonitor:
      return "waiting for a monitor";
    case Activity::Locking:
      return "waiting for a lock";
    case Activity::AwaitingClass:
      return "waiting for a class to be initialised";
    case Activity::AcquiringPermit:
      return "waiting for a semaphore";
    case Activity::AwaitingFuture:
      return "waiting for a result";
    case Activity::AwaitingLatch:
      return "waiting on a latch";
    case Activity::Joining:
      return "waiting for a thread to end";
    case Activity::AwaitingExecutor:
      return "waiting for an executor to end";
    case Activity::Taking:
      return "waiting on an empty queue";
    case Activity::Putting:
      return "waiting for room in a full queue";
    case Activity::AwaitingSignal:
      if (thread.reading.retries) return "retrying a call";
      return thread.reading.polls ? "polling" : "waiting for a signal";
  }
  return {};
}

std::string client_of(const Scene& scene, const Thread& thread) {
  const Stack client = client_frames(thread);
  const auto library = std::ranges::find_if(client, [](const Frame& frame) {
    return !is_jdk_class(frame.class_name) || frame.class_name.starts_with("jdk.internal.net.");
  });
  return library != client.end() && thread.in_application ? name_of_party(scene, library->class_name) : "";
}

std::string owner_of_thread(const Scene& scene, const Thread& thread) {
  const auto foot = std::find_if_not(thread.stack.rbegin(), thread.stack.rend(), may_be_hidden);
  std::string client = client_of(scene, thread);
  if (thread.reading.loop == Loop::Events && !client.empty()) return client;
  const std::string owner = foot != thread.stack.rend() ? name_of_party(scene, foot->class_name) : "";
  return owner.empty() ? "a library" : owner;
}

bool writes_to_console(const Thread& thread) {
  if (thread.blocked_on != nullptr) return thread.blocked_on->stream != BlockedOn::Stream::None;
  return thread.activity() == Activity::Pipe && thread.reading.writes &&
         (has_call(thread.jdk_frames(), {{"PrintStream", ""}}) || has_class_with(thread.stack, "Console"));
}

}  // namespace dumpsleuth
