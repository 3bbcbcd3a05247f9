#include <algorithm>
#include <random>

#include "analyzers/memory/dominators.h"
#include "analyzers/memory/inspection.h"
#include "analyzers/memory/referrers.h"
#include "analyzers/memory/retention.h"
#include "parsers/heap/fact_heap.h"
#include "testing/catch.h"
#include "testing/toy_heap.h"

namespace dumpsleuth {
namespace {

using hprof::Type;
using testing::ToyHeap;
using Successors = std::vector<std::vector<Node>>;

Graph graph_of(const Successors& successors) {
  Graph graph{LargeArray<std::uint32_t>(successors.size()), LargeArray<Graph::Edge>(3'000)};
  std::uint32_t next = 1;
  for (Node from = 0; from < successors.size(); ++from) {
    if (successors[from].size() == 1) graph.first_edge[from] = successors[from].front();
    if (successors[from].size() <= 1) continue;
    graph.first_edge[from] = Graph::kListed + next;
    for (const Node to : successors[from]) graph.edges[next++] = {to, 0, 0};
    graph.edges[next - 1].is_last = 1;
  }
  return graph;
}

std::vector<bool> reachable_without(const Successors& successors, std::size_t removed) {
  std::vector<bool> seen(successors.size());
  for (std::vector<Node> pending{0}; !pending.empty();) {
    const Node node = pending.back();
    pending.pop_back();
    if (node == removed || seen[node]) continue;
    seen[node] = true;
    pending.insert(pending.end(), successors[node].begin(), successors[node].end());
  }
  return seen;
}

bool agrees_with_definition(const Successors& successors) {
  const DominatorTree tree = find_dominators(graph_of(successors));
  const std::vector<bool> reachable = reachable_without(successors, successors.size());
  for (Node a = 0; a < successors.size(); ++a) {
    if ((a == Graph::kRoot || tree.places[a] != 0) != reachable[a]) return false;
    if (!reachable[a]) continue;
    const std::vector<bool> still = reachable_without(successors, a);
    for (Node b = 0; b < successors.size(); ++b) {
      const bool is_below = tree.places[a] <= tree.places[b] && tree.places[b] < tree.end_of(tree.places[a]);
      if (reachable[b] && is_below == still[b]) return false;
    }
  }
  return true;
}

std::vector<std::string> vias_of(const RootPath& path) {
  std::vector<std::string> vias;
  vias.reserve(path.steps.size());
  for (const PathStep& step : path.steps) vias.push_back(step.via);
  return vias;
}

std::vector<RootPath> paths_to(const Heap& heap, ObjectId target) {
  return shortest_paths(ObjectGraph(heap), std::vector{target}, 5);
}

// Every piece of text in the view.
std::string texts_in(const ValueView& view) {
  const auto* text = std::get_if<ValueView::Text>(&view.scalar);
  std::string all = text != nullptr ? text->content + " " : "";
  for (const ValueView& member : view.members) all += texts_in(member);
  return all;
}

std::string inspected_texts(const Heap& heap, ObjectId object, bool show_secrets = false) {
  const InspectedObject found = inspect(heap, {{object}}, {.depth = 5, .show_secrets = show_secrets}).at(0);
  std::string all = texts_in(found.value);
  for (const FrameView& frame : found.frames) {
    for (const ValueView& local : frame.locals) all += texts_in(local);
  }
  return all;
}

TEST_CASE("memory: dominators agree with their definition") {
  std::mt19937 random(6);
  for (int round = 0; round < 3'000; ++round) {
    // In the few large ones, some parents are far from their children.
    Successors successors(round % 500 == 0 ? 700 : 1 + random() % 24);
    const std::size_t count = successors.size();
    for (std::size_t edges = random() % (3 * count); edges > 0; --edges) {
      const std::size_t from = random() % count;
      // Short steps make deep trees.
      const Node to = (random() % 2 == 0 ? from + 1 : random()) % count;
      if (to != Graph::kRoot) successors[from].push_back(to);
    }
    CAPTURE(round);
    REQUIRE(agrees_with_definition(successors));
  }
}

TEST_CASE("memory: a doubly linked list of 2 million nodes needs no deep stack") {
  constexpr Node kLength = 2'000'000;
  Graph graph{LargeArray<std::uint32_t>(kLength + 1), LargeArray<Graph::Edge>(2 * kLength + 2)};
  graph.first_edge[Graph::kRoot] = 1;
  for (Node node = 1; node <= kLength; ++node) {
    graph.first_edge[node] = Graph::kListed + 2 * node;
    graph.edges[2 * node] = {node % kLength + 1, 0, 0};  // The last points back, which makes one long path to compress.
    graph.edges[2 * node + 1] = {std::max<Node>(node - 1, 1), 0, 1};
  }
  const DominatorTree tree = find_dominators(std::move(graph));
  CHECK(tree.sizes[tree.places[1]] == kLength);
  CHECK(tree.sizes[tree.places[kLength]] == 1);
}

TEST_CASE("memory: a class retains each object once, though several cores sum it up") {
  constexpr std::uint64_t kLength = 1'100'000;
  ToyHeap dump;
  ObjectId chain = 0;
  for (std::uint64_t length = 0; length < kLength; ++length) chain = dump.add_instance(dump.link, {chain, 0});
  dump.add_root(chain);
  const ClassRetention links = find_retention(*dump.open(), 1).classes.at(0);
  CHECK(links.reachable.instances == kLength);
  CHECK(links.retained.bytes >= links.reachable.shallow_bytes);
  CHECK(links.retained.objects < kLength + 10);
}

TEST_CASE("memory: the leaking collection comes first, named by the field that keeps it") {
  ToyHeap dump;
  std::vector<std::pair<ObjectId, ObjectId>> entries(50);
  for (auto& entry : entries) entry = {dump.add_string("key"), dump.buffer(1'000)};
  const ObjectId leak = dump.map_of(entries);
  ObjectId chain = 0;
  for (int length = 0; length < 200; ++length) chain = dump.add_instance(dump.link, {chain, dump.buffer(100)});
  const ObjectId owner =
      dump.add_class("app/Cache", {}, 0, {{"ALL", Type::Object, leak}, {"LOG", Type::Object, chain}});
  dump.add_root(dump.add_array({dump.add_array({owner})}));
  dump.thread_named("main", {leak});
  dump.buffer(500'000);
  const Retention retention = find_retention(*dump.open(), 10);

  REQUIRE(retention.accumulations.size() == 2);
  const Accumulation& first = retention.accumulations[0];
  CHECK(first.retainer.object.id == leak);
  CHECK(vias_of(first.path) == std::vector<std::string>{"JNI global", "[0]", "[0]", "static ALL"});
  CHECK(first.contents.at(0).name == "byte[]");
  CHECK(retention.accumulations[1].retainer.object.id == chain);
  CHECK(retention.garbage.bytes == 500'016);

  // Links retain each other, and each still counts once.
  const auto links = std::find_if(retention.classes.begin(), retention.classes.end(),
                                  [](const ClassRetention& row) { return row.name == "app.Link"; });
  REQUIRE(links != retention.classes.end());
  CHECK(links->retained.bytes == 200 * (24 + 120));
}

TEST_CASE("memory: a collection inside another accumulation is named by its field, and not by a thread's local") {
  ToyHeap dump;
  std::vector<std::pair<ObjectId, ObjectId>> entries(50);
  for (auto& entry : entries) entry = {dump.add_string("key"), dump.buffer(1'000)};
  const ObjectId leak = dump.map_of(entries);
  const ObjectId store = dump.add_instance(dump.link, {leak, dump.buffer(20'000)});
  dump.add_root(dump.add_array({store}));
  const std::vector<ObjectGraph::Goal> goals{{store, true}, {leak}};
  dump.thread_named("main", {leak});
  const auto heap = dump.open();
  CHECK(vias_of(path_to_each(ObjectGraph(*heap), goals).at(1)) ==
        std::vector<std::string>{"JNI global", "[0]", "next"});
}

TEST_CASE("memory: pages of a temporary file start as zeros and keep what is written") {
  constexpr std::size_t kCount = 100'000;
  const std::shared_ptr<void> pages = allocate_file_pages(kCount * sizeof(Node));
  const std::span nodes(static_cast<Node*>(pages.get()), kCount);
  nodes.back() = 7;
  CHECK(std::ranges::count(nodes, Node{0}) == kCount - 1);
}

TEST_CASE("memory: a long array is read piece by piece") {
  ToyHeap dump;
  std::vector<ObjectId> slots(2 * HeapPart::kLongArray + 5);
  const ObjectId inner = dump.list_of(dump.items(100, 20'000));
  slots.front() = slots[HeapPart::kLongArray] = dump.buffer(8);
  slots.back() = inner;
  dump.add_root(dump.add_array(slots));
  const Retention retention = find_retention(*dump.open(), 10);

  CHECK(retention.objects.at(0).retained.objects >= 204);
  CHECK(retention.accumulations.at(0).retainer.object.id == inner);
  CHECK(vias_of(retention.accumulations.at(0).path) == std::vector<std::string>{"JNI global", "[131076]"});
}

TEST_CASE("memory: paths are strong where they can be") {
  ToyHeap dump;
  const ObjectId both = dump.buffer(1);
  const ObjectId cached = dump.buffer(1);
  const ObjectId garbage = dump.buffer(1);
  dump.add_root(dump.add_instance(dump.weak, {both}));
  dump.add_root(dump.add_instance(dump.weak, {cached}));
  dump.thread_named("main", {dump.add_instance(dump.link, {0, both})});
  const auto heap = dump.open();

  const std::vector<RootPath> strong = paths_to(*heap, both);
  REQUIRE(strong.size() == 1);
  CHECK(vias_of(strong[0]) ==
        std::vector<std::string>{"live thread", "local in java.lang.Thread.run(Source.java:7)", "payload"});
  CHECK_FALSE(paths_to(*heap, cached).at(0).is_strong);
  CHECK(paths_to(*heap, garbage).empty());
}

TEST_CASE("memory: the middle of a long path is counted") {
  ToyHeap dump;
  const ObjectId last = dump.buffer(1);
  ObjectId first = last;
  for (int length = 1; length < 100; ++length) first = dump.add_instance(dump.link, {first, 0});
  dump.add_root(first);
  const RootPath path = paths_to(*dump.open(), last).at(0);

  REQUIRE(path.steps.size() == 30);
  CHECK(path.steps[15].skipped_before == 70);
  CHECK(path.steps.back().object.id == last);
}

TEST_CASE("memory: a crowd of referrers does not hide the owner") {
  ToyHeap dump;
  const ObjectId lock = dump.buffer(1);
  for (int waiter = 0; waiter < 30; ++waiter) dump.add_instance(dump.link, {0, lock});
  dump.add_instance(dump.link, {lock, 0});
  const Listing<ReferringObject> found = find_referrers(*dump.open(), std::vector{lock}, 2).at(0).referrers;

  REQUIRE(found.items.size() == 3);
  CHECK(found.items[0].via == "next");
  CHECK(found.items[2].more_alike == 28);
}

TEST_CASE("memory: secrets stay masked however they are reached") {
  ToyHeap dump;
  const ObjectId password = dump.add_string("hunter2");
  const ObjectId config = dump.add_class("app/Config", {{"user"}, {"password"}, {"url"}, {"buffer"}});
  const ObjectId object =
      dump.add_instance(config, {dump.add_string("ann"), password, dump.add_string("redis://ann:hunter2@db"),
                                 dump.add_primitives(Type::Char, std::string_view("\0h\0u\0n\0t\0e\0r\0002", 14))});
  const ObjectId mapped = dump.add_string("hunter2");
  const ObjectId entry = dump.add_instance(dump.node, {dump.add_string("db.password"), mapped, 0});
  const ObjectId map = dump.add_instance(dump.map, {dump.add_array({entry}, dump.nodes), 1});
  const ObjectId arguments = dump.add_array({dump.add_string("--password"), dump.add_string("hunter2")});
  const ObjectId constants = dump.add_array({password});
  const ObjectId thread = dump.thread_named("main", {password, mapped});
  const auto heap = dump.open();

  CHECK_THAT(inspected_texts(*heap, object), ContainsSubstring("ann"));
  for (const ObjectId subject : {object, password, mapped, entry, map, arguments, constants, thread}) {
    CHECK_THAT(inspected_texts(*heap, subject), !ContainsSubstring("hunter2"));
    CHECK_THAT(inspected_texts(*heap, subject, true), ContainsSubstring("hunter2"));
  }
}

TEST_CASE("memory: inspection shows values, and ends on a cycle") {
  ToyHeap dump;
  const ObjectId duration = dump.add_class("java/time/Duration", {{"seconds", Type::Long}, {"nanos", Type::Int}});
  const ObjectId integer = dump.add_class("java/lang/Integer", {{"value", Type::Int}});
  const ObjectId self = dump.reserve_id();
  const ObjectId map =
      dump.map_of({{dump.add_instance(integer, {7}), dump.add_instance(duration, {UINT64_MAX, 999'000'000})}});
  dump.add_instance(dump.link, {self, map}, self);
  const ValueView view = inspect(*dump.open(), {{self}}, {.depth = 100}).at(0).value;

  CHECK(view.members.at(0).members.empty());
  const ValueView& entry = view.members.at(1).members.at(0);
  CHECK(std::get<std::int64_t>(entry.key.at(0).scalar) == 7);
  CHECK(std::get<std::string>(entry.scalar) == "-1 ms");
}

TEST_CASE("memory: a target is an address, a class or a thread") {
  ToyHeap dump;
  const ObjectId link = dump.add_instance(dump.link, {0, 0}, 0xfff720c8);
  const ObjectId thread = dump.thread_named("worker 0x1", {});
  const auto heap = dump.open();

  for (const char* words : {"0xfff720c8", "<0x00000000fff720c8> (a app.Link)", "app.Link @ 0xfff720c8",
                            "app.Link [id=0xfff720c8]", "fff720c8", "4294385864", "app.Link", "Link"}) {
    CHECK(find_target(*heap, words, 9).objects == std::vector{link});
  }
  CHECK(find_target(*heap, "worker 0x1", 9).objects == std::vector{thread});
  CHECK_THROWS_WITH(find_target(*heap, "0xfff720d0", 9), ContainsSubstring("no object at 0xfff720d0"));
  CHECK_THROWS_WITH(find_target(*heap, "ink", 9), ContainsSubstring("no object, class or thread 'ink'"));
}

TEST_CASE("memory: a comparison puts what grew first") {
  const std::vector<HistogramRow> before{{"large", {9, 900}}, {"gone", {1, 10}}};
  const std::vector<HistogramRow> after{{"large", {9, 900}}, {"new", {2, 20}}};
  const std::vector<HistogramRow> growth = growth_between(before, after);

  REQUIRE(growth.size() == 3);
  CHECK(growth.front().name == "new");
  CHECK(growth.back().more_bytes() == -10);
}

TEST_CASE("memory: a summary answers as far as it goes") {
  FactHeap heap;
  heap.thread(0x10).locals.push_back({0x20});
  heap.object(0x10).type = &heap.class_named("java.lang.Thread");
  heap.set_field(0x20, "host", Value::reference(heap.add_text("db")));
  heap.set_field(0x20, "pool", Value::reference(0x30));
  heap.object(0x30).type = &heap.class_named("Pool");

  CHECK(vias_of(paths_to(heap, 0x30).at(0)) == std::vector<std::string>{"live thread", "local", "pool"});
  CHECK(inspected_texts(heap, 0x20) == "db ");
  CHECK(find_retention(heap, 1).objects.at(0).retained.objects == 4);
  CHECK(find_retention(heap, 1).accumulations.empty());
  CHECK_FALSE(find_referrers(heap, find_target(heap, "Pool", 1).objects, 1).at(0).referrers.complete);
}

}  // namespace
}  // namespace dumpsleuth
