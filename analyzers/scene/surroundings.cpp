#include "analyzers/scene/surroundings.h"

#include "analyzers/java/frames.h"
#include "analyzers/scene/application.h"
#include "analyzers/scene/vocabulary.h"

namespace dumpsleuth {
namespace {

bool runs_timer(const Thread& thread) {
  return thread.is_idle() && thread.reading.timed && std::ranges::any_of(thread.stack, [](const Frame& frame) {
           return has_word(frame.class_name.substr(frame.class_name.rfind('.') + 1),
                           {"delayed", "delay", "timer", "wheel", "revolver"});
         });
}

// Only a heap tells a server's event loop from a client's.
std::optional<bool> has_open_server_channel(const Scene& scene) {
  if (!scene.heap_is_whole()) return std::nullopt;
  const auto is_open_server = [](const JavaObject& channel) {
    return channel.is_a("ServerSocketChannelImpl") && channel["localAddress"] &&
           channel.first_of({"closed", "open"}).integer() == (channel["open"].is_absent() ? 0 : 1);
  };
  const std::vector<ObjectId> channels = objects_with(*scene.sieve, {"localAddress", "isReuseAddress", "fdVal"}).items;
  const auto open = std::ranges::find_if(channels, [&](ObjectId id) { return is_open_server({*scene.sieve, id}); });
  if (open != channels.end()) return is_open_server(scene.object(*open));
  // A native transport has its own channels.
  const auto is_native_loop = [](const Thread& t) {
    return t.reading.loop == Loop::Events && t.activity() == Activity::Native;
  };
  return std::ranges::any_of(scene.threads, is_native_loop) ? std::nullopt : std::optional(false);
}

bool gets_a_value(const Frame& frame) { return has_word(frame.method, {"get", "result", "value"}); }

bool waits_for_a_close(const Thread& thread) {
  const LockWait* wait = thread.dumped_wait();
  return wait != nullptr && has_word(wait->lock.class_name, {"close", "shutdown", "termination"});
}

}  // namespace

void survey_surroundings(Scene& scene) {
  Surroundings& around = scene.surroundings;
  bool selects = false;
  for (const Thread& thread : scene.threads) {
    if (!thread.is_idle()) continue;
    const bool is_loop = thread.activity() == Activity::Selecting || thread.reading.loop == Loop::Events;
    // The JVM's own management agents are no part of the application.
    const bool is_agent = thread.name.starts_with("RMI ") || thread.name.starts_with("Monitor Ctrl");
    selects = selects || is_loop;
    around.has_reader =
        around.has_reader || (thread.reading.reason == Reason::ReadsMessages && !is_agent && !thread.reading.is_main);
    around.has_timer = around.has_timer || runs_timer(thread);
    around.listens = around.listens || (thread.activity() == Activity::Accepting && !is_agent) ||
                     (is_loop && has_word(thread.name, {"boss", "accept", "acceptor", "server", "poller", "qtp"}));
  }
  around.has_io_loop = selects;
  const auto awaits_future_for_life = [](const Thread& thread) {
    return thread.reading.is_main && thread.reading.reason == Reason::KeepsAlive &&
           (thread.activity() == Activity::AwaitingFuture || std::ranges::any_of(client_frames(thread), gets_a_value));
  };
  const auto main = std::ranges::find_if(scene.threads, awaits_future_for_life);
  const bool has_ended = std::ranges::none_of(scene.threads, [](const Thread& t) { return t.reading.is_main; });
  if (selects && !around.listens && (main != scene.threads.end() || has_ended)) {
    const std::optional<bool> has_server = has_open_server_channel(scene);
    around.listens = has_server == true;
    around.may_listen = !has_server;
  }
  // A server's `main` waits for a future until the end. In anything else it waits for a result.
  if (main != scene.threads.end() && !around.listens && !waits_for_a_close(*main))
    main->reading.reason = Reason::UnclearShape;
}

}  // namespace dumpsleuth
