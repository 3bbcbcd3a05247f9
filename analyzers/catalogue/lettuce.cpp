#include <array>

#include "analyzers/catalogue/libraries.h"
#include "analyzers/catalogue/reading.h"
#include "analyzers/java/values.h"

namespace dumpsleuth {
namespace {

PoolFlavour lettuce_flavour(std::string_view set_wait_limit) {
  return {.type = "Lettuce pool",
          .settings = {.size = "GenericObjectPoolConfig.setMaxTotal",
                       .wait_limit = "GenericObjectPoolConfig." + std::string(set_wait_limit),
                       .find_leak = "setAbandonedConfig with logAbandoned on the pool",
                       .io_timeout = "RedisURI's timeout"},
          .client_packages = {"FutureSyncInvocationHandler", "lettuce.LettuceConnection"}};
}

// The object that has the connection's channel, behind the writers that add timeouts and listeners.
JavaObject endpoint_behind(const JavaObject& connection) {
  constexpr int kMostWriters = 4;
  JavaObject writer = connection["channelWriter"];
  for (int depth = 0; depth < kMostWriters; ++depth) {
    const JavaObject inner = writer.first_of({"delegate", "writer", "defaultWriter"});
    if (!inner) break;
    writer = inner;
  }
  return writer;
}

void add_internals(Pool& pool, std::initializer_list<JavaObject> objects) {
  const std::vector<ObjectId> ids = ids_of(objects);
  pool.internals.insert(pool.internals.end(), ids.begin(), ids.end());
}

// Netty's threads, the client and Spring's provider each lead to every connection, and borrow none.
void close_off_lettuce_parts(const Scene& scene, Pool& pool) {
  for (const Loan& loan : pool.loans) {
    const JavaObject endpoint = endpoint_behind(scene.object(loan.handles.front()));
    const JavaObject watchdog = endpoint["connectionWatchdog"];
    add_internals(pool, {endpoint, endpoint["channel"], endpoint["channel.pipeline"], watchdog});
    if (!pool.endpoint) pool.endpoint = host_and_port(watchdog["remoteAddress"]);
  }
  for (const JavaObject& client : all_with(scene, {"closeableResources", "channels"})) {
    add_internals(pool, {client, client["closeableResources"]});
  }
  for (const JavaObject& provider : all_with(scene, {"poolRef", "pools"})) add_internals(pool, {provider["poolRef"]});
}

// By default Spring takes one connection from the pool for all threads to share, and never returns it.
void reserve_shared_connections(const Scene& scene, Pool& pool) {
  for (const JavaObject& shared : all_with(scene, {"connectionProvider", "connection", "this$0"})) {
    const JavaObject connection = shared["connection"];
    if (std::erase_if(pool.loans, [&](const Loan& loan) { return loan.handles.front() == connection.id(); }) == 0)
      continue;
    ++pool.reserved;
    add_internals(pool, {connection});
  }
}

bool adopt_lettuce_pool(const Scene& scene, const JavaObject& factory, Pool& pool) {
  if (!factory["connectionSupplier"] || !factory.is_a("ConnectionPoolSupport$RedisPooledObjectFactory")) return false;
  pool.flavour = lettuce_flavour(pool.flavour.settings.wait_limit);
  // The supplier is usually a lambda that has captured the client, or Spring's provider.
  pool.endpoint =
      host_and_port(factory["connectionSupplier.arg$1"].first_of({"redisURI", "connectionProvider.client.redisURI"}));
  if (pool.endpoint && pool.endpoint->starts_with('?')) pool.endpoint.reset();
  close_off_lettuce_parts(scene, pool);
  reserve_shared_connections(scene, pool);
  return true;
}

PoolFlavour lettuce_flavour_of(Stack /*stack*/) { return lettuce_flavour("setMaxWaitMillis(2000)"); }

constexpr PoolClient kLettuceClient{".ConnectionPoolSupport$", adopt_lettuce_pool, lettuce_flavour_of};

constexpr auto kLettucePackages = std::to_array<std::string_view>({"io.lettuce."});

constexpr BootProperties kLettuceBoot{"springframework.data.redis.connection.lettuce.", "spring.data.redis.",
                                      "lettuce.pool.max-active", "lettuce.pool.max-wait=2s", "spring.redis."};

}  // namespace

constexpr Library kLettuce{
    .name = "Lettuce", .packages = kLettucePackages, .client = &kLettuceClient, .boot = &kLettuceBoot};

}  // namespace dumpsleuth
