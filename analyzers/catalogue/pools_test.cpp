#include <string>
#include <utility>
#include <vector>

#include "analyzers/scene/stack_reader.h"
#include "analyzers/waits/pools/find_pools.h"
#include "parsers/heap/fact_heap.h"
#include "testing/catch.h"

// What no capture of a released library shows. The captures themselves are replayed by the tests of the whole analysis.
namespace dumpsleuth {
namespace {

class PoolHeap {
 public:
  using Fields = std::vector<std::pair<std::string_view, Value>>;

  // An object of a class that has just these fields.
  Value add(std::string_view class_name, const Fields& fields) {
    HeapClass& type = heap_.add_class(class_name, ++last_id_);
    type.layout_known = true;
    const ObjectId id = ++last_id_;
    heap_.object(id).type = &type;
    for (const auto& [name, value] : fields) {
      type.fields.push_back(heap_.keep(name));
      heap_.set_field(id, name, value);
    }
    return Value::reference(id);
  }

  Value text(std::string content) { return Value::reference(heap_.add_text(std::move(content))); }

  Value list(const std::vector<Value>& elements) {
    const Value array = add("java.lang.Object[]", {});
    for (const Value& element : elements) heap_.object(array.bits).elements.push_back(element.bits);
    heap_.object(array.bits).references_complete = true;
    return add("java.util.concurrent.CopyOnWriteArrayList", {{"array", array}});
  }

