#pragma once

#include "analyzers/model/pool.h"

// What Apache HttpClient 4 and 5 have in common: one pool with a part for each route, and a timeout for each request.
namespace dumpsleuth {

// Equal for routes that the library takes as equal. Each request has a route object of its own.
std::string route_key(const JavaObject& route);

struct HttpRoutePool {
  Pool pool;
  std::string key;
  JavaObject part;  // The library's object for the route.
};

// The routes of `object`, each with its limits and loans.
std::vector<HttpRoutePool> read_routes(const JavaObject& object, const PoolFlavour& flavour);

struct RequestTimeouts {
  bool (*is_waiting)(Stack callers);
  std::optional<std::int64_t> (*read)(const JavaObject& connection_request_timeout);
};

// Gives each route the timeout of the requests that wait for it, or else that of its client's default configuration.
void read_request_timeouts(const Scene& scene, const RequestTimeouts& timeouts, std::span<Pool> routes);

}  // namespace dumpsleuth
