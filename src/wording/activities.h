#pragma once

#include <string>

#include "analyzers/model/scene.h"

namespace dumpsleuth {

// "sleeping", "waiting on a socket to db:5432 with no timeout", ...
std::string activity_of(const Thread& thread);

// Whose code the thread waits in: "Lettuce", "io.vertx". Empty when the application waits by itself.
std::string client_of(const Scene& scene, const Thread& thread);

// Whose loop the thread runs: "Netty", "org.apache.zookeeper".
std::string owner_of_thread(const Scene& scene, const Thread& thread);

// Whether it writes to standard output or standard error.
bool writes_to_console(const Thread& thread);

}  // namespace dumpsleuth
