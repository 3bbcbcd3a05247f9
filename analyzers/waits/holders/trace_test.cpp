#include "analyzers/waits/holders/trace.h"

#include "parsers/heap/fact_heap.h"
#include "testing/catch.h"

namespace dumpsleuth {
namespace {

// A heap of bare references, in which the object kRoot is the only root.
struct TracedHeap {
  static constexpr ObjectId kRoot = 1;
  FactHeap heap;
  std::vector<std::vector<ObjectId>> starts;
  std::size_t judged = 0;

  void link(ObjectId from, ObjectId to) {
    heap.object(from).elements.push_back(to);
    heap.object(from).referrers_complete = heap.object(to).referrers_complete = true;
  }

  std::vector<Trace> trace() {
    return trace_backwards(heap, starts, [&](const Reference& reference) {
      ++judged;
      return reference.from == kRoot ? Referrer::Root : Referrer::Follow;
    });
  }
};

TEST_CASE("what many loans lead back to is searched once") {
  constexpr ObjectId kBatch = 2;
  constexpr std::size_t kLoans = 2000;
  TracedHeap scene;
  for (ObjectId part = 10; part < 10 + 2 * kLoans; part += 2) {
    scene.link(kBatch, part);
    scene.link(part, kBatch);
    scene.link(part, part + 1);
    scene.starts.push_back({part + 1});
  }
  SECTION("as garbage") {
    const std::vector<Trace> traces = scene.trace();
    CHECK(std::all_of(traces.begin(), traces.end(), [](const Trace& one) { return one.exhausted; }));
    CHECK(traces.front().direct.at(0).from == 10);
    CHECK(scene.judged == 3 * kLoans);
  }
  SECTION("kept by a root") {
    scene.link(TracedHeap::kRoot, kBatch);
    const std::vector<Trace> traces = scene.trace();
    CHECK(std::all_of(traces.begin(), traces.end(), [](auto& one) { return one.path.size() == 3 && !one.exhausted; }));
  }
  SECTION("with referrers that the heap does not list") {
    scene.heap.object(kBatch).referrers_complete = false;
    const std::vector<Trace> traces = scene.trace();
    CHECK(std::none_of(traces.begin(), traces.end(), [](const Trace& one) { return one.exhausted; }));
  }
}

TEST_CASE("the way to a loan at the end of a long list keeps its two ends") {
  TracedHeap scene;
  scene.link(TracedHeap::kRoot, 10);
  for (ObjectId node = 10; node < 2010; node += 2) {
    scene.link(node, node + 2);
    scene.link(node, node + 1);
    scene.starts.push_back({node + 1});
  }
  const std::vector<Trace> traces = scene.trace();
  for (std::size_t loan = 0; loan < 40; ++loan) CHECK(traces[loan].path.size() == std::min<std::size_t>(loan + 2, 32));
  CHECK(traces.back().path.size() == 32);
  CHECK(traces.back().path.front().from == TracedHeap::kRoot);
  CHECK(traces.back().path.back().to == 2009);
}

}  // namespace
}  // namespace dumpsleuth
