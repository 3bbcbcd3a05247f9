#include "analyzers/catalogue/http_routes.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analyzers/catalogue/reading.h"
#include "analyzers/java/collections.h"
#include "analyzers/java/values.h"

namespace dumpsleuth {
namespace {

std::optional<std::string> url_of(const JavaObject& host) {
  const std::optional<std::string> name = host.first_of({"hostname", "host.name"}).text(TextKind::Host);
  if (!name) return std::nullopt;
  const std::int64_t port = host.first_of({"port", "host.port"}).integer().value_or(-1);
  return fmt::format("{}://{}{}", host["schemeName"].text(TextKind::Scheme).value_or("http"), *name,
                     port < 0 ? "" : fmt::format(":{}", port));
}

// A pool that is used without the client has plain hosts as its routes.
std::optional<std::string> route_url(const JavaObject& route) {
  return url_of(route["targetHost"] ? route["targetHost"] : route);
}

// An entry is a handle: whatever a borrower is given lets go of it on release.
void read_leased_entries(const JavaObject& leased, Pool& pool) {
  const Listing<JavaObject> entries = elements_of(leased);
  for (const JavaObject& entry : entries.items) pool.loans.push_back({.handles = {entry.id()}});
  if (entries.complete) pool.in_use = pool.loans.size();
}

std::optional<std::int64_t> idle_entries(const JavaObject& available) {
  const Listing<JavaObject> entries = elements_of(available);
  return entries.complete ? std::optional<std::int64_t>(entries.items.size()) : std::nullopt;
}

JavaObject request_timeout_in(std::span<const JavaObject> locals) {
  for (const JavaObject& local : locals) {
    // Asked of the class first, since the outer frames' objects are the application's.
    if (has_field(local.type(), "connectionRequestTimeout")) return local["connectionRequestTimeout"];
    const JavaObject config = has_field(local.type(), "requestConfig") ? local["requestConfig"] : JavaObject();
    if (config) return config["connectionRequestTimeout"];
  }
  return {};
}

// Where clients that share a pool disagree, none is taken.
std::map<ObjectId, std::optional<std::int64_t>> default_timeouts(const Scene& scene, const RequestTimeouts& timeouts) {
  std::map<ObjectId, std::optional<std::int64_t>> by_pool;
  for (const JavaObject& client : all_with(scene, {"connManager", "defaultConfig"})) {
    const std::optional<std::int64_t> timeout = timeouts.read(client["defaultConfig.connectionRequestTimeout"]);
    const auto [known, is_new] = by_pool.emplace(client["connManager.pool"].id(), timeout);
    if (known->second != timeout) known->second.reset();
  }
  return by_pool;
}

// The route that each part belongs to; null for the parts that routes share.
std::unordered_map<ObjectId, Pool*> routes_by_part(std::span<Pool> routes) {
  std::unordered_map<ObjectId, Pool*> by_part;
  for (Pool& route : routes) {
    for (const ObjectId part : route.internals) {
      const auto [known, is_new] = by_part.emplace(part, &route);
      if (known->second != &route) known->second = nullptr;
    }
  }
  return by_part;
}

}  // namespace

std::string route_key(const JavaObject& route) {
  std::string key =
      fmt::format("{} {} {} {} {} {}", route_url(route).value_or(std::to_string(route.id())),
                  route["targetName.host.name"].text(TextKind::Host).value_or(""), is_set(route["secure"]),
                  route["tunnelled"].id(), route["layered"].id(), host_name(route["localAddress"]).value_or(""));
  for (const JavaObject& proxy : elements_of(route["proxyChain"]).items) key += " " + url_of(proxy).value_or("?");
  return key;
}

std::vector<HttpRoutePool> read_routes(const JavaObject& object, const PoolFlavour& flavour) {
  std::map<std::string, JavaObject> limits;
  for (const MapEntry& entry : entries_of(object["maxPerRoute"]).items) limits[route_key(entry.key)] = entry.value;

  std::vector<HttpRoutePool> routes;
  for (const MapEntry& entry : entries_of(object.first_of({"routeToPool", "segments"})).items) {
    const JavaObject& part = entry.value;
    const std::string key = route_key(entry.key);
    // Only the lax pool of version 5 keeps the limit in the route's own part. It has none in total.
    const JavaObject limit = part["max"].integer()  ? part["max"]
                             : limits.contains(key) ? limits[key]
                                                    : object["defaultMaxPerRoute"];
    Pool pool{.flavour = flavour,
              .object = object,
              .endpoint = route_url(entry.key),
              .capacity = limit.integer(),
              .idle = idle_entries(part["available"]),
              .group = object.id(),
              .group_capacity = object["maxTotal"].is_absent() ? -1 : object["maxTotal"].integer(),
              .chain = {{object, "", "connection pool"}},
              .internals = ids_of({part, part["leased"], object, object["leased"]})};
    if (limits.contains(key) || (part["max"].integer() && pool.capacity != object["defaultMaxPerRoute"].integer())) {
      pool.flavour.settings.size = "this route's own limit (the connection manager's setMaxPerRoute) and setMaxTotal";
    }
    read_leased_entries(part["leased"], pool);
    routes.push_back({std::move(pool), key, part});
  }
  return routes;
}

void read_request_timeouts(const Scene& scene, const RequestTimeouts& timeouts, std::span<Pool> routes) {
  if (routes.empty()) return;
  constexpr std::size_t kClientFrames = 16;
  const std::unordered_map<ObjectId, Pool*> by_part = routes_by_part(routes);
  const auto route_of = [&](const JavaObject& local) {
    const auto found = by_part.find(local.id());
    return found == by_part.end() ? nullptr : found->second;
  };
  for (const Thread& thread : scene.threads) {
    if (!timeouts.is_waiting(thread.callers())) continue;
    const std::vector<JavaObject> locals = scene.locals(thread, 0, thread.reading.caller + kClientFrames);
    const auto part = std::find_if(locals.begin(), locals.end(), route_of);
    if (part == locals.end()) continue;
    const std::optional<std::int64_t> own =
        thread.reading.timed ? timeouts.read(request_timeout_in(locals)) : kNoTimeout;
    // Of different timeouts the longest, and any rather than none, so that no wait is taken for endless wrongly.
    route_of(*part)->max_wait_ms = std::max(route_of(*part)->max_wait_ms, own);
  }

  auto defaults = default_timeouts(scene, timeouts);
  for (Pool& route : routes) {
    if (!route.max_wait_ms) route.max_wait_ms = defaults[route.object.id()];
  }
}

}  // namespace dumpsleuth
