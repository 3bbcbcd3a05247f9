#include <array>

#include "analyzers/catalogue/libraries.h"

namespace dumpsleuth {
namespace {

constexpr auto kJdbcDriversPackages = std::to_array<std::string_view>(
    {"org.postgresql.", "com.mysql.", "org.mariadb.", "oracle.jdbc.", "oracle.net.", "org.h2.",
     "com.microsoft.sqlserver.", "com.ibm.db2.", "net.sourceforge.jtds.", "org.hsqldb.", "org.sqlite."});

constexpr auto kJdbcDriversMarks = std::to_array<Mark>({
    {Meaning::RunsStatement, {"PgStatement", "execute"}},
    {Meaning::RunsStatement, {"PgStatement", "executeBatch"}},
    {Meaning::RunsStatement, {"NativeProtocol", "sendQueryPacket"}},
    {Meaning::RunsStatement, {"MysqlIO", "sqlQueryDirect"}},
    {Meaning::RunsStatement, {"StandardClient", "execute"}},
    {Meaning::RunsStatement, {"OracleStatement", "doExecuteWithTimeout"}},
    {Meaning::RunsStatement, {"SQLServerStatement", "executeStatement"}},
    {Meaning::RunsStatement, {"h2.command.CommandRemote", ""}},
});

}  // namespace

constexpr Library kJdbcDrivers{.name = "the JDBC driver",
                               .packages = kJdbcDriversPackages,
                               .marks = kJdbcDriversMarks,
                               .is_database_driver = true};

}  // namespace dumpsleuth
