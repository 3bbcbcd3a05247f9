#include <algorithm>
#include <array>
#include <map>

#include "analyzers/catalogue/http_routes.h"
#include "analyzers/catalogue/libraries.h"
#include "analyzers/catalogue/reading.h"
#include "analyzers/java/collections.h"
#include "analyzers/java/values.h"

namespace dumpsleuth {
namespace {

PoolFlavour http5_flavour(Stack /*stack*/ = {}) {
  return {.type = "PoolingHttpClientConnectionManager",
          .settings = {.size = "PoolingHttpClientConnectionManagerBuilder's setMaxConnPerRoute and setMaxConnTotal",
                       .wait_limit = "RequestConfig.Builder.setConnectionRequestTimeout(Timeout.ofSeconds(2))",
                       .find_leak = "DEBUG logging of org.apache.hc.client5.http.impl.io, which shows each lease and "
                                    "release",
                       .io_timeout = "the connect timeout and RequestConfig's responseTimeout",
                       .tunnel_timeout = "SocketConfig's soTimeout on the connection manager, since responseTimeout "
                                         "does not cover the proxy's answer to CONNECT"},
          .client_packages = {".core5.http.impl.io.", ".client5.http.impl.io.DefaultHttpClientConnectionOperator"}};
}

// A borrower waits for a future, whose class each kind of pool extends.
bool waits_in_http5(Stack callers) {
  if (!starts_in(callers, {{"", "get"}}) || !has_class_with(callers.first(1), ".hc.")) return false;
  constexpr std::size_t kFutureFrames = 5;
  return has_class_with(callers.first(std::min(callers.size(), kFutureFrames)), ".PoolingHttpClientConnectionManager$");
}

// Here a timeout of 0 fails at once.
std::optional<std::int64_t> http5_timeout(const JavaObject& timeout) {
  struct Unit {
    std::string_view name;
    double ms;
  };
  constexpr auto kUnits = std::to_array<Unit>({{"NANOSECONDS", 1e-6},
                                               {"MICROSECONDS", 1e-3},
                                               {"MILLISECONDS", 1},
                                               {"SECONDS", 1e3},
                                               {"MINUTES", 60e3},
                                               {"HOURS", 3600e3},
                                               {"DAYS", 86400e3}});
  constexpr double kEndlessMs = 1e15;  // Long.MAX_VALUE of any unit from microseconds up.
  const std::optional<std::int64_t> duration = timeout["duration"].integer();
  const std::optional<std::string> name = enum_name(timeout["timeUnit"]);
  for (const Unit& unit : kUnits) {
    if (!duration || *duration < 0 || name != unit.name) continue;
    const double ms = static_cast<double>(*duration) * unit.ms;
    return ms < kEndlessMs ? static_cast<std::int64_t>(ms) : kNoTimeout;
  }
  return std::nullopt;
}

void add_http5_request(const JavaObject& request, Pool& pool) {
  const JavaObject future = request["future"];
  pool.internals.push_back(future.id());
  pool.wait_objects.push_back(future["condition"] ? future["condition"].id() : future.id());
}

// The OFFLOCK pool only counts its entries. A borrower's endpoint has one until it is released.
void read_segment(const JavaObject& segment, const std::string& key, std::span<const JavaObject> endpoints,
                  Pool& pool) {
  for (const JavaObject& waiter : elements_of(segment["waiters"]).items) {
    if (waiter["route"]) pool.internals.push_back(waiter.id());
  }
  for (const JavaObject& endpoint : endpoints) {
    const JavaObject entry = endpoint["poolEntryRef.value"];
    if (route_key(entry["route"]) == key) pool.loans.push_back({.handles = {entry.id()}});
  }
  const std::optional<std::int64_t> allocated = segment["allocated"].count();
  if (allocated && pool.idle) set_in_use(pool, *allocated - *pool.idle);
}

// Closing the strict pool forgets its routes and requests, and leaves their futures open.
Pool read_closed_http5_pool(const Scene& scene, const JavaObject& object) {
  ObjectGroups open = sift(scene, {"this$0", "completed", "cancelled"}, [&](const JavaObject& future) {
    return future["this$0"].id() == object.id() && !is_set(future["completed"]) ? object.id() : 0;
  });
  return {
      .flavour = http5_flavour(), .object = object, .stop = PoolStop::Closed, .internals = ids_of(open[object.id()])};
}

// The strict pool has one queue of requests, the others one for each route.
void read_http5_pool(const Scene& scene, const JavaObject& object, std::vector<Pool>& pools) {
  std::map<std::string, std::vector<JavaObject>> requests;
  for (const JavaObject& request : elements_of(object.first_of({"pendingRequests", "leasingRequests"})).items) {
    requests[route_key(request["route"])].push_back(request);
  }
  ObjectGroups endpoints;
  if (object["segments"]) {
    endpoints = sift(scene, {"poolEntryRef"},
                     [](const JavaObject& endpoint) { return endpoint["poolEntryRef.value.disposalCallback"].id(); });
  }
  for (HttpRoutePool& route : read_routes(object, http5_flavour())) {
    if (object["segments"]) read_segment(route.part, route.key, endpoints[object["disposal"].id()], route.pool);
    for (const JavaObject& request : requests[route.key]) add_http5_request(request, route.pool);
    for (const JavaObject& request : elements_of(route.part["pending"]).items) add_http5_request(request, route.pool);
    pools.push_back(std::move(route.pool));
  }
}

std::vector<Pool> read_http5_pools(const Scene& scene) {
  std::vector<Pool> pools;
  // The asynchronous client's manager has no factory. Its pool lends to the reactor and not to threads.
  for (const JavaObject& manager : all_with(scene, {"pool", "connectionOperator", "connFactory"})) {
    if (is_set(manager["pool.isShutDown"])) {
      pools.push_back(read_closed_http5_pool(scene, manager["pool"]));
    } else {
      read_http5_pool(scene, manager["pool"], pools);
    }
  }
  read_request_timeouts(scene, {waits_in_http5, http5_timeout}, pools);
  return pools;
}

// A connection is opened only after it is lent, so whoever opens one is its holder.
constexpr PoolLibrary kHttpClient5Pool{.name = "HttpClient 5",
                                       .read = read_http5_pools,
                                       .is_waiting = waits_in_http5,
                                       .flavour_of = http5_flavour,
                                       .always_timed = true};

constexpr auto kHttpClient5Packages = std::to_array<std::string_view>({"org.apache.hc."});

constexpr auto kHttpClient5Marks = std::to_array<Mark>({{Meaning::RunsEventLoop, {"IOReactorWorker", "run"}}});

}  // namespace

constexpr Library kHttpClient5{
    .name = "HttpClient 5", .packages = kHttpClient5Packages, .marks = kHttpClient5Marks, .pool = &kHttpClient5Pool};

}  // namespace dumpsleuth
