#pragma once

#include <string_view>
#include <vector>

#include "analyzers/model/scene.h"

namespace dumpsleuth {

// The threads that take a server's requests, known by their names.
struct ServerWorkers {
  std::string_view server;  // "Tomcat"
  std::vector<ThreadIndex> threads;
};

std::vector<ServerWorkers> find_servers(const Scene& scene);

}  // namespace dumpsleuth
