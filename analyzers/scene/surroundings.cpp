#include "analyzers/scene/surroundings.h"

#include "analyzers/catalogue/catalogue.h"
#include "analyzers/java/frames.h"
#include "analyzers/java/names.h"
#include "analyzers/scene/application.h"
#include "analyzers/scene/main_thread.h"
#include "analyzers/scene/vocabulary.h"

namespace dumpsleuth {
namespace {

bool runs_timer(const Thread& thread) {
  const bool tidies_up =
      has_word(thread.name, {"idle", "evictor", "housekeeper", "reaper", "cleaner", "cleanup", "purge"});
  return thread.is_idle() && thread.reading.timed && !names_a_watcher(thread.name) && !tidies_up &&
         std::ranges::any_of(thread.stack, [](const Frame& frame) {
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
  return std::ranges::any_of(scene.catalogue->libraries(), [&](const Library* library) {
    const std::string_view field = library->server_channel_field;
    if (field.empty()) return false;
    const std::vector<ObjectId> servers = objects_with(*scene.sieve, {field}).items;
    return !servers.empty() && scene.object(servers.front())[field].id() != 0;
  });
}

// In a server it waits for its client's next message. Elsewhere nothing says that it is not waiting for an answer.
bool reads_without_saying_why(const Thread& thread) {
  const auto says_nothing = [](const Frame& frame) {
    return may_be_hidden(frame) || (is_plumbing(frame) && !is_reader(frame));
  };
  return thread.reading.reason == Reason::ReadsMessages && thread.activity() == Activity::Network &&
         thread.in_application && thread.reading.runs_task && std::ranges::all_of(thread.callers(), says_nothing);
}

}  // namespace

bool is_front_of_server(const Thread& loop) {
  const Frame* foot = foot_of(loop.stack);
  return foot != nullptr && has_word(simple_name(foot->class_name), {"server", "endpoint", "acceptor"});
}

void survey_surroundings(Scene& scene) {
  Surroundings& around = scene.surroundings;
  bool selects = false;
  bool may_accept = false;
  for (const Thread& thread : scene.threads) {
    if (!thread.is_idle()) continue;
    const bool is_loop = thread.activity() == Activity::Selecting || thread.reading.loop == Loop::Events;
    // The JVM's own management agents are no part of the application.
    const bool is_agent = thread.name.starts_with("RMI ") || thread.name.starts_with("Monitor Ctrl");
    selects = selects || is_loop;
    around.has_client_loop = around.has_client_loop || (is_loop && !is_front_of_server(thread));
    may_accept = may_accept || (is_loop && !has_word(thread.name, {"client"}));
    around.has_reader =
        around.has_reader || (thread.reading.reason == Reason::ReadsMessages && !is_agent && !thread.reading.is_main);
    around.has_timer = around.has_timer || runs_timer(thread);
    around.listens = around.listens || (thread.activity() == Activity::Accepting && !is_agent) ||
                     (is_loop && has_word(thread.name, {"boss", "accept", "acceptor", "server", "poller", "qtp"}));
  }
  around.has_io_loop = selects;
  for (Thread& thread : scene.threads) {
    const bool may_stand_in = !thread.reading.runs_task && !thread.reading.timed && thread.reading.loop == Loop::None &&
                              !thread.is_idle() && !thread.is_virtual && !has_word(thread.name, {"hook", "shutdown"});
    if (around.listens && may_stand_in && awaits_end_of_server(thread)) thread.reading.reason = Reason::KeepsAlive;
    if (!around.listens && reads_without_saying_why(thread)) thread.reading.reason = Reason::UnclearShape;
  }
  const auto main = std::ranges::find_if(scene.threads, [](const Thread& t) { return t.reading.is_main; });
  const bool has_ended = main == scene.threads.end();
  const bool is_in_doubt = !has_ended && may_be_server(scene, *main);
  if (selects && !around.listens && (is_in_doubt || has_ended)) {
    const std::optional<bool> has_server = has_open_server_channel(scene);
    around.listens = has_server == true;
    around.may_listen = !has_server && may_accept;
  }
  if (!is_in_doubt || waits_for_a_close(*main)) return;
  // A server's `main` waits for a future until the end. In anything else it waits for a result.
  if (around.listens) {
    main->reading.reason = Reason::KeepsAlive;
  } else if (around.may_listen || main->is_idle()) {
    main->reading.reason = Reason::UnclearShape;
  }
}

}  // namespace dumpsleuth
