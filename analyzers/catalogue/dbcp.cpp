#include <array>

#include "analyzers/catalogue/jdbc.h"
#include "analyzers/catalogue/libraries.h"
#include "analyzers/catalogue/reading.h"

namespace dumpsleuth {
namespace {

PoolFlavour dbcp_flavour(bool is_dbcp2) {
  if (!is_dbcp2) {
    return jdbc_flavour(
        "BasicDataSource",
        {.size = "maxActive",
         .wait_limit = "maxWait=2000",
         .find_leak = record_borrowers_with("logAbandoned and removeAbandoned with removeAbandonedTimeout=86400")},
        ".dbcp.Delegating");
  }
  return jdbc_flavour("BasicDataSource",
                      {.size = "maxTotal",
                       .wait_limit = "maxWaitMillis=2000",
                       .find_leak = record_borrowers_with(
                           "logAbandoned and removeAbandonedOnBorrow with removeAbandonedTimeout=86400")},
                      ".dbcp2.Delegating");
}

// Given a JMX name, as under Tomcat, DBCP 2 registers each connection. The MBean server is no borrower.
void add_mbeans_to_records(const Scene& scene, Pool& pool) {
  if (pool.loans.empty()) return;
  ObjectGroups mbeans = sift(scene, {"resource", "mbeanInfo"}, [](const JavaObject& mbean) {
    return mbean["resource"].is_a("PoolableConnection") ? mbean["resource"].id() : 0;
  });
  for (Loan& loan : pool.loans) {
    for (const JavaObject& mbean : mbeans[loan.handles.front()]) loan.records.push_back(mbean.id());
  }
}

bool adopt_dbcp_pool(const Scene& scene, const JavaObject& factory, Pool& pool) {
  const JavaObject connections = factory.first_of({"connectionFactory", "_connFactory"});
  if (!connections || factory.first_of({"validationQuery", "_validationQuery"}).is_absent()) return false;
  const JavaObject data_source = connections.first_of({"dataSource", "_source"});
  pool.endpoint = jdbc_endpoint(data_source ? data_source : connections);
  pool.flavour = dbcp_flavour(pool.object["_maxActive"].integer() == std::nullopt);
  add_mbeans_to_records(scene, pool);
  for (Loan& loan : pool.loans) loan.inner = driver_connection(scene.object(loan.handles.front()));
  return true;
}

PoolFlavour dbcp_flavour_of(Stack stack) { return dbcp_flavour(has_class_with(stack, ".pool2.")); }

constexpr PoolClient kDbcpClient{".dbcp", adopt_dbcp_pool, dbcp_flavour_of};

constexpr auto kDbcpPackages = std::to_array<std::string_view>({"dbcp.", "dbcp2."});

constexpr BootProperties kDbcpBoot{"org.apache.commons.dbcp2.", "spring.datasource.dbcp2.", "max-total",
                                   "max-wait-millis=2000"};

}  // namespace

constexpr Library kDbcp{.name = "DBCP", .packages = kDbcpPackages, .client = &kDbcpClient, .boot = &kDbcpBoot};

}  // namespace dumpsleuth
