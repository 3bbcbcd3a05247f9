#include <array>

#include "analyzers/catalogue/jdbc.h"
#include "analyzers/catalogue/libraries.h"
#include "analyzers/catalogue/reading.h"

namespace dumpsleuth {
namespace {

PoolFlavour druid_flavour(Stack /*stack*/ = {}) {
  return jdbc_flavour(
      "DruidDataSource",
      {.size = "maxActive", .wait_limit = "maxWait=2000", .find_leak = "removeAbandoned with logAbandoned"},
      "druid.pool.DruidPooled");
}

// The pool only counts its loans. A wrapper lets go of its holder when it is closed.
ObjectGroups open_wrappers_by_data_source(const Scene& scene) {
  return sift(scene, {"holder", "ownerThread"}, [](const JavaObject& wrapper) {
    const JavaObject holder = wrapper["holder"];
    return holder && !is_set(holder["discard"]) && !is_set(wrapper["abandoned"]) ? holder["dataSource"].id() : 0;
  });
}

Pool read_druid_pool(const JavaObject& object, std::span<const JavaObject> wrappers) {
  Pool pool{.flavour = druid_flavour(),
            .object = object,
            .endpoint = jdbc_endpoint(object, object["name"]),
            .capacity = object["maxActive"].integer(),
            .idle = object["poolingCount"].integer(),
            .max_wait_ms = wait_limit(object["maxWait"], 1),
            .reclaims_loans = is_set(object["removeAbandoned"]),
            .chain = {{object["notEmpty"], "", "ConditionObject"}, {object, "notEmpty", "DruidDataSource"}},
            .wait_objects = ids_of({object["notEmpty"]}),
            .internals = ids_of({object, object["activeConnections"]})};
  // From 1.2.12 the pool passes timeouts of its own to the driver.
  if (object["socketTimeout"].integer()) pool.flavour.settings.io_timeout = "Druid's connectTimeout and socketTimeout";
  for (const JavaObject& wrapper : wrappers) {
    pool.loans.push_back({.handles = {wrapper.id()},
                          .records = {wrapper["holder"].id()},
                          .borrowed_at_ms = wrapper["connectedTimeMillis"].integer()});
  }
  set_in_use(pool, object["activeCount"].count());
  return pool;
}

std::vector<Pool> read_druid_pools(const Scene& scene) {
  std::vector<JavaObject> objects = all_with(scene, {"poolingCount", "notEmpty"});
  std::erase_if(objects, [](const JavaObject& object) { return is_set(object["closed"]); });
  if (objects.empty()) return {};
  ObjectGroups wrappers = open_wrappers_by_data_source(scene);
  std::vector<Pool> pools;
  pools.reserve(objects.size());
  for (const JavaObject& object : objects) pools.push_back(read_druid_pool(object, wrappers[object.id()]));
  return pools;
}

bool waits_in_druid(Stack callers) {
  return starts_in(callers, {{"DruidDataSource", "takeLast"}, {"DruidDataSource", "pollLast"}});
}

constexpr auto kDruidCreating = std::to_array<Call>({{"DruidAbstractDataSource", "createPhysicalConnection"}});

constexpr PoolLibrary kDruidPool{.name = "Druid",
                                 .read = read_druid_pools,
                                 .is_waiting = waits_in_druid,
                                 .flavour_of = druid_flavour,
                                 .creating = kDruidCreating,
                                 .one_lock_per_pool = true,
                                 .creates_in_background = true};

constexpr auto kDruidPackages = std::to_array<std::string_view>({"com.alibaba.druid."});

constexpr BootProperties kDruidBoot{"com.alibaba.druid.", "spring.datasource.druid.", "max-active", "max-wait=2000"};

}  // namespace

constexpr Library kDruid{.name = "Druid", .packages = kDruidPackages, .pool = &kDruidPool, .boot = &kDruidBoot};

}  // namespace dumpsleuth
