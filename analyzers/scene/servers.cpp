#include "analyzers/scene/servers.h"

#include <algorithm>
#include <array>
#include <map>

#include "analyzers/privacy/thread_names.h"

namespace dumpsleuth {
namespace {

struct Server {
  std::string_view name;
  std::string_view prefix;  // Of its workers' names.
  std::string_view infix;
};

constexpr auto kServers = std::to_array<Server>({
    {"Dubbo", "DubboServerHandler-", ""},
    {"Tomcat", "http", "-exec-"},
    {"Tomcat", "ajp", "-exec-"},
    {"Tomcat", "catalina-exec-", ""},
    {"Jetty", "qtp", "-"},
    {"gRPC", "grpc-default-executor-", ""},
    {"gRPC", "grpc-", "executor"},
    {"Undertow", "XNIO-", " task-"},
});

// Jetty's acceptors and selectors come from its pool of workers, but never take a request.
bool serves_network(const Thread& thread) {
  return thread.activity() == Activity::Idle && thread.state == ThreadState::Runnable;
}

}  // namespace

std::vector<ServerWorkers> find_servers(const Scene& scene) {
  std::vector<ServerWorkers> servers;
  std::map<std::string, std::size_t> by_name;
  for (ThreadIndex index = 0; index < scene.threads.size(); ++index) {
    const std::string name = thread_name_stem(scene.threads[index].name);
    const auto* server = std::find_if(kServers.begin(), kServers.end(), [&](const Server& known) {
      return name.starts_with(known.prefix) && name.find(known.infix) != std::string_view::npos;
    });
    if (server == kServers.end() || serves_network(scene.threads[index])) continue;
    const auto [place, is_new] = by_name.emplace(name.substr(0, name.find_last_not_of("0123456789")), servers.size());
    if (is_new) servers.push_back({server->name});
    servers[place->second].threads.push_back(index);
  }
  return servers;
}

}  // namespace dumpsleuth
