#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "analyzers/findings/findings.h"
#include "analyzers/words.h"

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

struct Workers {
  std::string_view server;
  std::vector<ThreadIndex> caught;
  bool has_others = false;
};

// Jetty's acceptors and selectors come from its pool of workers, but never take a request.
bool serves_network(const Thread& thread) {
  return thread.activity() == Activity::Idle && thread.state == ThreadState::Runnable;
}

}  // namespace

std::vector<std::string> find_symptoms(const Scene& scene, const std::vector<Finding>& findings) {
  if (findings.empty() || !scene.shows_every_thread()) return {};
  std::vector<bool> is_caught(scene.threads.size());
  for (const Finding& finding : findings) {
    for (const ThreadIndex thread : finding.culprits) is_caught[thread] = true;
    for (const ThreadIndex thread : finding.victims) is_caught[thread] = true;
  }

  std::map<std::string_view, Workers> by_name;
  for (ThreadIndex index = 0; index < scene.threads.size(); ++index) {
    const std::string_view name = scene.threads[index].name;
    const auto* server = std::find_if(kServers.begin(), kServers.end(), [&](const Server& known) {
      return name.starts_with(known.prefix) && name.find(known.infix) != std::string_view::npos;
    });
    if (server == kServers.end() || serves_network(scene.threads[index])) continue;
    Workers& workers = by_name[name.substr(0, name.find_last_not_of("0123456789"))];
    workers.server = server->name;
    workers.has_others = workers.has_others || !is_caught[index];
    if (is_caught[index]) workers.caught.push_back(index);
  }

  std::vector<std::string> symptoms;
  for (const auto& [name, workers] : by_name) {
    if (workers.has_others || workers.caught.size() < 2) continue;
    symptoms.push_back(
        fmt::format("All {} {} workers ({}) are caught in this, so none is free for a request. That is the "
                    "symptom, not the cause: more workers would wait too.",
                    with_commas(workers.caught.size()), workers.server, scene.names_of(workers.caught)));
  }
  return symptoms;
}

}  // namespace dumpsleuth
