#include <array>

#include "analyzers/catalogue/jdbc.h"
#include "analyzers/catalogue/libraries.h"
#include "analyzers/catalogue/reading.h"
#include "analyzers/java/collections.h"

namespace dumpsleuth {
namespace {

constexpr std::string_view kTomcatPool = "jdbc.pool.ConnectionPool";

PoolFlavour tomcat_flavour(Stack /*stack*/ = {}) {
  return jdbc_flavour(
      "Tomcat JDBC pool",
      {.size = "maxActive", .wait_limit = "maxWait=2000", .find_leak = "suspectTimeout=60 with logAbandoned"},
      "jdbc.pool.StatementFacade");
}

// The borrower's facade leads to the connection's chain of interceptors until it is closed.
void read_tomcat_loans(Pool& pool) {
  const JavaObject queue = pool.object["busy"];
  const Listing<JavaObject> busy = elements_of(queue["items.size"].integer() ? queue["items"] : queue);
  for (const JavaObject& connection : busy.items) {
    pool.loans.push_back({.handles = ids_of({connection["handler"]}),
                          .records = {connection.id()},
                          .borrowed_at_ms = connection["timestamp"].integer(),
                          .inner = connection["connection"].id(),
                          .borrow_trace = connection["abandonTrace"]});
  }
  if (busy.complete) pool.in_use = pool.loans.size();
}

Pool read_tomcat_pool(const JavaObject& object) {
  // In the newest releases `poolProperties` is only a view.
  const JavaObject settings = object.first_of({"configurationSnapshot", "poolProperties"});
  const JavaObject idle = object["idle"];
  Pool pool{.flavour = tomcat_flavour(),
            .object = object,
            .endpoint = jdbc_endpoint(settings, settings["name"]),
            .capacity = settings["maxActive"].integer(),
            .idle = idle.first_of({"items.size", "count"}).integer(),
            .max_wait_ms = wait_limit(settings["maxWait"], 1),
            .reclaims_loans = is_set(settings["removeAbandoned"]) && settings["removeAbandonedTimeout"].integer() > 0 &&
                              object["poolCleaner"],
            .chain = {{idle, "", "FairBlockingQueue"}, {object, "idle", "ConnectionPool"}},
            .wait_objects = ids_of({idle["notEmpty"]}),
            .internals = ids_of({object, idle, object["busy"]})};
  // The fair queue gives each waiter a latch of its own.
  for (const JavaObject& latch : elements_of(idle["waiters"]).items) pool.wait_objects.push_back(latch["sync"].id());
  read_tomcat_loans(pool);
  return pool;
}

std::vector<Pool> read_tomcat_pools(const Scene& scene) {
  std::vector<Pool> pools;
  for (const JavaObject& object : all_with(scene, {"busy", "idle", "poolProperties"})) {
    pools.push_back(read_tomcat_pool(object));
    if (is_set(object["closed"])) pools.back().stop = PoolStop::Closed;
  }
  return pools;
}

bool waits_in_tomcat(Stack callers) {
  return starts_in(outside_of(callers, "FairBlockingQueue"), {{kTomcatPool, "borrowConnection"}});
}

// A connection under test is neither busy nor idle, so waiters depend on the tester as on a creator.
constexpr auto kTomcatCreating = std::to_array<Call>({{kTomcatPool, "createConnection"},
                                                      {"jdbc.pool.PooledConnection", "reconnect"},
                                                      {"jdbc.pool.PooledConnection", "validate"}});

constexpr auto kTomcatReturning = std::to_array<Call>({{kTomcatPool, "returnConnection"}, {kTomcatPool, "release"}});

constexpr PoolLibrary kTomcatJdbcPool{.name = "Tomcat JDBC",
                                      .read = read_tomcat_pools,
                                      .is_waiting = waits_in_tomcat,
                                      .flavour_of = tomcat_flavour,
                                      .creating = kTomcatCreating,
                                      .returning = kTomcatReturning,
                                      .always_timed = true};

constexpr auto kTomcatJdbcPackages = std::to_array<std::string_view>({"org.apache.tomcat.jdbc."});

constexpr BootProperties kTomcatJdbcBoot{"org.apache.tomcat.jdbc.pool.", "spring.datasource.tomcat.", "max-active",
                                         "max-wait=2000"};

}  // namespace

constexpr Library kTomcatJdbc{
    .name = "Tomcat JDBC", .packages = kTomcatJdbcPackages, .pool = &kTomcatJdbcPool, .boot = &kTomcatJdbcBoot};

}  // namespace dumpsleuth
