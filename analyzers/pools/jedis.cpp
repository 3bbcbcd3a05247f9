#include "analyzers/java/names.h"
#include "analyzers/java/values.h"
#include "analyzers/pools/clients.h"

namespace dumpsleuth {
namespace {

constexpr std::string_view kJedisPackage = "redis.clients.";

PoolFlavour jedis_flavour(std::string_view type, std::string_view set_wait_limit) {
  const std::string config = type == "ConnectionPool" ? "ConnectionPoolConfig." : "JedisPoolConfig.";
  return {.type = std::string(type),
          .settings = {.size = config + "setMaxTotal",
                       .wait_limit = config + std::string(set_wait_limit),
                       .find_leak = "setAbandonedConfig with logAbandoned on the pool",
                       .io_timeout = "Jedis's connectionTimeout and soTimeout"},
          .client_packages = {kJedisPackage}};
}

bool adopt_jedis_pool(Pool& pool) {
  const JavaObject factory = pool.object["factory"];
  const JavaObject address =
      factory.first_of({"hostAndPort.value", "jedisSocketFactory.hostAndPort", "socketFactory.hostAndPort",
                        "connectionBuilder.socketFactory.hostAndPort", "connectionBuilder.hostAndPort", "hostAndPort",
                        "jedisSocketFactory"});
  const JavaObject outermost = pool.chain.back().object;
  const bool is_jedis = pool.object.is_a("util.Pool") || outermost.id() != pool.object.id();
  if (!is_jedis && !(address && factory.type() == nullptr)) return false;

  const std::string_view type = outermost.type() != nullptr ? simple_name(outermost.class_name()) : "JedisPool";
  pool.endpoint = host_and_port(address ? address : factory);
  pool.flavour = jedis_flavour(type, pool.flavour.settings.wait_limit);
  return true;
}

PoolFlavour jedis_flavour_of(Stack stack) {
  const bool pools_connections = has_call(stack, {{"jedis.ConnectionPool", ""}});
  return jedis_flavour(pools_connections ? "ConnectionPool" : "JedisPool", "setMaxWaitMillis(2000)");
}

}  // namespace

extern constexpr PoolClient kJedis{kJedisPackage, adopt_jedis_pool, jedis_flavour_of};

}  // namespace dumpsleuth
