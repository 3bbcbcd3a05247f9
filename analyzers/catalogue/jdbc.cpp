#include "analyzers/catalogue/jdbc.h"

#include <utility>

namespace dumpsleuth {

PoolFlavour jdbc_flavour(std::string_view type, PoolSettings settings, std::string_view wrappers) {
  if (settings.io_timeout.empty()) {
    settings.io_timeout = "the JDBC driver's connect and read timeouts (connectTimeout and socketTimeout in most)";
  }
  // Not the drivers' whole packages, in which their own cleaner and server threads run.
  return {.type = std::string(type),
          .settings = std::move(settings),
          .client_packages = {wrappers, "org.postgresql.jdbc", "com.mysql.cj.protocol.", "com.mysql.jdbc.MysqlIO",
                              "org.mariadb.jdbc.", "oracle.jdbc.driver.T4C", "com.microsoft.sqlserver.jdbc.SQLServer",
                              "com.ibm.db2.jcc.am.", "net.sourceforge.jtds.", "org.h2.jdbc."},
          .is_jdbc = true};
}

std::optional<std::string> jdbc_endpoint(const JavaObject& source, const JavaObject& name) {
  const std::optional<std::string> url =
      source.first_of({"jdbcUrl", "url", "connectionString", "connectionUri", "_connectUri"}).text(TextKind::Url);
  const std::optional<std::string> configured_name = name.text(TextKind::PoolName);
  return url ? url : configured_name;
}

ObjectId driver_connection(JavaObject connection) {
  constexpr int kMostWrappers = 4;
  for (int depth = 0; depth < kMostWrappers; ++depth) {
    const bool is_wrapper = connection.is_a("DelegatingConnection") || connection.is_a("ConnectionProxyImpl");
    const JavaObject inner = is_wrapper ? connection.first_of({"connection", "_conn"}) : JavaObject();
    if (!inner) break;
    connection = inner;
  }
  return connection.id();
}

std::string record_borrowers_with(std::string_view settings) {
  return std::string(settings) +
         ", then another heap dump, which will show where each was borrowed. Keep that time long: when it passes, the "
         "pool closes connections that are still in use";
}

}  // namespace dumpsleuth
