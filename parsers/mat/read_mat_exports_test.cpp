#include "parsers/mat/read_mat_exports.h"

#include <fmt/core.h>

#include <array>
#include <map>
#include <set>

#include "parsers/mat/cell.h"
#include "testing/catch.h"

namespace dumpsleuth {
namespace {

using Texts = std::vector<std::string>;
using Holdings = std::multiset<std::pair<std::string, ObjectId>>;  // A thread's name and a pool, for each loan.

constexpr std::array<std::string_view, 2> kPoolFields = {"idleObjects", "maxTotal"};

std::string sample(const std::string& name) {
  return std::string(open_input(testing::testdata("mat/" + name)).at(0).content.view);
}

std::unique_ptr<FactHeap> read_texts(const Texts& texts, Texts* notes = nullptr) {
  std::vector<MatExport> exports;
  for (const std::string& text : texts) {
    REQUIRE(is_mat_export(text));
    exports.push_back({fmt::format("export{}", exports.size() + 1), Bytes::copy_of(text)});
  }
  Texts ignored;
  return read_mat_exports(exports, notes != nullptr ? *notes : ignored);
}

std::unique_ptr<FactHeap> read_samples(Texts names, Texts* notes = nullptr) {
  for (std::string& name : names) name = sample(name);
  return read_texts(names, notes);
}

Value along(const Heap& heap, ObjectId start, std::initializer_list<std::string_view> path) {
  Value value = Value::reference(start);
  for (const std::string_view field : path) value = heap.field(value.bits, field);
  return value;
}

std::string name_of(const Heap& heap, ObjectId thread) {
  return heap.text(heap.field(thread, "name").bits).value_or("");
}

// The entries that each thread reaches from its locals.
Holdings holdings(const Heap& heap) {
  Holdings found;
  for (const HeapThread& thread : heap.threads()) {
    std::vector<Reference> open;
    for (const Local& local : thread.locals) open.push_back({.to = local.object});
    std::set<ObjectId> seen;
    std::map<ObjectId, ObjectId> pool_of_loan;
    while (!open.empty()) {
      const ObjectId object = open.back().to;
      open.pop_back();
      if (!seen.insert(object).second) continue;
      if (const ObjectId key = heap.field(object, "key").bits) pool_of_loan[heap.field(object, "value").bits] = key;
      heap.references(object, 100, open);
    }
    for (const auto& [loan, pool] : pool_of_loan) found.emplace(name_of(heap, thread.object), pool);
  }
  return found;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

void check_reference_pools(const Heap& heap) {
  const auto pools = heap.objects_with(kPoolFields);
  REQUIRE(pools.items.size() == 12);
  CHECK(pools.complete);
  CHECK(heap.source().losses.empty());
  const ObjectId pool = heap.field(0xfa0afd80, "internalPool").bits;
  CHECK(pool == 0xfa0afd90);
  CHECK(along(heap, pool, {"idleObjects", "notEmpty"}) == Value::reference(0xfa0b7770));
  CHECK(along(heap, pool, {"idleObjects", "count"}) == Value::integer(0));
  CHECK(along(heap, pool, {"allObjects", "baseCount"}) == Value::integer(3));
  CHECK(heap.field(pool, "maxTotal") == Value::integer(20));
  CHECK(heap.field(pool, "maxWaitMillis") == Value::integer(-1));
  CHECK(along(heap, pool, {"factory", "hostAndPort", "value", "port"}) == Value::integer(7008));
}

const std::string one_pool = "pool,notEmpty,maxTotal,\n0x100,0x110,8,\n";

}  // namespace

TEST_CASE("every form of the pools export gives the same facts") {
  const char* name = GENERATE("oql-pools.csv", "oql-pools.de.csv", "oql-pools.de.txt", "oql-pools.html",
                              "oql-pools-plain.csv", "oql-pools-plain.txt.xz");
  CAPTURE(name);
  check_reference_pools(*read_samples({name}));
}

TEST_CASE("a CSV is read as people save it") {
  const std::string csv = sample("oql-pools.csv");
  for (const std::string& text :
       {replaced(csv, "\n", "\r\n"), replaced(csv, ",", "\t"), replaced(csv, ",\n", "\n"), replaced(csv, ",", " , "),
        replaced(csv, "\n", "\n\n,,,\n"), "Pools, 3 March\n\n" + csv + "Exported by the night shift\n",
        replaced(csv, "true", "TRUE"), csv.substr(0, csv.size() - 1)}) {
    CAPTURE(text);
    check_reference_pools(*read_texts({text}));
  }
}

TEST_CASE("every mix of exports gives the same holders") {
  const Holdings expected = holdings(*read_samples({"oql-pools.csv", "oql-pipelines.csv", "oql-thread-pipelines.csv"}));
  REQUIRE(expected.size() == 124);
  CHECK(expected.count({"DubboServerHandler-10.0.0.1:20880-thread-176", 0xffd54190}) == 1);
  for (const Texts& names : std::vector<Texts>{
           {"hash-entries.txt.xz", "oql-thread-pipelines.csv"},
           {"oql-thread-pipelines.csv", "oql-pipelines-plain.csv.xz", "oql-threads.txt.xz"},
           {"thread-overview-locals.txt.xz", "list-objects-pipelines.txt.xz"},
           {"oql-pipelines.csv", "heap.threads.xz", "thread-overview.csv.xz"},
           {"merge-shortest-paths-pipelines.txt.xz", "oql-pipelines.csv"},
       }) {
    CAPTURE(names);
    CHECK(holdings(*read_samples(names)) == expected);
  }
}

TEST_CASE("a thread's stack and locals are the same in the overview and the .threads file") {
  const char* name = GENERATE("thread-overview-locals.txt.xz", "heap.threads.xz");
  const auto heap = read_samples({name});
  CHECK(heap->threads().size() > 400);
  const HeapThread& thread = heap->thread(0xfa108ad8);
  REQUIRE(thread.stack.size() == 17);
  CHECK(thread.stack[0] == Frame{"sun.misc.Unsafe", "park", "Unsafe.java", Frame::kNative});
  CHECK(thread.stack[16] == Frame{"java.lang.Thread", "run", "Thread.java", 750});
  REQUIRE(thread.locals.size() == 21);
  CHECK(thread.locals.back().frame == 16);
  CHECK(thread.locals.back().object == 0xfa108ad8);
}

TEST_CASE("an incoming tree's fields belong to the row's own object") {
  const auto heap = read_samples({"list-objects-lock-incoming.txt.xz"});
  CHECK(along(*heap, 0xfff04758, {"internalPool", "idleObjects", "notEmpty"}) == Value::reference(0xfff720c8));
  CHECK(heap->field(0xfa118178, "parkBlocker") == Value::reference(0xfff720c8));
  CHECK(name_of(*heap, 0xfa118178) == "DubboServerHandler-10.0.0.1:20880-thread-161");
  CHECK(heap->threads().size() == 91);
}

TEST_CASE("a tree completes a query's paths, and gives no text but hosts and threads' names") {
  const auto heap = read_samples({"oql-pools-plain.csv", "list-objects-pools.txt.xz"});
  check_reference_pools(*heap);
  CHECK(along(*heap, 0xfa0afd90, {"factory", "hostAndPort", "value", "host"}) == Value::reference(0xfa0b4c80));
  std::set<std::string> texts;
  for (const auto& [id, facts] : heap->objects()) {
    if (facts.text) texts.insert(*facts.text);
  }
  CHECK(texts == std::set<std::string>{"127.0.0.1"});
}

TEST_CASE("loans are understood under any aliases, paths and order") {
  const std::string holders = "batch,thread,\n0x200,worker,\n";
  for (const char* loans : {
           "holder,pool,connection,\n0x200,0x100,0x300,\n",
           "jedis,pool,owner,\n0x300,0x100,0x200,\n",
           "c,b,a,\n0x300,0x100,0x200,\n",
           "a,b,c,\n0x200,0x100,0x300,\n",
           "toHex(t.e.getValue().@objectAddress),t.b,t.e.getKey().@objectAddress,\n0x300,a.B [id=0x200],256,\n",
           "b,b.open[0:-1],\na.B [id=0x200],[a.P [id=0x100]=a.C [id=0x300]],\n",
           "toString(dominatorof(t.p).name),t.p,t.e.getKey(),t.e.getValue(),\nworker,0x200,0x100,0x300,\n",
           "thread,pool,jedis,\nworker,0x100,0x300,\n",
       }) {
    CAPTURE(loans);
    CHECK(holdings(*read_texts({loans, holders, one_pool})) == Holdings{{"worker", 0x100}});
  }
}

TEST_CASE("a pool that wraps nothing has its own fields, and a Duration for its timeout") {
  const auto heap = read_texts(
      {"maxWaitMillis,maxWaitSeconds,p.maxWaitDuration.nanos,p.allObjects[0:-1].size(),p.allObjects.baseCount,"
       "maxTotal,notEmpty,host,host2,port2,pool,\n,-1,999000000,8,7,8,0x110,null,cache,6379,0x100,\n"});
  CHECK(heap->objects_with(kPoolFields).items == std::vector<ObjectId>{0x100});
  CHECK(heap->field(0x100, "maxWaitMillis") == Value{});
  CHECK(along(*heap, 0x100, {"maxWaitDuration", "seconds"}) == Value::integer(-1));
  CHECK(along(*heap, 0x100, {"maxWaitDuration", "nanos"}) == Value::integer(999'000'000));
  CHECK(along(*heap, 0x100, {"allObjects", "baseCount"}) == Value::integer(8));
  CHECK(heap->text(along(*heap, 0x100, {"factory", "hostAndPort", "value", "host"}).bits) == "cache");
}

TEST_CASE("a pool's abandoned and evictor settings are read where it has them") {
  const auto heap =
      read_texts({"pool,idleObjects,maxTotal,removeAbandonedOnBorrow,evictor,minIdle\n"
                  "0x1000,0x1100,8,true,4291000000,2\n0x2000,0x2100,8,null,null,0\n"});
  CHECK(along(*heap, 0x1000, {"abandonedConfig", "removeAbandonedOnBorrow"}) == Value::integer(1));
  CHECK(along(*heap, 0x1000, {"evictor"}) == Value::reference(4291000000));
  CHECK(along(*heap, 0x1000, {"minIdle"}) == Value::integer(2));
  CHECK(along(*heap, 0x2000, {"evictor"}).bits == 0);
}

TEST_CASE("a thread known by name joins the one thread of that name") {
  const std::string holders = "thread,holder,\nb,0x200,\nnull,0x208,\n";
  const auto unique =
      read_texts({holders, "t,toString(t.name),t.parkBlocker,t.tid,\n0x10,a,0x110,1,\n0x20,b,0x110,2,\n"});
  CHECK(unique->threads().size() == 2);
  CHECK(unique->thread(0x20).locals.at(0).object == 0x200);
  CHECK(unique->field(0x20, "tid") == Value::integer(2));

  const auto shared = read_texts({holders, "thread,address,parkBlocker,\nb,0x10,0x110,\nb,0x20,0x110,\n"});
  CHECK(shared->thread(0x10).locals.empty());
  CHECK(shared->thread(0x20).locals.empty());
}

TEST_CASE("an object with a name is not for that a thread") {
  CHECK(read_texts({"c,toString(c.name),c.pool,\na.Customer [id=0x10],Ada,0x100,\n"})->objects().size() == 2);
  CHECK(read_texts({"t,toString(t.name),\njava.lang.Thread [id=0x10],main,\n"})->threads().size() == 1);
  CHECK(read_texts({"batch,ownerThread,\n0x200,main,\n"})->threads().size() == 1);
}

TEST_CASE("a TXT cell may hold a bar and escaped characters") {
  const auto heap = read_texts({"address|thread|parkBlocker\n-------\n0x10   |é|b   |0x110\n-------\n"});
  CHECK(name_of(*heap, 0x10) == "é|b");
  CHECK(mat::unescape("a\\u00e9\\u4e2d\\ud83d\\ude00\\u12") == "aé中😀\\u12");
}

TEST_CASE("numbers are read in any locale") {
  for (const char* text : {"1234567", "1,234,567", "1.234.567", "1\u202f234\u202f567", "1'234'567", "12,34,567"}) {
    CHECK(mat::parse_integer(text) == 1'234'567);
  }
  CHECK(mat::parse_integer("\u22121") == -1);
  for (const char* text : {"", "-", "1.5", "127.0.0.1", "4.19E+09", "2 KB", "99999999999999999999"}) {
    CHECK_FALSE(mat::parse_integer(text));
  }
}

TEST_CASE("a table that may be partial is a loss") {
  std::string full_batch = "pool,notEmpty,maxTotal,\n";
  for (int row = 1; row <= 500; ++row) full_batch += fmt::format("{:#x},{:#x},8,\n", row * 16, row * 16 + 8);
  const std::string text = sample("oql-pools.de.txt");
  const std::string html = sample("oql-pools.html");
  for (const auto& [partial, why] : std::map<std::string, std::string>{
           {full_batch, "exactly 500 rows"},
           {one_pool + "0x200,0x21", "middle of a row"},
           {replaced(text, "Total: 12 entries", "Total: 12 of 40 entries; 28 more"), "12 of 40"},
           {replaced(text, "Total: 12 entries", "Total: 12 entries (3 filtered)"), "filtered"},
           {text.substr(0, text.size() / 2), "ends before"},
           {html.substr(0, html.size() / 2), "ends before"},
       }) {
    const auto heap = read_texts({partial});
    REQUIRE(heap->source().losses.size() == 1);
    CHECK_THAT(heap->source().losses[0], ContainsSubstring(why));
    CHECK_FALSE(heap->objects_with(kPoolFields).complete);
  }
}

TEST_CASE("threads without names and pools without sizes are gaps") {
  const auto heap = read_texts({"Thread 0x10\n  locals:\n    objectId=0x200, line=0\n", one_pool + "0x180,0x190,,\n"});
  CHECK_THAT(heap->source().losses.at(0), ContainsSubstring("names no threads"));
  CHECK_FALSE(heap->objects_with(kPoolFields).complete);
}

TEST_CASE("exports that a proof does not need are no loss") {
  Texts notes;
  const auto heap = read_samples({"oql-pools.csv", "oql-pipelines.csv", "oql-thread-pipelines.csv",
                                  "list-objects-lock-incoming.html", "batch-histogram.txt.xz"},
                                 &notes);
  CHECK(heap->source().losses.empty());
  REQUIRE(notes.size() == 2);
  CHECK_THAT(notes[0], ContainsSubstring("export5"));
  CHECK_THAT(notes[1], ContainsSubstring("25 of 92"));
  CHECK(read_samples({"batch-histogram.txt.xz"}) == nullptr);
  CHECK(read_samples({"list-objects-lock-incoming.html"})->field(0xfa118178, "parkBlocker").bits == 0xfff720c8);
}

TEST_CASE("exports of different heap dumps are refused") {
  const auto same_heap = ContainsSubstring("from the same heap dump");
  CHECK_THROWS_WITH(read_samples({"oql-pools-other-heap.csv", "oql-pipelines.csv"}), same_heap);
  CHECK_THROWS_WITH(read_texts({sample("oql-pipelines.csv"), "thread,pipeline,\na,0x200,\n"}), same_heap);
  const std::string waits = "thread,address,parkBlocker,\na,0x10,0x110,\n";
  CHECK_THROWS_WITH(read_texts({waits, replaced(waits, "0x10", "0x20")}), same_heap);
  CHECK_THROWS_WITH(read_texts({one_pool, replaced(one_pool, "0x110", "0x118")}), same_heap);
  CHECK_THROWS_WITH(read_texts({one_pool, replaced(one_pool, ",8,", ",9,")}), same_heap);
  CHECK_THROWS_WITH(read_texts({"p,p.a,\na.B [id=0x10],0x20,\n", "p,p.a,\na.C [id=0x10],0x20,\n"}), same_heap);
}

TEST_CASE("a malformed cell is reported with its line") {
  CHECK_THROWS_WITH(read_texts({one_pool + "0x200,0x210,many,\n"}),
                    ContainsSubstring("export1:3: the cell under \"maxTotal\""));
  CHECK_THROWS_WITH(read_texts({one_pool + "0x200,0x210,8,9,\n"}), ContainsSubstring("export1:3: has more cells"));
}

TEST_CASE("other text is no MAT export") {
  for (const char* text : {
           "\"main\" #1 prio=5 tid=0x7f waiting on condition [0x7f]\n\tat a.B.run(B.java:1)\n",
           "----------------- 12 -----------------\n0x00007f\t__pthread_cond_wait + 0xc5\n0x00007e\tstart + 0x1\n",
           "Thread 12: (state = BLOCKED)\n",
           "10:00:01|INFO|started\n10:00:02|0x7f|mapped\n",
           "name,age\nAda,36\n",
           "name | age\n----------\nAda | 36\n",
           "<html><table><tr><td>0x10</td></tr></table></html>",
       }) {
    CHECK_FALSE(is_mat_export(text));
  }
}

}  // namespace dumpsleuth
