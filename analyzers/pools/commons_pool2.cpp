#include <array>

#include "analyzers/java/collections.h"
#include "analyzers/java/names.h"
#include "analyzers/java/values.h"
#include "analyzers/pools/clients.h"

namespace dumpsleuth {
namespace {

PoolFlavour plain_pool2_flavour(std::string_view type, bool has_durations) {
  return {.type = std::string(type),
          .settings = {.size = "setMaxTotal",
                       .wait_limit = has_durations ? "setMaxWait(Duration.ofSeconds(2))" : "setMaxWaitMillis(2000)",
                       .find_leak = "setAbandonedConfig with logAbandoned"},
          .unit = "object"};
}

// `objects` has `allObjects` and `idleObjects`: the pool itself, or one key's part of it.
void read_pool2_loans(const JavaObject& objects, Pool& pool) {
  pool.idle = objects["idleObjects.count"].integer();
  const Listing<MapEntry> entries = entries_of(objects["allObjects"]);
  bool states_known = entries.complete;
  for (const MapEntry& entry : entries.items) {
    const JavaObject& pooled = entry.value;
    const std::optional<std::string> state = enum_name(pooled["state"]);
    states_known = states_known && state;
    if (state != "ALLOCATED") continue;
    // Up to 2.3 the key is the object itself, later a wrapper that compares by identity.
    const JavaObject handle = pooled["object"] ? pooled["object"] : entry.key["instance"];
    Loan loan{.handles = {handle.id()},
              .records = {pooled.id(), entry.node.id()},
              .borrowed_at_ms = milliseconds(pooled.first_of({"lastBorrowTime", "lastBorrowInstant"}))};
    if (entry.key.id() != handle.id()) loan.records.push_back(entry.key.id());
    pool.loans.push_back(std::move(loan));
  }
  if (states_known) {
    pool.in_use = pool.loans.size();
    return;
  }
  pool.loans.clear();
  pool.loans_inferred = true;
  const std::optional<std::int64_t> all = objects["allObjects.baseCount"].integer();
  if (all >= 0 && pool.idle >= 0) pool.in_use = *all - *pool.idle;
}

Pool read_pool2(const JavaObject& object, const JavaObject& objects) {
  const JavaObject deque = objects["idleObjects"];
  const JavaObject wait = object.first_of({"maxWaitMillis", "maxWaitDuration", "maxWait"});
  const JavaObject abandoned = object["abandonedConfig"];
  Pool pool{.flavour = plain_pool2_flavour(
                object.type() != nullptr ? simple_name(object.class_name()) : "GenericObjectPool", bool(wait)),
            .object = object,
            .max_wait_ms = milliseconds(wait),
            // removeAbandonedOnBorrow needs a new borrower, and frees no thread that waits already.
            .reclaims_loans = abandoned["removeAbandonedOnMaintenance"].integer() == 1 && object["evictor"],
            .chain = {{deque["notEmpty"], "", "ConditionObject"},
                      {deque, "notEmpty", "LinkedBlockingDeque"},
                      {objects, "idleObjects", "GenericObjectPool"}},
            .wait_objects = {deque["notEmpty"].id()},
            .internals = {objects.id(), deque.id(), objects["allObjects"].id()}};
  if (pool.max_wait_ms && *pool.max_wait_ms < 0) pool.max_wait_ms = kNoTimeout;
  if (object["blockWhenExhausted"].integer() == 0) pool.max_wait_ms = 0;
  read_pool2_loans(objects, pool);
  return pool;
}

std::optional<std::int64_t> pool2_limit(const JavaObject& setting) {
  const std::optional<std::int64_t> limit = setting.integer();
  return limit ? std::optional(std::max<std::int64_t>(*limit, -1)) : std::nullopt;
}

void describe_pool2(Pool& pool) {
  if (adopt_by_client(pool)) return;
  pool.endpoint = host_and_port(pool.object["factory"]);
}

std::vector<Pool> read_pools2(const Scene& scene) {
  // Up to 3.x, Jedis wraps its pool.
  std::unordered_map<ObjectId, JavaObject> wrappers;
  for (const ObjectId id : objects_with(*scene.heap, {"internalPool"}).items) {
    wrappers.emplace(scene.object(id)["internalPool"].id(), scene.object(id));
  }

  std::vector<Pool> pools;
  for (const ObjectId id : objects_with(*scene.heap, {"idleObjects", "maxTotal"}).items) {
    const JavaObject object = scene.object(id);
    if (object["closed"].integer() == 1) continue;
    Pool& pool = pools.emplace_back(read_pool2(object, object));
    pool.capacity = pool2_limit(object["maxTotal"]);
    if (const auto wrapper = wrappers.find(id); wrapper != wrappers.end()) {
      pool.chain.push_back({wrapper->second, "internalPool", "JedisPool"});
      pool.internals.push_back(wrapper->second.id());
    }
    describe_pool2(pool);
  }
  return pools;
}

bool waits_in_pool2(Stack callers) {
  // In `create` it waits to see whether the connections that others are opening succeed.
  return starts_with_calls(callers, {{"LinkedBlockingDeque", ""}, {"GenericObjectPool", "borrowObject"}}) ||
         starts_with_calls(
             callers,
             {{"LinkedBlockingDeque", ""}, {"LinkedBlockingDeque", ""}, {"GenericObjectPool", "borrowObject"}}) ||
         starts_with_calls(callers, {{"GenericObjectPool", "create"}}) ||
         starts_with_calls(callers, {{"BaseGenericObjectPool", "wait"}}) ||
         starts_with_calls(callers, {{"GenericObjectPool", "wait"}});
}

PoolFlavour pool2_flavour_of(Stack stack) {
  return client_flavour(stack).value_or(plain_pool2_flavour("GenericObjectPool", false));
}

constexpr auto kPool2Creating = std::to_array<Call>({{"GenericObjectPool", "create"}});

}  // namespace

extern constexpr PoolLibrary kCommonsPool2{.name = "commons-pool2",
                                           .read = read_pools2,
                                           .is_waiting = waits_in_pool2,
                                           .flavour_of = pool2_flavour_of,
                                           .creating = kPool2Creating,
                                           .one_lock_per_pool = true};

}  // namespace dumpsleuth