  void add_hikari(const std::vector<Value>& entries, bool closed = false) {
    const Value bag = add("x.b", {{"sharedList", list(entries)}, {"closed", Value::integer(closed ? 1 : 0)}});
    const Value config = add("x.c", {{"maxPoolSize", Value::integer(2)},
                                     {"jdbcUrl", text("jdbc:mysql://app:hunter2@db/shop?password=hunter2")}});
    add("x.a", {{"connectionBag", bag},
                {"poolState", Value::integer(0)},
                {"config", config},
                {"connectionTimeout", Value::integer(30'000)}});
  }

  std::vector<Pool> pools() const {
    return find_pools({.catalogue = &Catalogue::full(), .heap = &heap_, .sieve = &heap_});
  }

 private:
  FactHeap heap_;
  ObjectId last_id_ = 0;
};

std::vector<Pool> pools_of_waiter(const std::vector<Frame>& callers) {
  std::vector<Frame> stack{{"java.lang.Object", "wait"}};
  stack.insert(stack.end(), callers.begin(), callers.end());
  Scene scene{.catalogue = &Catalogue::full()};
  scene.threads.push_back(
      {.stack = stack, .reading = StackReader().read(stack, ThreadState::Waiting, "", false, nullptr)});
  return find_pools(scene);
}

}  // namespace

TEST_CASE("a pool is read by its fields whatever its classes are called, and only an open proxy is a handle") {
  PoolHeap heap;
  const Value connection = heap.add("x.d", {});
  const Value entry = heap.add("x.e", {{"state", Value::integer(1)}, {"connection", connection}});
  heap.add("x.f", {{"poolEntry", entry}, {"delegate", heap.add("x.closed", {})}});
  const Value open = heap.add("x.f", {{"poolEntry", entry}, {"delegate", connection}});
  heap.add_hikari({entry, heap.add("x.e", {{"state", Value::integer(0)}})});

  const std::vector<Pool> pools = heap.pools();
  REQUIRE(pools.size() == 1);
  CHECK(pools[0].endpoint == "jdbc:mysql://db");
  CHECK(pools[0].capacity == 2);
  CHECK(pools[0].in_use == 1);
  CHECK(pools[0].idle == 1);
  CHECK(pools[0].gaps.empty());
  REQUIRE(pools[0].loans.size() == 1);
  CHECK(pools[0].loans[0].handles == std::vector{open.bits});
}

TEST_CASE("an unknown layout leaves the number of loans open, with a doubt") {
  PoolHeap heap;
  SECTION("HikariCP") { heap.add_hikari({heap.add("x.e", {{"renamedState", Value::integer(1)}})}); }
  SECTION("Druid") { heap.add("x.a", {{"poolingCount", Value::integer(0)}, {"notEmpty", heap.add("x.b", {})}}); }
  SECTION("c3p0") { heap.add("x.a", {{"rp", heap.add("x.b", {})}, {"checkoutTimeout", Value::integer(0)}}); }
  SECTION("Tomcat JDBC") {
    const Value other = heap.add("x.b", {});
    heap.add("x.a", {{"busy", other}, {"idle", other}, {"poolProperties", other}});
  }
  const std::vector<Pool> pools = heap.pools();
  REQUIRE(pools.size() == 1);
  CHECK_FALSE(pools[0].in_use);
  CHECK_FALSE(pools[0].gaps.empty());
}

TEST_CASE("a closed pool is left out") {
  PoolHeap heap;
  heap.add_hikari({heap.add("x.e", {{"state", Value::integer(1)}})}, true);
  CHECK(heap.pools().empty());
}

TEST_CASE("a Druid wrapper that is being closed is no loan once the pool has its connection back") {
  PoolHeap heap;
  const Value pool = heap.add("x.a", {{"poolingCount", Value::integer(1)},
                                      {"notEmpty", heap.add("x.b", {})},
                                      {"maxActive", Value::integer(1)},
                                      {"activeCount", Value::integer(0)}});
  heap.add("x.c", {{"holder", heap.add("x.d", {{"dataSource", pool}})}, {"ownerThread", Value::reference(0)}});
  const std::vector<Pool> pools = heap.pools();
  REQUIRE(pools.size() == 1);
  CHECK(pools[0].in_use == 0);
  CHECK(pools[0].loans.empty());
}

TEST_CASE("commons-pool2 reclaims and refills only as its settings say") {
  const std::int64_t on = GENERATE(0, 1);
  PoolHeap heap;
  heap.add("x.a", {{"idleObjects", heap.add("x.b", {})},
                   {"maxTotal", Value::integer(1)},
                   {"minIdle", Value::integer(on)},
                   {"evictor", heap.add("x.c", {})},
                   {"abandonedConfig", heap.add("x.d", {{"removeAbandonedOnBorrow", Value::integer(on)}})}});
  const Pool pool = heap.pools().at(0);
  CHECK(pool.refills == (on == 1));
  CHECK(pool.reclaims_on_borrow == (on == 1));
  CHECK_FALSE(pool.reclaims_loans);
  CHECK_FALSE(pool.upkeep_unstated);
}

TEST_CASE("a stack alone names the library and its settings") {
  struct Case {
    std::vector<Frame> callers;
    std::string_view type;
    std::string_view wait_limit;
  };
  const std::vector<Case> cases{
      {{{"shaded.com.zaxxer.hikari.util.ConcurrentBag", "borrow"}}, "HikariPool", "connectionTimeout=2000"},
      {{{"com.zaxxer.hikari.util.ConcurrentBag", "borrow"}, {"org.springframework.jdbc.core.JdbcTemplate", "execute"}},
       "HikariPool",
       "connectionTimeout=2000 (in Spring Boot, spring.datasource.hikari.connection-timeout=2000)"},
      {{{"org.apache.tomcat.dbcp.pool.impl.GenericObjectPool", "borrowObject"},
        {"org.apache.tomcat.dbcp.dbcp.PoolingDataSource", "getConnection"}},
       "BasicDataSource",
       "maxWait=2000"},
      {{{"org.apache.http.impl.conn.tsccm.WaitingThread", "await"},
        {"org.apache.http.impl.conn.tsccm.ConnPoolByRoute", "getEntryBlocking"}},
       "ThreadSafeClientConnManager",
       "http.conn-manager.timeout=2000"},
      {{{"org.apache.http.pool.AbstractConnPool", "getPoolEntryBlocking"},
        {"org.apache.http.impl.conn.PoolingClientConnectionManager", "leaseConnection"}},
       "PoolingClientConnectionManager",
       "http.conn-manager.timeout=2000"},
  };
  for (const Case& one : cases) {
    const std::vector<Pool> pools = pools_of_waiter(one.callers);
    REQUIRE(pools.size() == 1);
    CHECK(pools[0].flavour.type == one.type);
    CHECK(pools[0].flavour.settings.wait_limit == one.wait_limit);
    CHECK(pools[0].waiters.size() == 1);
  }
}

TEST_CASE("other waits in the same libraries are not waits for a pool") {
  CHECK(pools_of_waiter({{"com.alibaba.druid.pool.DruidDataSource$CreateConnectionThread", "run"}}).empty());
  CHECK(pools_of_waiter({{"org.apache.hc.core5.concurrent.BasicFuture", "get"}, {"com.shop.Prices", "fetch"}}).empty());
  CHECK(pools_of_waiter({{"com.shop.WorkerPool", "borrowTask"}}).empty());
}

TEST_CASE("a nested class is a pool by its own name") {
  CHECK(pools_of_waiter({{"com.shop.ImportJob$ParserPool", "acquire"}}).size() == 1);
  CHECK(pools_of_waiter({{"com.shop.Shop$WorkerPool", "take"}}).empty());
}

TEST_CASE("a pool that only resembles a library's is not given that library's advice") {
  const std::vector<Pool> pools = pools_of_waiter({{"com.shop.ConnectionPool", "borrowConnection"}});
  REQUIRE(pools.size() == 1);
  CHECK(pools[0].library->name == "other");
  CHECK(pools[0].flavour.settings.wait_limit.empty());
}

}  // namespace dumpsleuth
