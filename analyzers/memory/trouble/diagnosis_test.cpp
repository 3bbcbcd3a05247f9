#include "analyzers/memory/trouble/diagnosis.h"

#include "analyzers/memory/account.h"
#include "analyzers/memory/owners/waste.h"
#include "parsers/heap_json/memory_json.h"
#include "testing/catch.h"
#include "testing/toy_heap.h"

namespace dumpsleuth {
namespace {

using TroubleKind = MemoryTrouble::Kind;

// A JVM whose heap can take 1 MB, unless it is told otherwise.
struct SmallJvm : testing::ToyHeap {
  explicit SmallJvm(std::uint64_t max_bytes = 1'000'000) {
    add_root(add_class("jdk/internal/misc/VM", {}, 0,
                       {{"directMemory", Type::Long, max_bytes}, {"savedProps", Type::Object, map_of({})}}));
  }

  ObjectId run_out(const std::vector<ObjectId>& locals = {}) {
    const ObjectId object = add_instance(thread, {add_string("thrower"), 0});
    add_thread(object,
               {{add_class("java/lang/OutOfMemoryError"), "<init>"}, {add_class("app/Job"), "work", 9, locals}});
    return object;
  }
  MemoryOwner largest_owner() const { return account_of(*open()).value().owners.at(0); }
};

std::optional<MemoryTrouble> trouble_in(const std::vector<const SmallJvm*>& moments) {
  static std::vector<std::unique_ptr<Heap>> opened;  // Trouble refers to the frames of its heap.
  std::vector<const Heap*> heaps;
  heaps.reserve(moments.size());
  for (const SmallJvm* jvm : moments) heaps.push_back(opened.emplace_back(jvm->open()).get());
  return diagnose_memory({.heaps = heaps}, true).trouble;
}

TEST_CASE("owners: the field with the many entries is named, not the registry above it") {
  SmallJvm jvm;
  const ObjectId service = jvm.add_class("app/Service", {{"small"}, {"recent"}});
  const ObjectId bean =
      jvm.add_instance(service, {jvm.list_of(jvm.items(20, 100)), jvm.list_of(jvm.items(300, 1'000))});
  jvm.keep("app/Main", {{"BEANS", jvm.map_of({{jvm.add_string("a"), bean}, {jvm.add_string("b"), jvm.buffer(9)}})}});
  const MemoryAccount account = account_of(*jvm.open()).value();

  CHECK(account.owners.at(0).keeper == Keeper{Keeper::Kind::Field, "app.Service", "recent"});
  CHECK(account.owners.at(0).entries == 300);
  CHECK(account.owners.at(0).entry_classes.at(0).name == "app.Link");
  CHECK(account.owners.at(1).keeper.member == "small");
  const heap_json::Tokens stored("memory", write_memory_json(account));
  CHECK(read_memory_json({stored.root(), "memory"}) == account);
}

TEST_CASE("owners: too many rooms, or too much in each") {
  const auto owner_with = [](std::size_t rooms, std::size_t messages) {
    SmallJvm jvm;
    const ObjectId room = jvm.add_class("app/Room", {{"history"}});
    std::vector<ObjectId> all(rooms);
    for (ObjectId& one : all) one = jvm.add_instance(room, {jvm.list_of(jvm.items(messages, 10))});
    jvm.keep("app/Chat", {{"ROOMS", jvm.list_of(all)}});
    return jvm.largest_owner();
  };
  CHECK(owner_with(10, 200).keeper.member == "history");
  CHECK(owner_with(10, 200).containers == 10);
  CHECK(owner_with(200, 10).keeper.member == "ROOMS");
  CHECK(owner_with(200, 10).in_entries.value().member == "history");
}

TEST_CASE("owners: small thread-locals add up, and are named by their key") {
  SmallJvm jvm;
  const ObjectId key = jvm.add_instance(jvm.add_class("java/lang/ThreadLocal"));
  const ObjectId entry = jvm.add_class("java/lang/ThreadLocal$ThreadLocalMap$Entry", {{"value"}}, jvm.reference);
  for (int count = 0; count < 50; ++count) {
    const ObjectId table = jvm.add_array({jvm.add_instance(entry, {jvm.list_of(jvm.items(10, 500)), key})});
    jvm.add_thread(jvm.add_instance(jvm.thread, {jvm.add_string("worker"), table}), {});
  }
  jvm.keep("app/Audit", {{"PENDING", key}, {"TABLE", jvm.list_of(jvm.items(100, 1'000))}});
  const MemoryOwner owner = jvm.largest_owner();

  CHECK(owner.keeper == Keeper{Keeper::Kind::ThreadLocal, "app.Audit", "PENDING"});
  CHECK(owner.entries == 500);
  CHECK(owner.containers == 50);
}

TEST_CASE("owners: shared entries have both keepers, a chain is one pile, and soft memory has no owner") {
  SmallJvm jvm;
  const std::vector<ObjectId> orders = jvm.items(200, 1'000);
  ObjectId chain = 0;
  for (int length = 0; length < 500; ++length) chain = jvm.add_instance(jvm.link, {chain, jvm.buffer(100)});
  jvm.keep("app/Book", {{"BY_ID", jvm.list_of(orders)},
                        {"BY_TIME", jvm.list_of(orders)},
                        {"LOG", chain},
                        {"SOFT", jvm.add_instance(jvm.weak, {jvm.list_of(jvm.items(500, 1'000))})}});
  const MemoryAccount account = account_of(*jvm.open()).value();

  CHECK(account.owners.at(0).keeper.member == "BY_ID");
  CHECK(account.owners.at(0).shared_with == std::vector<Keeper>{{Keeper::Kind::StaticField, "app.Book", "BY_TIME"}});
  CHECK(account.owners.at(1).keeper.member == "LOG");
  CHECK(account.owners.at(1).entries == 500);
  CHECK(account.soft_bytes > 500'000);
}

TEST_CASE("diagnosis: an error is blamed on the owner, on the thrower's local, or on one allocation") {
  SmallJvm leaking;
  leaking.keep("app/Cache", {{"ALL", leaking.list_of(leaking.items(850, 1'000))}});
  CHECK_FALSE(trouble_in({&leaking}));
  leaking.run_out();
  CHECK(trouble_in({&leaking}).value().owner.value().keeper.member == "ALL");

  SmallJvm greedy;
  const ObjectId thread = greedy.run_out({greedy.list_of(greedy.items(850, 1'000))});
  const MemoryOwner local = trouble_in({&greedy}).value().owner.value();
  CHECK(local.keeper == Keeper{Keeper::Kind::Local, "app.Job", "work"});
  CHECK(local.threads == std::vector{thread});

  SmallJvm roomy;
  roomy.keep("app/Cache", {{"ALL", roomy.list_of(roomy.items(300, 1'000))}});
  roomy.run_out();
  CHECK(trouble_in({&roomy}).value().kind == TroubleKind::LargeAllocation);
}

TEST_CASE("diagnosis: what grew is named, not what is largest") {
  const auto moment = [](std::size_t trips) {
    SmallJvm jvm(100'000'000);
    jvm.keep("app/Routes",
             {{"TILES", jvm.list_of(jvm.items(50, 100'000))}, {"TRIPS", jvm.list_of(jvm.items(trips, 20'000))}});
    return jvm;
  };
  const SmallJvm early = moment(20);
  const SmallJvm late = moment(100);
  const SmallJvm peak = moment(200);
  const MemoryTrouble trouble = trouble_in({&early, &late}).value();

  CHECK(trouble.kind == TroubleKind::Growth);
  CHECK(trouble.growth.value().after.keeper.member == "TRIPS");
  CHECK(trouble.growth.value().entries_before == 20);
  CHECK_FALSE(trouble_in({&late, &late}));
  CHECK_FALSE(trouble_in({&early, &peak, &late}));
}

TEST_CASE("diagnosis: a library's collection that multiplies has grown, and one that swells may follow the load") {
  const auto moment = [](std::size_t paths) {
    SmallJvm jvm(100'000'000);
    std::vector<ObjectId> files(paths);
    for (ObjectId& file : files) file = jvm.buffer(2'000);
    jvm.keep("java/io/DeleteOnExitHook", {{"files", jvm.list_of(files)}});
    return jvm;
  };
  const SmallJvm few = moment(200);
  const SmallJvm some = moment(1'500);
  const SmallJvm most = moment(3'000);
  CHECK(trouble_in({&few, &most}).value().kind == TroubleKind::Growth);
  CHECK_FALSE(trouble_in({&some, &most}));
}

TEST_CASE("owners: of the threads in one method, that which has nearly all is named alone") {
  const auto keepers_with = [](std::size_t rows_of_other) {
    SmallJvm jvm;
    jvm.run_out({jvm.list_of(jvm.items(400, 1'000))});
    jvm.run_out({jvm.list_of(jvm.items(rows_of_other, 1'000))});
    return jvm.largest_owner().threads.size();
  };
  CHECK(keepers_with(30) == 1);
  CHECK(keepers_with(400) == 2);
}

TEST_CASE("diagnosis: thousands of threads at one line fill a heap that seems to have room") {
  SmallJvm jvm(100'000'000);
  jvm.run_out();
  CHECK(trouble_in({&jvm}).value().kind == TroubleKind::LargeAllocation);
  const ObjectId resolver = jvm.add_class("app/Resolver");
  for (int count = 0; count < 2'000; ++count) {
    jvm.add_thread(jvm.add_instance(jvm.thread, {jvm.add_string("task"), 0}), {{resolver, "resolve", 19}});
  }
  CHECK(trouble_in({&jvm}).value().crowd.value().threads == 2'000);
}

TEST_CASE("diagnosis: a limit that rises with the entries is none") {
  const auto moment = [](std::size_t entries, std::uint64_t limit) {
    SmallJvm jvm(100'000'000);
    const ObjectId table = jvm.add_class("app/Table", {{"rows"}, {"maxSize", SmallJvm::Type::Long}});
    jvm.keep("app/Poller", {{"OPEN", jvm.add_instance(table, {jvm.list_of(jvm.items(entries, 20'000)), limit})}});
    return jvm;
  };
  const SmallJvm early = moment(20, 20);
  const SmallJvm warming = moment(20, 192);
  const SmallJvm late = moment(192, 192);
  CHECK(trouble_in({&early, &late}).value().kind == TroubleKind::Growth);
  CHECK_FALSE(trouble_in({&warming, &late}));
}

TEST_CASE("diagnosis: a collector that takes the CPU, and one that merely works") {
  const auto trouble_with = [](double collector_ms, double application_ms) {
    std::vector<ThreadDump> dumps(3);
    std::vector<const ThreadDump*> series;
    for (ThreadDump& dump : dumps) {
      const auto step = static_cast<double>(series.size());
      dump.vm_threads = {{"GC Thread#0", 1, step * collector_ms, 1'000 + 10 * step}};
      dump.threads = {{.name = "worker", .native_id = 2, .cpu_ms = step * application_ms}};
      series.push_back(&dump);
    }
    return diagnose_memory({.dumps = series}, false).trouble;
  };
  CHECK(trouble_with(9'000, 100).value().is_error);
  CHECK_FALSE(trouble_with(9'000, 40'000));
  CHECK_FALSE(trouble_with(300, 10));
}

TEST_CASE("diagnosis: a collector that was busy at the start is a reason to search only a heap that is tight") {
  const auto diagnosis_with = [](std::size_t items) {
    SmallJvm jvm;
    jvm.keep("app/Cache", {{"ALL", jvm.list_of(jvm.items(items, 1'000))}});
    ThreadDump dump;
    dump.vm_threads = {{"GC Thread#0", 1, 8'000, 10}};
    const std::unique_ptr<Heap> heap = jvm.open();
    const std::vector<const ThreadDump*> dumps{&dump};
    const std::vector<const Heap*> heaps{heap.get()};
    const MemoryDiagnosis diagnosis = diagnose_memory({.dumps = dumps, .heaps = heaps}, false);
    return std::pair(diagnosis.account.has_value(), diagnosis.trouble.has_value());
  };
  CHECK(diagnosis_with(300) == std::pair(false, false));
  CHECK(diagnosis_with(800) == std::pair(true, true));
}

TEST_CASE("waste: copies and spare slots are counted where they are kept") {
  SmallJvm jvm;
  std::vector<ObjectId> names(11);
  for (ObjectId& name : names) name = jvm.add_string("the same text");
  std::vector<ObjectId> slots(1'000);
  slots.front() = jvm.add_string("another text");
  jvm.keep("app/Shop", {{"NAMES", jvm.list_of(names)},
                        {"SPARSE", jvm.add_instance(jvm.list, {jvm.add_array(slots), 1})},
                        {"NONE", jvm.list_of({})}});
  const Waste waste = find_waste(*jvm.open(), 10);

  CHECK(waste.places.at(0).keeper.member == "SPARSE");
  CHECK(waste.places.at(0).total.bytes == 998 * 4);
  CHECK(waste.places.at(1).keeper.member == "NAMES");
  CHECK(waste.places.at(1).total.objects == 10);
  CHECK(waste.duplicates.at(0).copies == 11);
  CHECK(waste.totals[static_cast<std::size_t>(Waste::Kind::EmptyCollections)].objects == 2);
}

}  // namespace
}  // namespace dumpsleuth
