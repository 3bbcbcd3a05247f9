#include "analyzers/privacy/allowed_text.h"

#include <array>
#include <random>
#include <utility>
#include <vector>

#include "analyzers/privacy/secrets.h"
#include "testing/catch.h"

namespace dumpsleuth {
namespace {

using TextCases = std::vector<std::pair<std::string, std::string>>;

void check_allowed(TextKind kind, const TextCases& cases) {
  for (const auto& [text, allowed] : cases) {
    INFO(text);
    CHECK(allowed_text(kind, text).value_or("nothing") == allowed);
    if (allowed != "nothing") CHECK(allowed_text(kind, allowed).value_or("nothing") == allowed);
  }
}

TEST_CASE("of a URL only the scheme, hosts and ports are kept") {
  check_allowed(
      TextKind::Url,
      {
          {"jdbc:postgresql://db:5432/shop?user=ann@example.com&password=x", "jdbc:postgresql://db:5432"},
          {"jdbc:p6spy:oracle:thin:app/hunter2@db.example:1521/A", "jdbc:p6spy:oracle:thin:@db.example:1521"},
          {"jdbc:log4jdbc:oracle:thin:app/\"hun@ter\"@//db:1521/A", "jdbc:log4jdbc:oracle:thin:@db:1521"},
          {"jdbc:oracle:thin:app/hunter2@db:1521:orcl", "jdbc:oracle:thin:@db:1521"},
          {"jdbc:oracle:thin:app/x@(DESCRIPTION=(ADDRESS=(HOST=db)(PORT=1521)))", "jdbc:oracle:thin:@db:1521"},
          {"jdbc:otel:mysql://app:hun/ter?2@a:1,b:2/shop", "jdbc:otel:mysql://a:1,b:2"},
          {"jdbc:mysql://address=(host=db)(password=p@ss)(port=1)/a", "jdbc:mysql://db:1"},
          {"jdbc:mysql://[::1]:3306/a", "jdbc:mysql://[::1]:3306"},
          {"jdbc:sqlserver://db\\prod;user=ann;password={a@b}", "jdbc:sqlserver://db"},
          {"jdbc:sqlserver://;serverName=db;password=a@b", "jdbc:sqlserver://db"},
          {"jdbc:db2://db:50000/shop:user=ann;password=a@b;", "jdbc:db2://db:50000"},
          {"jdbc:teradata://db/USER=ann,PASSWORD=a@b", "jdbc:teradata://db"},
          {"jdbc:h2:mem:ann;PASSWORD=a@b", "jdbc:h2:mem"},
          {"jdbc:sqlite:/home/ann/shop.db", "jdbc:sqlite"},
          {"jdbc:vendor:ann:hunter2@db:7000", "jdbc:vendor:@db:7000"},
          {"amqp://app:123/4@mq", "amqp://mq"},
          {"redis://:aHVudGVy==@cache:6379/0", "redis://cache:6379"},
          {"redis://app:a@b=c@cache", "redis://"},
          {"redis://app:hunter2", "redis://"},
          {"https://example.com/users/ann@b.org", "https://example.com"},
          {"ann/hunter2", "nothing"},
      });
}

TEST_CASE("a pool's key is kept only where it is an endpoint") {
  check_allowed(TextKind::PoolKey, {{"cache.example.com:7000", "cache.example.com:7000"},
                                    {"10.0.0.1:7000", "10.0.0.1:7000"},
                                    {"db1:5432", "db1:5432"},
                                    {"ann:hunter2@files.example:22", "files.example:22"},
                                    {"sftp://ann:hunter2@files/home/ann", "sftp://files"},
                                    {"tenant:hunter2", "nothing"},
                                    {"tenant:4821", "nothing"},
                                    {"ann@example.com", "nothing"},
                                    {"ann", "nothing"}});
}

TEST_CASE("other texts are kept only where they are what their reader takes them for") {
  check_allowed(TextKind::Host, {{"db.example", "db.example"}, {"::1", "::1"}, {"ann:hunter2@db", "nothing"}});
  check_allowed(TextKind::JarPath, {{"/home/ann/jedis-2.9.1.jar", "jedis-2.9.1.jar"}, {"/home/ann/a.zip", "nothing"}});
  check_allowed(TextKind::SqlState, {{"08001", "08001"}, {"no login for ann", "nothing"}});
  check_allowed(TextKind::StackTrace, {{"java.lang.Exception: hunter2\r\n\tat a.B.c(B.java:7)\r\n\tat password=x()\n",
                                        "\tat a.B.c(B.java:7)\n"}});
  check_allowed(TextKind::CodeName, {{"a.B$1", "a.B$1"}, {"password=hunter2", "nothing"}});
  check_allowed(TextKind::PoolName, {{"billing pool", "billing pool"}, {"jdbc:mysql://ann:x@db/a", "jdbc:mysql://db"}});
}

TEST_CASE("of a thread's name only what its factory gave it is kept") {
  for (const char* name :
       {"main", "pool-1-thread-3", "http-nio-127.0.0.1-8080-exec-12", "DubboServerHandler-10.0.0.1:20880-thread-7",
        "HikariPool-1 connection adder", "billing-pool:housekeeper", "qtp1234567890-17", "XNIO-1 task-3",
        "lettuce-nioEventLoop-4-1", "ForkJoinPool.commonPool-worker-9", "New I/O worker #2", "Ledger Import Worker 3",
        "RMI TCP Connection(3)-10.0.0.5", "s3-uploader", "Signal Dispatcher", "订单导入-1", ""}) {
    check_allowed(TextKind::ThreadName, {{name, name}});
  }
  check_allowed(TextKind::ThreadName, {
                                          {"http-exec-1 POST /checkout?card=4111111111111111", "http-exec-1"},
                                          {"worker-2 Ann Smith", "worker-2"},
                                          {"worker-2 4711", "worker-2"},
                                          {"worker-2-ann.smith", "worker-2"},
                                          {"worker-2-user-ann-7", "worker-2"},
                                          {"worker-2[user=ann]", "worker-2"},
                                          {"query-1: SELECT 1 FROM t WHERE ssn = '078-05-1120'", "query-1"},
                                          {"Export for Ann Smith 3", "Export"},
                                          {"sftp-acme:hunter2", "sftp-acme"},
                                          {"imap-sync-ann.smith@example.com", "imap-sync"},
                                          {"ann.smith@example.com", ""},
                                          {"sms-555-123-4567-sender", "sms-*-*-*-sender"},
                                          {"ws-x7Kq2Lm9Zp-reader-1", "ws-*-reader-1"},
                                          {"job-123e4567-e89b-12d3-a456-426614174000", "job"},
                                          {"Handling GET /users/ann from 10.0.0.9 : qtp123-45", "qtp123-45"},
                                          {"C3P0PooledConnectionPoolManager[identityToken->z8kf|1b2c]-HelperThread-#0",
                                           "C3P0PooledConnectionPoolManager*-HelperThread-#0"},
                                      });
}

TEST_CASE("a stem is its own stem, whatever the name") {
  constexpr auto kPieces = std::to_array<std::string_view>(
      {"worker", "ann", "for", "session", "1", "8080", "12345678", "x7Kq2Lm9", "-", "-", " ",
       " ",      ".",   ":",   "[",       "]", "/",    "=",        "@",        "*", "é", "qtp"});
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    std::string name;
    for (std::size_t count = random() % 12; count > 0; --count) name += kPieces[random() % kPieces.size()];
    const std::string stem = allowed_text(TextKind::ThreadName, name).value();
    INFO(name);
    REQUIRE(allowed_text(TextKind::ThreadName, stem).value() == stem);
  }
}

TEST_CASE("a report shows a thread's name without session ids, e-mail addresses and card numbers") {
  const TextCases cases{
      {"exec-1 GET /a?session_id=abc&card=4111111111111111&n=2", "exec-1 GET /a?session_id=***&card=***&n=2"},
      {"exec-1 /cart;jsessionid=abc", "exec-1 /cart;jsessionid=***"},
      {"exec-1 PHPSESSID=abc sid=abc", "exec-1 PHPSESSID=*** sid=***"},
      {"exec-1 /sessions/123e4567-e89b-12d3-a456-426614174000/cart", "exec-1 /sessions/***/cart"},
      {"exec-1 session k3J9x0PqL2", "exec-1 session ***"},
      {"ws-5D1A90C3E7B84F26A0C9D3B17E52F6A8-1", "ws-***-1"},
      {"exec-1 /users/ann-lee.smith%40example.org/cart", "exec-1 /users/***/cart"},
      {"imap-2-ann.smith-lee@example.co.uk", "imap-2-***"},
      {"pay-3 3782 822463 10005 and 4111-1111-1111-1111", "pay-3 *** and ***"},
  };
  for (const auto& [name, shown] : cases) CHECK(without_personal_data(name) == shown);
  for (const char* name :
       {"session-cleaner-1", "session-12", "SessionTracker", "Timer-1700000000000", "qtp2049817761-23",
        "acceptor-0@5e3a-ServerConnector@1f", "cluster-65a1b2c3d4e5f60718293a4b-db.example:27017"}) {
    CHECK(without_personal_data(name) == name);
  }
}

}  // namespace
}  // namespace dumpsleuth
