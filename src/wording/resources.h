#pragma once

#include <string>

#include "analyzers/model/scene.h"
#include "analyzers/model/wait_graph.h"

// What each kind of resource is called.
namespace dumpsleuth {

// "JedisPool 127.0.0.1:7002", "Account monitor <0xffd419a8>", "a worker of pool-1-thread-*".
std::string label_of(const Scene& scene, const Resource& resource);

// The same without hosts, addresses and thread names.
std::string type_of(const Resource& resource);

// "5 pools", "2 monitors".
std::string counted_resources(ResourceKind kind, std::size_t count);

// The words between a resource and its holder in a cycle: "which is held by". `held` is `awaited` or one that it is
// behind.
std::string how_it_is_held(const Scene& scene, const Resource& awaited, const Resource& held);

}  // namespace dumpsleuth
