#include <array>

#include "analyzers/catalogue/jdbc.h"
#include "analyzers/catalogue/libraries.h"
#include "analyzers/catalogue/reading.h"
#include "analyzers/java/collections.h"

namespace dumpsleuth {
namespace {

PoolFlavour c3p0_flavour(Stack /*stack*/ = {}) {
  return jdbc_flavour("c3p0 pool",
                      {.size = "maxPoolSize",
                       .wait_limit = "checkoutTimeout=2000",
                       .find_leak = record_borrowers_with(
                           "debugUnreturnedConnectionStackTraces with unreturnedConnectionTimeout=86400")},
                      "c3p0.impl.NewProxy");
}

// A connection has a proxy from when it is handed over until its borrower closes that.
void read_c3p0_loans(const JavaObject& resources, Pool& pool) {
  const Listing<MapEntry> managed = entries_of(resources["managed"]);
  bool is_known = managed.complete;
  for (const MapEntry& entry : managed.items) {
    const JavaObject proxy = entry.key["exposedProxy"];
    is_known = is_known && (proxy || proxy.is_null());
    if (!proxy) {
      pool.internals.push_back(entry.key.id());
      continue;
    }
    pool.loans.push_back({.handles = {proxy.id()},
                          .records = {entry.key.id()},
                          .borrowed_at_ms = entry.value["checkout_time"].integer(),
                          .inner = entry.key["physicalConnection"].id(),
                          .borrow_trace = entry.value["checkoutStackTraceException"]});
  }
  if (is_known) pool.in_use = pool.loans.size();
}

Pool read_c3p0_pool(const JavaObject& object) {
  const JavaObject resources = object["rp"];
  // Up to 0.10, borrowers wait on the monitor of the pool of resources.
  const JavaObject condition = resources["conditionSomethingChanged"];
  Pool pool{.flavour = c3p0_flavour(),
            .object = object,
            .endpoint = jdbc_endpoint(resources["mgr.val$cpds.nestedDataSource"]),
            .capacity = resources["max"].integer(),
            .idle = resources["unused.size"].integer(),
            .max_wait_ms = wait_limit(object["checkoutTimeout"], 1),
            .reclaims_loans = resources["destroy_unreturned_resc_time"].integer() > 0,
            .chain = {{resources, condition ? "conditionSomethingChanged" : "", "BasicResourcePool"},
                      {object, "rp", "C3P0PooledConnectionPool"}},
            .wait_objects = ids_of({condition ? condition : resources}),
            .internals = ids_of({object, resources, resources["mgr"], resources["managed"]})};
  if (condition) pool.chain.insert(pool.chain.begin(), {condition, "", "ConditionObject"});
  // The failure is kept for good, so it counts only while attempts go on. The library misspells the field.
  if (resources["pending_acquires"].integer() > 0) {
    pool.last_error = pool_error(resources.first_of({"lastAcquisitionFailiure", "lastAcquisitionFailure"}));
  }
  read_c3p0_loans(resources, pool);
  return pool;
}

std::vector<Pool> read_c3p0_pools(const Scene& scene) {
  std::vector<Pool> pools;
  for (const JavaObject& object : all_with(scene, {"rp", "checkoutTimeout"})) {
    if (object["rp"] && !is_set(object["rp.broken"])) pools.push_back(read_c3p0_pool(object));
  }
  return pools;
}

bool waits_in_c3p0(Stack callers) {
  const bool uses_condition = starts_in(callers, {{"BasicResourcePool", "cscAwait"}});
  return starts_in(callers.subspan(uses_condition ? 1 : 0),
                   {{"BasicResourcePool", "awaitAvailable"}, {"BasicResourcePool", "prelimCheckoutResource"}});
}

// A connection under test is neither lent nor idle, so waiters depend on the tester as on a creator.
constexpr auto kC3p0Creating = std::to_array<Call>({{"BasicResourcePool", "doAcquire"},
                                                    {"BasicResourcePool", "attemptRefurbishResourceOnCheckin"},
                                                    {"BasicResourcePool", "attemptRefurbishResourceOnCheckout"},
                                                    {"BasicResourcePool$AsyncTestIdleResourceTask", "run"}});

// It forgets the proxy first, and then rolls back.
constexpr auto kC3p0Returning = std::to_array<Call>({{"NewPooledConnection", "markClosedProxyConnection"}});

constexpr PoolLibrary kC3p0Pool{.name = "c3p0",
                                .read = read_c3p0_pools,
                                .is_waiting = waits_in_c3p0,
                                .flavour_of = c3p0_flavour,
                                .creating = kC3p0Creating,
                                .returning = kC3p0Returning,
                                .one_lock_per_pool = true,
                                .creates_in_background = true};

constexpr auto kC3p0Packages = std::to_array<std::string_view>({"com.mchange."});

}  // namespace

constexpr Library kC3p0{.name = "c3p0", .packages = kC3p0Packages, .pool = &kC3p0Pool};

}  // namespace dumpsleuth
