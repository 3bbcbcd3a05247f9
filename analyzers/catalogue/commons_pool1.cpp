#include <array>

#include "analyzers/catalogue/clients.h"
#include "analyzers/catalogue/jdbc.h"
#include "analyzers/catalogue/libraries.h"
#include "analyzers/catalogue/reading.h"
#include "analyzers/java/collections.h"
#include "analyzers/java/names.h"

namespace dumpsleuth {
namespace {

constexpr std::int64_t kFailWhenExhausted = 0;
constexpr std::int64_t kBlockWhenExhausted = 1;
constexpr std::int64_t kGrowWhenExhausted = 2;

PoolFlavour plain_pool1_flavour(std::string_view type) {
  return {.type = std::string(type),
          .settings = {.size = "setMaxActive", .wait_limit = "setMaxWait(2000)"},
          .unit = "object"};
}

Pool read_pool1_settings(const JavaObject& object) {
  const std::optional<std::int64_t> action = object["_whenExhaustedAction"].integer();
  return {.flavour = plain_pool1_flavour(object.type() != nullptr ? simple_name(object.class_name()) : "pool"),
          .object = object,
          .capacity = action == kGrowWhenExhausted ? -1 : size_limit(object["_maxActive"]),
          .max_wait_ms = action == kFailWhenExhausted ? 0 : wait_limit(object["_maxWait"], 1),
          .reclaims_on_borrow = is_set(object["config.removeAbandoned"]),
          .refills = object["_evictor"] && object["_minIdle"].integer() > 0,
          .chain = {{object, "", "GenericObjectPool"}},
          .internals = {object.id()}};
}

// From 1.5 each waiter waits on a latch of its own; before, all wait on the pool.
void add_latch(const JavaObject& latch, Pool& pool) {
  pool.wait_objects.push_back(latch.id());
  pool.internals.push_back(latch.id());
}

void doubt_unlisted_loans(Pool& pool) {
  pool.loans_inferred = true;
  if (pool.in_use == 0) return;
  pool.gaps.insert(Gap::LoansNotListed);
}

// DBCP's connections name their pool, and are marked closed while they rest in it.
void read_dbcp1_loans(const Scene& scene, Pool& pool) {
  ObjectGroups open = sift(scene, {"_pool", "_closed"}, [&](const JavaObject& connection) {
    return is_set(connection["_closed"]) || connection["_pool"].id() != pool.object.id() ? 0 : pool.object.id();
  });
  for (const JavaObject& connection : open[pool.object.id()]) {
    pool.loans.push_back({.handles = {connection.id()},
                          .inner = driver_connection(connection),
                          .borrow_trace = connection["createdBy"]});
  }
  // With removeAbandoned the pool does list them.
  if (const JavaObject list = pool.object["trace"]) pool.internals.push_back(list.id());
}

Pool read_plain_pool1(const Scene& scene, const JavaObject& object) {
  Pool pool = read_pool1_settings(object);
  pool.idle = object.first_of({"_pool._size", "_pool.size"}).integer();
  pool.wait_objects.push_back(object.id());
  for (const JavaObject& latch : elements_of(object["_allocationQueue"]).items) add_latch(latch, pool);
  adopt_by_client(scene, object["_factory"], pool);

  std::optional<std::int64_t> active = object["_numActive"].count();
  // Before 1.5, an object that is still being made counts as active.
  if (active && object["_allocationQueue"].is_absent()) *active -= threads_in(scene, {{"", "makeObject"}}, object);
  const bool is_dbcp = bool(object["_factory._connFactory"]);
  if (is_dbcp) read_dbcp1_loans(scene, pool);
  set_in_use(pool, active);
  if (!is_dbcp) doubt_unlisted_loans(pool);
  return pool;
}

void read_keyed_pool1(const JavaObject& object, std::vector<Pool>& pools) {
  std::unordered_multimap<ObjectId, JavaObject> latches;  // By queue, or by key until the pool has looked that up.
  for (const JavaObject& latch : elements_of(object["_allocationQueue"]).items) {
    latches.emplace(latch.first_of({"_pool", "_key"}).id(), latch);
  }
  const std::optional<std::int64_t> total = object["_maxTotal"].integer();
  for (const MapEntry& entry : entries_of(object["_poolMap"]).items) {
    Pool& pool = pools.emplace_back(read_pool1_settings(object));
    pool.endpoint = key_endpoint(entry.key);
    pool.in_use = entry.value["activeCount"].count();
    pool.idle = entry.value["queue._size"].integer();
    pool.group = object.id();
    pool.group_capacity = total && *total <= 0 ? -1 : total;
    for (const ObjectId owner : ids_of({entry.value, entry.key})) {
      const auto [first, last] = latches.equal_range(owner);
      for (auto latch = first; latch != last; ++latch) add_latch(latch->second, pool);
    }
    doubt_unlisted_loans(pool);
  }
}

std::vector<Pool> read_pools1(const Scene& scene) {
  std::vector<Pool> pools;
  for (const JavaObject& object : all_with(scene, {"_maxActive", "_whenExhaustedAction", "_factory", "_evictor"})) {
    if (is_set(object["closed"])) continue;
    if (!object["_poolMap"]) {
      pools.push_back(read_plain_pool1(scene, object));
    } else if (object["_whenExhaustedAction"].integer() == kBlockWhenExhausted) {
      read_keyed_pool1(object, pools);
    }
  }
  return pools;
}

bool waits_in_pool1(Stack callers) {
  return starts_in(callers, {{"GenericObjectPool", "borrowObject"}, {"GenericKeyedObjectPool", "borrowObject"}});
}

PoolFlavour pool1_flavour_of(Stack stack) {
  if (has_call(stack, {{"GenericKeyedObjectPool", ""}})) return plain_pool1_flavour("GenericKeyedObjectPool");
  return client_flavour(stack).value_or(plain_pool1_flavour("GenericObjectPool"));
}

constexpr auto kPool1Creating = std::to_array<Call>({{"", "makeObject"}});

constexpr auto kPool1Returning =
    std::to_array<Call>({{"GenericObjectPool", "returnObject"}, {"GenericObjectPool", "invalidateObject"}});

constexpr PoolLibrary kCommonsPool1Pool{.name = "commons-pool",
                                        .read = read_pools1,
                                        .is_waiting = waits_in_pool1,
                                        .flavour_of = pool1_flavour_of,
                                        .creating = kPool1Creating,
                                        .returning = kPool1Returning,
                                        .counts_returns = true};

constexpr auto kCommonsPool1Packages = std::to_array<std::string_view>({"org.apache.commons.pool.", "pool.impl."});

}  // namespace

constexpr Library kCommonsPool1{.name = "commons-pool", .packages = kCommonsPool1Packages, .pool = &kCommonsPool1Pool};

}  // namespace dumpsleuth
