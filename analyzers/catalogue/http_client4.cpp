#include <array>

#include "analyzers/catalogue/http_routes.h"
#include "analyzers/catalogue/libraries.h"
#include "analyzers/catalogue/reading.h"
#include "analyzers/java/collections.h"

namespace dumpsleuth {
namespace {

// The managers that came before RequestConfig take their settings as HttpParams.
PoolFlavour with_http_params(PoolFlavour flavour, std::string_view type) {
  flavour.type = type;
  flavour.settings.wait_limit = "http.conn-manager.timeout=2000";
  flavour.settings.io_timeout = "http.connection.timeout and http.socket.timeout";
  flavour.settings.tunnel_timeout.clear();
  return flavour;
}

constexpr std::string_view kManagerOf42 = "PoolingClientConnectionManager";

PoolFlavour http4_flavour(Stack stack = {}) {
  PoolFlavour flavour{
      .type = "PoolingHttpClientConnectionManager",
      .settings = {.size = "the connection manager's setDefaultMaxPerRoute and setMaxTotal",
                   .wait_limit = "RequestConfig.Builder.setConnectionRequestTimeout(2000)",
                   .find_leak = "DEBUG logging of org.apache.http.impl.conn, which shows each lease and release",
                   .io_timeout = "RequestConfig's connectTimeout and socketTimeout",
                   .tunnel_timeout = "SocketConfig's soTimeout on the connection manager, since RequestConfig's "
                                     "timeouts do not cover the proxy's answer to CONNECT"},
      .client_packages = {".http.impl.io.", ".http.impl.conn.DefaultHttpClientConnectionOperator"}};
  if (has_call(stack, {{"ConnPoolByRoute", ""}})) return with_http_params(flavour, "ThreadSafeClientConnManager");
  return has_call(stack, {{kManagerOf42, ""}}) ? with_http_params(flavour, kManagerOf42) : flavour;
}

bool waits_in_http4(Stack callers) {
  return starts_in(outside_of(callers, "PoolEntryFuture"), {{"AbstractConnPool", "getPoolEntryBlocking"}}) ||
         starts_with_calls(callers, {{"WaitingThread", "await"}, {"ConnPoolByRoute", "getEntryBlocking"}});
}

std::optional<std::int64_t> http4_timeout(const JavaObject& setting) { return wait_limit(setting, 1); }

// Before HttpCore 4.4.6 each request has a condition of its own. Later all routes share one, and only the request in
// a waiter's frames tells its route.
void add_http4_requests(const JavaObject& part, Pool& pool) {
  if (const JavaObject shared = pool.object["condition"]) {
    pool.wait_objects.push_back(shared.id());
    pool.chain = {{shared, "", "ConditionObject"}, {pool.object, "condition", "CPool"}};
  }
  for (const JavaObject& request : elements_of(part["pending"]).items) {
    pool.internals.push_back(request.id());
    if (const JavaObject own = request["condition"]) pool.wait_objects.push_back(own.id());
  }
}

std::vector<Pool> read_http4_pools(const Scene& scene) {
  std::vector<Pool> pools;
  for (const JavaObject& object : all_with(scene, {"routeToPool", "connFactory", "pending", "leased"})) {
    // The asynchronous client's pool has the same fields, but lends to its reactor and not to threads.
    if (is_set(object["isShutDown"]) || object["leasingRequests"]) continue;
    const PoolFlavour flavour =
        object.is_a("HttpConnPool") ? with_http_params(http4_flavour(), kManagerOf42) : http4_flavour();
    for (HttpRoutePool& route : read_routes(object, flavour)) {
      add_http4_requests(route.part, route.pool);
      pools.push_back(std::move(route.pool));
    }
  }
  read_request_timeouts(scene, {waits_in_http4, http4_timeout}, pools);
  return pools;
}

// A connection is opened only after it is lent, so whoever opens one is its holder.
constexpr PoolLibrary kHttpClient4Pool{
    .name = "HttpClient 4", .read = read_http4_pools, .is_waiting = waits_in_http4, .flavour_of = http4_flavour};

constexpr auto kHttpClient4Packages = std::to_array<std::string_view>({"org.apache.http."});

constexpr auto kHttpClient4Marks = std::to_array<Mark>({{Meaning::RunsEventLoop, {"AbstractIOReactor", "execute"}}});

}  // namespace

constexpr Library kHttpClient4{
    .name = "HttpClient 4", .packages = kHttpClient4Packages, .marks = kHttpClient4Marks, .pool = &kHttpClient4Pool};

}  // namespace dumpsleuth
