#pragma once

#include "analyzers/model/scene.h"

namespace dumpsleuth {

// Whom a thread in Activity::Network waits for, and what limits the wait.
SocketWait read_socket_wait(const Scene& scene, const Thread& thread);

}  // namespace dumpsleuth
