#include <algorithm>
#include <array>

#include "analyzers/catalogue/catalogue.h"
#include "analyzers/catalogue/jdbc.h"
#include "analyzers/catalogue/libraries.h"
#include "analyzers/catalogue/reading.h"

namespace dumpsleuth {
namespace {

PoolFlavour druid_flavour(Stack /*stack*/ = {}) {
  return jdbc_flavour("DruidDataSource",
                      {.size = "maxActive",
                       .wait_limit = "maxWait=2000",
                       .find_leak = record_borrowers_with("removeAbandoned with removeAbandonedTimeout=86400")},
                      "druid.pool.DruidPooled");
}

// The pool only counts its loans. A wrapper lets go of its holder when it is closed.
ObjectGroups open_wrappers_by_data_source(const Scene& scene) {
  return sift(scene, {"holder", "ownerThread"}, [](const JavaObject& wrapper) {
    const JavaObject holder = wrapper["holder"];
    return holder && !is_set(holder["discard"]) && !is_set(wrapper["abandoned"]) ? holder["dataSource"].id() : 0;
  });
}

// Once a wrapper is collected, nothing ties its connection to the pool. One that a thread has bare may be that one.
void add_unwrapped_loans(const Scene& scene, Pool& pool) {
  for (const Thread& thread : scene.threads) {
    if (std::ssize(pool.loans) >= pool.in_use) return;
    if (thread.roots == nullptr || has_class_with(thread.stack, "druid.pool.")) continue;
    for (const Local& local : thread.roots->locals) {
      const std::string_view type = JavaObject(*scene.sieve, local.object).class_name();
      const Library* library = type.find("Connection") != type.npos ? scene.catalogue->library_of(type) : nullptr;
      if (library == nullptr || !library->is_database_driver ||
          std::ranges::count(pool.loans, local.object, &Loan::inner) > 0)
        continue;
      pool.loans.push_back({.inner = local.object, .is_collected = true});
      pool.gaps.insert(Gap::LoansNotListed);
      break;
    }
  }
}

Pool read_druid_pool(const Scene& scene, const JavaObject& object, std::span<const JavaObject> wrappers) {
  Pool pool{.flavour = druid_flavour(),
            .object = object,
            .endpoint = jdbc_endpoint(object, object["name"]),
            .capacity = object["maxActive"].integer(),
            .idle = object["poolingCount"].integer(),
            .max_wait_ms = wait_limit(object["maxWait"], 1),
            .reclaims_loans = is_set(object["removeAbandoned"]),
            .refills = is_set(object["keepAlive"]) && object["minIdle"].integer() > 0,
            .last_error = pool_error(object["createError"]),
            .chain = {{object["notEmpty"], "", "ConditionObject"}, {object, "notEmpty", "DruidDataSource"}},
            .wait_objects = ids_of({object["notEmpty"]}),
            .internals = ids_of({object, object["activeConnections"]})};
  // From 1.2.12 the pool passes timeouts of its own to the driver.
  if (object["socketTimeout"].integer()) pool.flavour.settings.io_timeout = "Druid's connectTimeout and socketTimeout";
  for (const JavaObject& wrapper : wrappers) {
    pool.loans.push_back({.handles = {wrapper.id()},
                          .records = {wrapper["holder"].id()},
                          .borrowed_at_ms = wrapper["connectedTimeMillis"].integer(),
                          .inner = driver_connection(wrapper["holder.conn"]),
                          .borrow_trace = wrapper["connectStackTrace"]});
  }
  set_in_use(pool, object["activeCount"].count());
  add_unwrapped_loans(scene, pool);
  const ObjectId demand = object["empty"].id();
  pool.creator_is_parked = demand != 0 && std::ranges::any_of(scene.threads, [&](const Thread& thread) {
                             return thread.blocker.id() == demand;
                           });
  return pool;
}

std::vector<Pool> read_druid_pools(const Scene& scene) {
  std::vector<JavaObject> objects = all_with(scene, {"poolingCount", "notEmpty"});
  std::erase_if(objects, [](const JavaObject& object) { return is_set(object["closed"]); });
  if (objects.empty()) return {};
  ObjectGroups wrappers = open_wrappers_by_data_source(scene);
  std::vector<Pool> pools;
  pools.reserve(objects.size());
  for (const JavaObject& object : objects) pools.push_back(read_druid_pool(scene, object, wrappers[object.id()]));
  return pools;
}

bool waits_in_druid(Stack callers) {
  return starts_in(callers, {{"DruidDataSource", "takeLast"}, {"DruidDataSource", "pollLast"}});
}

constexpr auto kDruidCreating = std::to_array<Call>({{"DruidAbstractDataSource", "createPhysicalConnection"}});

constexpr auto kDruidBackingOff = std::to_array<Call>(
    {{"DruidDataSource$CreateConnectionThread", "run"}, {"DruidDataSource$CreateConnectionTask", "runInternal"}});

constexpr auto kDruidReturning =
    std::to_array<Call>({{"DruidDataSource", "recycle"}, {"DruidDataSource", "discardConnection"}});

constexpr PoolLibrary kDruidPool{.name = "Druid",
                                 .read = read_druid_pools,
                                 .is_waiting = waits_in_druid,
                                 .flavour_of = druid_flavour,
                                 .creating = kDruidCreating,
                                 .backing_off = kDruidBackingOff,
                                 .returning = kDruidReturning,
                                 .counts_returns = true,
                                 .one_lock_per_pool = true,
                                 .creates_in_background = true};

constexpr auto kDruidPackages = std::to_array<std::string_view>({"com.alibaba.druid."});

constexpr BootProperties kDruidBoot{"com.alibaba.druid.", "spring.datasource.druid.", "max-active", "max-wait=2000"};

}  // namespace

constexpr Library kDruid{.name = "Druid", .packages = kDruidPackages, .pool = &kDruidPool, .boot = &kDruidBoot};

}  // namespace dumpsleuth
