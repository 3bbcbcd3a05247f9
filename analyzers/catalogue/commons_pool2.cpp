#include <array>

#include "analyzers/catalogue/clients.h"
#include "analyzers/catalogue/libraries.h"
#include "analyzers/catalogue/reading.h"
#include "analyzers/java/collections.h"
#include "analyzers/java/names.h"
#include "analyzers/java/values.h"

namespace dumpsleuth {
namespace {

constexpr std::string_view kKeyedPool2Size = "setMaxTotalPerKey and setMaxTotal";

PoolFlavour plain_pool2_flavour(std::string_view type, bool has_durations) {
  return {.type = std::string(type),
          .settings = {.size = "setMaxTotal",
                       .wait_limit = has_durations ? "setMaxWait(Duration.ofSeconds(2))" : "setMaxWaitMillis(2000)",
                       .find_leak = "setAbandonedConfig with only logAbandoned, then another heap dump"},
          .unit = "object"};
}

// `objects` has `allObjects` and `idleObjects`: the pool itself, or one key's part of it.
void read_pool2_loans(const JavaObject& objects, Pool& pool) {
  pool.idle = objects["idleObjects.count"].count();
  const Listing<MapEntry> entries = entries_of(objects["allObjects"]);
  bool states_known = entries.complete;
  for (const MapEntry& entry : entries.items) {
    const JavaObject& pooled = entry.value;
    const std::optional<std::string> state = enum_name(pooled["state"]);
    states_known = states_known && state;
    // While it is RETURNING its borrower resets it, which may take a call to the server.
    if (state != "ALLOCATED" && state != "RETURNING") continue;
    // Up to 2.3 the key is the object itself, later a wrapper that compares by identity.
    const JavaObject handle = pooled["object"] ? pooled["object"] : entry.key["instance"];
    Loan loan{.handles = {handle.id()},
              .records = {pooled.id(), entry.node.id()},
              .borrowed_at_ms = milliseconds(pooled.first_of({"lastBorrowTime", "lastBorrowInstant"}))};
    loan.borrow_trace = pooled["borrowedBy"];
    if (entry.key.id() != handle.id()) loan.records.push_back(entry.key.id());
    pool.loans.push_back(std::move(loan));
  }
  if (states_known) {
    pool.in_use = pool.loans.size();
    return;
  }
  pool.loans.clear();
  pool.loans_inferred = true;
  const std::optional<std::int64_t> all = objects["allObjects.baseCount"].count();
  if (all >= 0 && pool.idle >= 0) pool.in_use = *all - *pool.idle;
}

void read_pool2_upkeep(const JavaObject& object, Pool& pool) {
  const JavaObject on_borrow = object["abandonedConfig.removeAbandonedOnBorrow"];
  const JavaObject evictor = object["evictor"];
  pool.reclaims_loans = is_set(object["abandonedConfig.removeAbandonedOnMaintenance"]) && evictor;
  pool.reclaims_on_borrow = is_set(on_borrow);
  pool.refills = evictor && object.first_of({"minIdle", "minIdlePerKey"}).integer() > 0;
  pool.upkeep_unstated = on_borrow.is_unknown() || (evictor.is_unknown() && pool.idle == 0 && pool.in_use == 0);
}

Pool read_pool2(const JavaObject& object, const JavaObject& objects) {
  const JavaObject deque = objects["idleObjects"];
  const JavaObject wait = object.first_of({"maxWaitMillis", "maxWaitDuration", "maxWait"});
  Pool pool{
      .flavour = plain_pool2_flavour(object.type() != nullptr ? simple_name(object.class_name()) : "GenericObjectPool",
                                     // 2.10 keeps a Duration too, under another name, but has no setter for one.
                                     bool(object["maxWaitDuration"])),
      .object = object,
      .max_wait_ms = wait_limit(wait, 0),
      .chain = {{deque["notEmpty"], "", "ConditionObject"},
                {deque, "notEmpty", "LinkedBlockingDeque"},
                {objects, "idleObjects", "GenericObjectPool"}},
      .wait_objects = {deque["notEmpty"].id()},
      .internals = ids_of({objects, deque, objects["allObjects"], object})};
  if (object["blockWhenExhausted"].integer() == 0) pool.max_wait_ms = 0;
  read_pool2_loans(objects, pool);
  read_pool2_upkeep(object, pool);
  return pool;
}

void read_plain_pools2(const Scene& scene, std::vector<Pool>& pools) {
  // Up to 3.x, Jedis wraps its pool.
  std::unordered_map<ObjectId, JavaObject> wrappers;
  for (const JavaObject& wrapper : all_with(scene, {"internalPool"})) {
    wrappers.emplace(wrapper["internalPool"].id(), wrapper);
  }
  for (const JavaObject& object : all_with(scene, {"idleObjects", "maxTotal"})) {
    if (is_set(object["closed"])) continue;
    Pool& pool = pools.emplace_back(read_pool2(object, object));
    pool.capacity = size_limit(object["maxTotal"]);
    if (const auto wrapper = wrappers.find(object.id()); wrapper != wrappers.end()) {
      pool.chain.push_back({wrapper->second, "internalPool", "JedisPool"});
      pool.internals.push_back(wrapper->second.id());
    }
    adopt_by_client(scene, object["factory"], pool);
  }
}

void read_keyed_pools2(const Scene& scene, std::vector<Pool>& pools) {
  for (const JavaObject& object : all_with(scene, {"poolMap", "maxTotalPerKey", "blockWhenExhausted"})) {
    // Nobody waits for a pool that does not block, such as each of DBCP's caches of statements.
    if (is_set(object["closed"]) || !is_set(object["blockWhenExhausted"])) continue;
    for (const MapEntry& entry : entries_of(object["poolMap"]).items) {
      Pool& pool = pools.emplace_back(read_pool2(object, entry.value));
      pool.flavour.settings.size = kKeyedPool2Size;
      pool.endpoint = key_endpoint(entry.key);
      pool.capacity = size_limit(object["maxTotalPerKey"]);
      pool.group = object.id();
      pool.group_capacity = size_limit(object["maxTotal"]);
    }
  }
}

std::vector<Pool> read_pools2(const Scene& scene) {
  std::vector<Pool> pools;
  read_plain_pools2(scene, pools);
  read_keyed_pools2(scene, pools);
  return pools;
}

bool waits_in_pool2(Stack callers) {
  const Stack outside_deque = outside_of(callers, "LinkedBlockingDeque");
  if (outside_deque.size() < callers.size()) {
    return starts_in(outside_deque,
                     {{"GenericObjectPool", "borrowObject"}, {"GenericKeyedObjectPool", "borrowObject"}});
  }
  // In `create` it waits to see whether the connections that others are opening succeed.
  return starts_in(callers, {{"GenericObjectPool", "create"},
                             {"GenericKeyedObjectPool", "create"},
                             {"GenericObjectPool", "wait"},
                             {"BaseGenericObjectPool", "wait"}});
}

PoolFlavour pool2_flavour_of(Stack stack) {
  if (!has_call(stack, {{"GenericKeyedObjectPool", ""}})) {
    return client_flavour(stack).value_or(plain_pool2_flavour("GenericObjectPool", false));
  }
  PoolFlavour flavour = plain_pool2_flavour("GenericKeyedObjectPool", false);
  flavour.settings.size = kKeyedPool2Size;
  return flavour;
}

constexpr auto kPool2Creating =
    std::to_array<Call>({{"GenericObjectPool", "create"}, {"GenericKeyedObjectPool", "create"}});

// What is destroyed has left `allObjects`, and what the evictor tests is in no state that counts as lent.
constexpr auto kPool2Returning = std::to_array<Call>(
    {{"GenericObjectPool", "destroy"}, {"GenericKeyedObjectPool", "destroy"}, {"GenericObjectPool", "evict"}});

constexpr PoolLibrary kCommonsPool2Pool{.name = "commons-pool2",
                                        .read = read_pools2,
                                        .is_waiting = waits_in_pool2,
                                        .flavour_of = pool2_flavour_of,
                                        .wakes_waiters_from = "2.13.0",
                                        .jar = "commons-pool2-",
                                        .creating = kPool2Creating,
                                        .returning = kPool2Returning,
                                        .one_lock_per_pool = true};

constexpr auto kCommonsPool2Packages = std::to_array<std::string_view>({"org.apache.commons.pool2.", "pool2."});

constexpr std::array kCommonsPool2Mat{MatRecipe{"pool2",
                                                "any GenericObjectPool of commons-pool2",
                                                "INSTANCEOF org.apache.commons.pool2.impl.GenericObjectPool",
                                                "p",
                                                {},
                                                "getKey()"}};

}  // namespace

constexpr Library kCommonsPool2{
    .name = "commons-pool2", .packages = kCommonsPool2Packages, .pool = &kCommonsPool2Pool, .mat = kCommonsPool2Mat};

}  // namespace dumpsleuth
