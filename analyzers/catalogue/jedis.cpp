#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "analyzers/catalogue/libraries.h"
#include "analyzers/catalogue/reading.h"
#include "analyzers/java/collections.h"
#include "analyzers/java/names.h"
#include "analyzers/java/values.h"

namespace dumpsleuth {
namespace {

constexpr std::string_view kJedisPackage = "redis.clients.";

struct LeakingRelease {
  std::string_view version;
  std::string_view fixed_in;
};

constexpr auto kLeakingReleases =
    std::to_array<LeakingRelease>({{"2.9.1", "2.9.2"}, {"2.10.0", "2.10.2"}, {"2.10.1", "2.10.2"}, {"3.0.0", "3.0.1"}});

PoolFlavour jedis_flavour(std::string_view type, std::string_view set_wait_limit) {
  const std::string config = type.ends_with("ConnectionPool") ? "ConnectionPoolConfig." : "JedisPoolConfig.";
  return {.type = std::string(type),
          .settings = {.size = config + "setMaxTotal",
                       .wait_limit = config + std::string(set_wait_limit),
                       .find_leak = "setAbandonedConfig with only logAbandoned on the pool, then another heap dump",
                       .io_timeout = "Jedis's connectionTimeout and soTimeout"},
          .client_packages = {kJedisPackage},
          .subscriber = "PubSub"};
}

std::optional<KnownFault> jedis_known_fault(const Scene& scene) {
  const std::string version = open_jar_version(scene, "jedis-").value_or("");
  const auto* release = std::ranges::find(kLeakingReleases, version, &LeakingRelease::version);
  if (release == kLeakingReleases.end()) return std::nullopt;
  return KnownFault{fmt::format("jedis-{}.jar", release->version), "one thread borrows what another is still closing",
                    release->fixed_in};
}

std::optional<std::string> shard_addresses(const JavaObject& shards) {
  std::string addresses;
  for (const JavaObject& shard : elements_of(shards).items) {
    addresses += (addresses.empty() ? "" : ", ") + host_and_port(shard).value_or("?");
  }
  return addresses.empty() ? std::nullopt : std::optional(addresses);
}

bool adopt_jedis_pool(const Scene& scene, const JavaObject& factory, Pool& pool) {
  const JavaObject address =
      factory.first_of({"hostAndPort.value", "jedisSocketFactory.hostAndPort", "socketFactory.hostAndPort",
                        "connectionBuilder.socketFactory.hostAndPort", "connectionBuilder.hostAndPort", "hostAndPort",
                        "jedisSocketFactory"});
  const JavaObject outermost = pool.chain.back().object;
  const bool is_wrapped = outermost.id() != pool.object.id();
  // MAT's exports may give neither class nor superclass.
  const bool is_unnamed = outermost.type() == nullptr || !outermost.type()->layout_known;
  const bool is_jedis = outermost.is_a("util.Pool") || factory.is_a("JedisFactory") ||
                        factory.is_a("jedis.ConnectionFactory") || (is_unnamed && (is_wrapped || address));
  if (!is_jedis) return false;

  const std::string_view type = outermost.type() != nullptr ? simple_name(outermost.class_name()) : "JedisPool";
  pool.endpoint = factory["shards"] ? shard_addresses(factory["shards"]) : host_and_port(address ? address : factory);
  pool.flavour = jedis_flavour(type, pool.flavour.settings.wait_limit);
  if (is_wrapped) {
    // The wrapper has no such method, and hides the pool that has.
    pool.flavour.settings.find_leak = "";
    if (pool.is_full()) pool.known_fault = jedis_known_fault(scene);
  }
  return true;
}

PoolFlavour jedis_flavour_of(Stack stack) {
  const bool pools_connections = has_call(stack, {{"jedis.ConnectionPool", ""}});
  return jedis_flavour(pools_connections ? "ConnectionPool" : "JedisPool", "setMaxWaitMillis(2000)");
}

constexpr PoolClient kJedisClient{kJedisPackage, adopt_jedis_pool, jedis_flavour_of};

constexpr auto kJedisPackages = std::to_array<std::string_view>({"redis.clients."});

// The blocking commands have the same names in every Redis client.
constexpr auto kJedisMarks = std::to_array<Mark>({
    {Meaning::AwaitsMessages, {"", "blpop"}},
    {Meaning::AwaitsMessages, {"", "brpop"}},
    {Meaning::AwaitsMessages, {"", "brpoplpush"}},
    {Meaning::AwaitsMessages, {"", "blmove"}},
    {Meaning::AwaitsMessages, {"", "blmpop"}},
    {Meaning::AwaitsMessages, {"", "bzpopmin"}},
    {Meaning::AwaitsMessages, {"", "bzpopmax"}},
    {Meaning::AwaitsMessages, {"", "bzmpop"}},
    {Meaning::AwaitsMessages, {"", "xreadGroup"}},
    {Meaning::AwaitsMessages, {"", "xreadgroup"}},
    {Meaning::AwaitsMessages, {"", "xread"}},
    {Meaning::AwaitsMessages, {"", "xreadAsMap"}},
    {Meaning::AwaitsMessages, {"", "xreadGroupAsMap"}},
    {Meaning::AwaitsMessages, {"JedisPubSub", "proceed"}},
    {Meaning::AwaitsMessages, {"BinaryJedisPubSub", "proceed"}},
    {Meaning::AwaitsMessages, {"JedisPubSubBase", "process"}},
    {Meaning::KeepsLoans, {"jedis.PipelineBase", ""}},
    {Meaning::KeepsLoans, {"jedis.MultiNodePipelineBase", ""}},
    {Meaning::KeepsLoans, {"jedis.ClusterPipeline", ""}},
    {Meaning::KeepsLoans, {"jedis.ShardedPipeline", ""}},
});

constexpr BootProperties kJedisBoot{"springframework.data.redis.connection.jedis.", "spring.data.redis.",
                                    "jedis.pool.max-active", "jedis.pool.max-wait=2s", "spring.redis."};

constexpr std::array<std::string_view, 2> kOldEndpoints{"hostAndPort.value", "jedisSocketFactory.hostAndPort"};
constexpr std::array<std::string_view, 2> kNewEndpoints{"jedisSocketFactory.hostAndPort",
                                                        "connectionBuilder.socketFactory.hostAndPort"};

constexpr auto kJedisMat = std::to_array<MatRecipe>({
    {"jedis3", "JedisPool, up to Jedis 3", "redis.clients.jedis.JedisPool", "p.internalPool", kOldEndpoints,
     "getKey()"},
    {"jedis4", "JedisPool, from Jedis 4", "INSTANCEOF redis.clients.jedis.JedisPool", "p", kNewEndpoints, "getKey()"},
    {"jedis4-cluster", "JedisCluster and JedisPooled, from Jedis 4", "INSTANCEOF redis.clients.jedis.ConnectionPool",
     "p", kNewEndpoints, "getValue().memberOf"},
});

}  // namespace

constexpr Library kJedis{.name = "Jedis",
                         .packages = kJedisPackages,
                         .marks = kJedisMarks,
                         .client = &kJedisClient,
                         .boot = &kJedisBoot,
                         .mat = kJedisMat};

}  // namespace dumpsleuth
