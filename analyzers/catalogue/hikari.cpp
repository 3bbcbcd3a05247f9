#include <array>
#include <limits>
#include <unordered_set>

#include "analyzers/catalogue/jdbc.h"
#include "analyzers/catalogue/libraries.h"
#include "analyzers/catalogue/reading.h"
#include "analyzers/grouping.h"
#include "analyzers/java/collections.h"

namespace dumpsleuth {
namespace {

constexpr std::int64_t kEntryIdle = 0;
constexpr std::int64_t kEntryInUse = 1;
constexpr std::int64_t kPoolSuspended = 1;

PoolFlavour hikari_flavour(Stack /*stack*/ = {}) {
  return jdbc_flavour(
      "HikariPool",
      {.size = "maximumPoolSize", .wait_limit = "connectionTimeout=2000", .find_leak = "leakDetectionThreshold=60000"},
      "hikari.pool.HikariProxy");
}

// A former borrower still reaches the entry, through its thread's list or a closed proxy. Only an open proxy counts.
ObjectGroups open_proxies_by_entry(const Scene& scene) {
  return sift(scene, {"poolEntry", "delegate"}, [](const JavaObject& proxy) {
    const JavaObject entry = proxy["poolEntry"];
    return proxy["delegate"].id() == entry["connection"].id() ? entry.id() : 0;
  });
}

// Those of the entries that a thread has in a local while it borrows or returns.
std::unordered_set<ObjectId> entries_in_transit(const Scene& scene, std::span<const JavaObject> entries) {
  if (entries.empty()) return {};
  IdMap<bool> is_entry(entries.size());
  for (const JavaObject& entry : entries) is_entry.add(entry.id(), true);
  std::unordered_set<ObjectId> found;
  for (const Thread& thread : scene.threads) {
    if (thread.roots == nullptr) continue;
    for (const Local& local : thread.roots->locals) {
      if (is_entry.contains(local.object) &&
          has_call(thread.stack, {{"HikariPool", "getConnection"}, {"PoolEntry", "recycle"}})) {
        found.insert(local.object);
      }
    }
  }
  return found;
}

// Counts the entries, and returns those in use.
std::vector<JavaObject> count_hikari_entries(Pool& pool) {
  const Listing<JavaObject> entries = elements_of(pool.object["connectionBag.sharedList"]);
  std::vector<JavaObject> lent;
  std::int64_t idle = 0;
  for (const JavaObject& entry : entries.items) {
    const std::optional<std::int64_t> state = entry["state"].integer();
    if (!state) return {};
    idle += state == kEntryIdle ? 1 : 0;
    if (state == kEntryInUse) {
      lent.push_back(entry);
    } else {
      pool.internals.push_back(entry.id());
    }
  }
  if (entries.complete) {
    pool.in_use = lent.size();
    pool.idle = idle;
  }
  return lent;
}

void read_hikari_loans(const Scene& scene, Pool& pool) {
  const std::vector<JavaObject> lent = count_hikari_entries(pool);
  if (lent.empty()) return;
  ObjectGroups proxies = open_proxies_by_entry(scene);
  const std::vector<JavaObject> bare =
      filtered(lent, [&](const JavaObject& entry) { return !proxies.contains(entry.id()); });
  const std::unordered_set<ObjectId> in_transit = entries_in_transit(scene, bare);
  for (const JavaObject& entry : lent) {
    // An entry with no proxy is being tested for its borrower, or else the proxy was lost and collected.
    if (proxies.contains(entry.id()) || in_transit.contains(entry.id())) {
      const std::vector<JavaObject>& open = proxies[entry.id()];
      pool.loans.push_back({.handles = ids_of(open),
                            .records = {entry.id()},
                            .inner = entry["connection"].id(),
                            .borrow_trace = open.empty() ? JavaObject() : open.front()["leakTask.exception"]});
    } else {
      pool.loans.push_back({.inner = entry["connection"].id(), .is_collected = true});
      pool.internals.push_back(entry.id());
    }
  }
}

void read_hikari_suspension(Pool& pool) {
  const JavaObject lock = pool.object["suspendResumeLock"];
  const JavaObject permits = lock["acquisitionSemaphore"];
  if (!permits["sync"]) return;
  pool.wait_objects.push_back(permits["sync"].id());
  if (pool.object["poolState"].integer() != kPoolSuspended) return;
  pool.stop = PoolStop::Suspended;
  pool.chain = {{permits["sync"], "", "FairSync"},
                {permits, "sync", "Semaphore"},
                {lock, "acquisitionSemaphore", "SuspendResumeLock"},
                {pool.object, "suspendResumeLock", "HikariPool"}};
}

Pool read_hikari_pool(const Scene& scene, const JavaObject& object) {
  const JavaObject bag = object["connectionBag"];
  // Before 2.6, borrowers wait on a synchronizer of the library's own.
  const std::string_view queue_field = bag["synchronizer"] ? "synchronizer" : "handoffQueue";
  const JavaObject queue = bag[queue_field];
  const std::string_view blocker_field = bag["synchronizer"] ? "synchronizer" : "transferer";
  const JavaObject blocker = queue[blocker_field];
  const JavaObject config = object["config"];
  Pool pool{.flavour = hikari_flavour(),
            .object = object,
            .endpoint = jdbc_endpoint(config["jdbcUrl"] ? config : object["dataSource"], object["poolName"]),
            .capacity = config["maxPoolSize"].integer(),
            .max_wait_ms = object["connectionTimeout"].integer(),
            .chain = {{blocker, "", "TransferQueue"},
                      {queue, blocker_field, "SynchronousQueue"},
                      {bag, queue_field, "ConcurrentBag"},
                      {object, "connectionBag", "HikariPool"}},
            .wait_objects = ids_of({blocker}),
            .internals = ids_of({object, bag, queue, bag["sharedList"]})};
  // This is how the library keeps a timeout of 0.
  if (pool.max_wait_ms >= std::numeric_limits<std::int32_t>::max()) pool.max_wait_ms = kNoTimeout;
  const JavaObject failure = object["lastConnectionFailure"];
  pool.last_error = pool_error(failure.is_a("AtomicReference") ? failure["value"] : failure);
  read_hikari_suspension(pool);
  read_hikari_loans(scene, pool);
  return pool;
}

std::vector<Pool> read_hikari_pools(const Scene& scene) {
  std::vector<Pool> pools;
  for (const JavaObject& object : all_with(scene, {"connectionBag", "poolState"})) {
    if (!is_set(object["connectionBag.closed"])) pools.push_back(read_hikari_pool(scene, object));
  }
  return pools;
}

constexpr auto kHikariSuspended = std::to_array<Call>({{"SuspendResumeLock", "acquire"}});

bool waits_in_hikari(Stack callers) {
  return starts_with_calls(outside_of(callers, "QueuedSequenceSynchronizer"), {{"ConcurrentBag", "borrow"}}) ||
         starts_in(callers, {kHikariSuspended.front()});
}

constexpr auto kHikariCreating =
    std::to_array<Call>({{"PoolBase", "newConnection"}, {"HikariPool", "createPoolEntry"}});

constexpr auto kHikariBackingOff = std::to_array<Call>({{"HikariPool$PoolEntryCreator", "call"}});

constexpr PoolLibrary kHikariPool{.name = "HikariCP",
                                  .read = read_hikari_pools,
                                  .is_waiting = waits_in_hikari,
                                  .flavour_of = hikari_flavour,
                                  .creating = kHikariCreating,
                                  .backing_off = kHikariBackingOff,
                                  .suspended = kHikariSuspended,
                                  .one_lock_per_pool = true,
                                  .always_timed = true,
                                  .creates_in_background = true};

constexpr auto kHikariPackages = std::to_array<std::string_view>({"com.zaxxer.", "hikari."});

constexpr BootProperties kHikariBoot{"com.zaxxer.hikari.", "spring.datasource.hikari.", "maximum-pool-size",
                                     "connection-timeout=2000"};

}  // namespace

constexpr Library kHikari{.name = "HikariCP", .packages = kHikariPackages, .pool = &kHikariPool, .boot = &kHikariBoot};

}  // namespace dumpsleuth
