#include <algorithm>
#include <array>
#include <limits>
#include <map>

#include "analyzers/catalogue/libraries.h"
#include "analyzers/catalogue/reading.h"
#include "analyzers/java/collections.h"
#include "analyzers/java/values.h"

namespace dumpsleuth {
namespace {

PoolFlavour mongo_flavour(Stack /*stack*/ = {}) {
  return {.type = "MongoDB pool",
          .settings = {.size = "maxPoolSize",
                       .wait_limit = "waitQueueTimeoutMS=2000",
                       .find_leak = "a ConnectionPoolListener, which sees each check-out and check-in",
                       .io_timeout = "connectTimeoutMS and socketTimeoutMS"},
          .client_packages = {"DefaultConnectionPool$PooledConnection"}};
}

// The pool only counts permits. Each check-out makes a wrapper, which is marked when it is closed.
ObjectGroups open_wrappers_by_pool(const Scene& scene) {
  return sift(scene, {"wrapped", "isClosed", "this$0"},
              [](const JavaObject& wrapper) { return is_set(wrapper["isClosed"]) ? 0 : wrapper["this$0"].id(); });
}

std::optional<std::int64_t> permits_taken(const JavaObject& items) {
  const std::optional<std::int64_t> size = items["maxSize"].count();
  const std::optional<std::int64_t> free = items.first_of({"stateAndPermits.permits", "permits.sync.state"}).count();
  return size && free ? std::optional(*size - *free) : std::nullopt;
}

void read_mongo_loans(const Scene& scene, std::span<const JavaObject> wrappers, Pool& pool) {
  const JavaObject items = pool.object["pool"];
  std::map<ObjectId, std::vector<JavaObject>> by_connection;
  for (const JavaObject& wrapper : wrappers) by_connection[wrapper["wrapped"].id()].push_back(wrapper);
  // The wrapper with which the maintenance thread opens a connection is never closed.
  const Listing<JavaObject> available = elements_of(items["available"]);
  for (const JavaObject& connection : available.items) by_connection.erase(connection.id());
  if (available.complete) pool.idle = available.items.size();

  // A connection that is being opened has taken a permit too. Only before 4.3 can it be without a wrapper.
  const bool opens_bare = !pool.object["openConcurrencyLimiter"];
  std::int64_t opening = opens_bare ? threads_in(scene, {{"ConcurrentPool", "ensureMinSize"}}, items) : 0;
  std::vector<Loan> broken;
  for (const auto& [id, own] : by_connection) {
    const JavaObject stream = scene.object(id)["wrapped"];
    const bool is_broken = is_set(stream["isClosed"]);
    if (stream["opened"].integer() == 0) {
      opening += is_broken ? 0 : 1;
    } else {
      (is_broken ? broken : pool.loans).push_back({.handles = ids_of(own), .records = {id}});
    }
  }
  // Last, since they may be garbage that the count leaves no room for.
  pool.loans.insert(pool.loans.end(), broken.begin(), broken.end());
  if (const std::optional<std::int64_t> taken = permits_taken(items)) set_in_use(pool, *taken - opening);
}

Pool read_mongo_pool(const Scene& scene, const JavaObject& object, std::span<const JavaObject> wrappers) {
  const JavaObject items = object["pool"];
  // Older drivers keep the permits in a Semaphore.
  const std::string_view permits_field = items["permits"] ? "permits" : "stateAndPermits";
  const std::string_view blocker_field = items["permits"] ? "sync" : "permitAvailableOrClosedOrPausedCondition";
  const JavaObject permits = items[permits_field];
  const JavaObject limiter = object["openConcurrencyLimiter"];
  Pool pool{
      .flavour = mongo_flavour(),
      .object = object,
      .endpoint = host_and_port(object["serverId.address"]),
      .capacity = items["maxSize"].integer(),
      .max_wait_ms = wait_limit(object["settings.maxWaitTimeMS"], 0),
      .chain = {{permits[blocker_field], "", "ConditionObject"},
                {permits, blocker_field, "StateAndPermits"},
                {items, permits_field, "ConcurrentPool"},
                {object, "pool", "DefaultConnectionPool"}},
      .wait_objects = ids_of({permits[blocker_field], limiter["permitAvailableOrHandedOverOrClosedOrPausedCondition"]}),
      .internals = ids_of({object, items, permits, limiter})};
  if (pool.capacity == std::numeric_limits<std::int32_t>::max()) pool.capacity = -1;
  read_mongo_loans(scene, wrappers, pool);
  return pool;
}

std::vector<Pool> read_mongo_pools(const Scene& scene) {
  std::vector<JavaObject> objects = all_with(scene, {"pool", "settings", "serverId"});
  std::erase_if(objects, [](const JavaObject& object) {
    return is_set(object["pool"].first_of({"closed", "stateAndPermits.closed"}));
  });
  if (objects.empty()) return {};
  ObjectGroups wrappers = open_wrappers_by_pool(scene);
  std::vector<Pool> pools;
  pools.reserve(objects.size());
  for (const JavaObject& object : objects) pools.push_back(read_mongo_pool(scene, object, wrappers[object.id()]));
  return pools;
}

bool waits_in_mongo(Stack callers) {
  if (starts_in(callers, {{"ConcurrentPool", "acquirePermit"}, {"ConcurrentPool$StateAndPermits", "acquirePermit"}})) {
    return has_call(callers, {{"DefaultConnectionPool", ""}});
  }
  // At most maxConnecting connections are opened at once. The rest wait here, some drivers through helper frames.
  const auto is_helper = [](const Frame& frame) {
    return may_be_hidden(frame) || frame.class_name.find(".internal.time.") != std::string_view::npos ||
           matches(frame, {"DefaultConnectionPool$OpenConcurrencyLimiter", "awaitNanos"});
  };
  const Stack outside(std::find_if_not(callers.begin(), callers.end(), is_helper), callers.end());
  return starts_in(outside,
                   {{"DefaultConnectionPool$OpenConcurrencyLimiter", "acquirePermitOrGetAvailableOpenedConnection"}});
}

constexpr auto kMongoCreating = std::to_array<Call>({{"UsageTrackingInternalConnection", "open"}});

// A broken connection is closed before its permit is given back.
constexpr auto kMongoReturning = std::to_array<Call>({{"ConcurrentPool", "release"}});

constexpr PoolLibrary kMongoDbPool{.name = "MongoDB driver",
                                   .read = read_mongo_pools,
                                   .is_waiting = waits_in_mongo,
                                   .flavour_of = mongo_flavour,
                                   .creating = kMongoCreating,
                                   .returning = kMongoReturning,
                                   .counts_returns = true};

constexpr auto kMongoDbPackages = std::to_array<std::string_view>({"com.mongodb.", "org.bson."});

constexpr auto kMongoDbMarks = std::to_array<Mark>({
    {Meaning::AwaitsWork, {"DefaultServerMonitor$ServerMonitorRunnable", "run"}},
    {Meaning::AwaitsWork, {"DefaultServerMonitor$ServerMonitor", "run"}},
    {Meaning::Polls, {"BaseCluster", "selectServer"}},
    {Meaning::Polls, {"BaseCluster", "getDescription"}},
});

}  // namespace

constexpr Library kMongoDb{
    .name = "the MongoDB driver", .packages = kMongoDbPackages, .marks = kMongoDbMarks, .pool = &kMongoDbPool};

}  // namespace dumpsleuth
