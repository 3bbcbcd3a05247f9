#include "parsers/heap_json/heap_json.h"

#include "testing/catch.h"

namespace dumpsleuth {
namespace {

std::unique_ptr<FactHeap> heap_with(const std::string& members) {
  return read_heap_json("heap.json", R"({"format": "dumpsleuth-heap", "version": 1, )" + members + "}");
}

TEST_CASE("heap.json tells unknown from absent, and keeps that when written again") {
  const auto first = heap_with(R"(
    "classes": {"a.Box": {"fields": ["item", "size", "label"], "statics": {"EMPTY": "0x10"}}},
    "stacks": [[["a.Box", "fill", "Box.java", 7]]],
    "threads": [{"object": "main", "stack": 0, "locals": [[0, "0x10"]]}],
    "objects": {"0x10": {"class": "a.Box", "fields": {"size": -3, "label": {"text": "é"}}, "all_referrers": true},
                "0x20": {"fields": {"next": null}}})");
  const auto second = read_heap_json("again.json", write_heap_json(*first));
  for (const FactHeap* heap : {first.get(), second.get()}) {
    CHECK(heap->field(0x10, "size") == Value::integer(-3));
    CHECK(heap->text(heap->field(0x10, "label").bits) == "é");
    CHECK(heap->field(0x10, "item").kind == Value::Kind::Unknown);
    CHECK(heap->field(0x10, "other").kind == Value::Kind::Absent);
    CHECK(heap->field(0x20, "other").kind == Value::Kind::Unknown);
    CHECK(heap->field(0x20, "next") == Value::reference(0));
    CHECK(heap->threads()[0].stack[0] == Frame{"a.Box", "fill", "Box.java", 7});
    CHECK(heap->threads()[0].locals.at(0).object == 0x10);
    CHECK_FALSE(heap->source().threads_complete);
    const Listing<Reference> referrers = heap->referrers(std::vector<ObjectId>{0x10}, 10);
    CHECK(referrers.complete);
    CHECK(referrers.items.at(0).is_static);
    CHECK_FALSE(heap->referrers(std::vector<ObjectId>{0x20}, 10).complete);
  }
}

TEST_CASE("the order of the keys in heap.json does not matter") {
  const auto heap = read_heap_json("heap.json", R"({
    "objects": {"0x20": {"fields": {"b": 1, "a": 0.5, "b": true}}, "0x10": {"text": "\u00e9\n"}},
    "threads": [{"stack": 0, "object": "0x20"}], "stacks": [[["a.B", "c", "B.java", 7]]],
    "version": 1, "format": "dumpsleuth-heap"})");
  CHECK(heap->text(0x10) == "é\n");
  CHECK(heap->objects().at(0x20).fields.size() == 2);
  CHECK(heap->field(0x20, "a").kind == Value::Kind::Real);
  CHECK(heap->threads()[0].stack.size() == 1);
}

TEST_CASE("a faulty heap.json is refused with the place and the cause") {
  CHECK_THROWS_WITH(heap_with(R"("objects": {"0xzz": {}})"),
                    "heap.json: at /objects/0xzz: expected an address such as 0x7c0012f8");
  CHECK_THROWS_WITH(heap_with(R"("objects": {"a": {"feilds": {}}})"), "heap.json: at /objects/a/feilds: unknown key");
  CHECK_THROWS_WITH(heap_with(R"("threads": [{"object": "t", "stack": 0}], "objects": {})"),
                    ContainsSubstring("at /threads/0/stack: expected an index"));
  CHECK_THROWS_WITH(heap_with(R"("classes": {"A": {"super": "B"}, "B": {"super": "A"}}, "objects": {})"),
                    ContainsSubstring("form a cycle"));
  CHECK_THROWS_WITH(heap_with("\n\"objects\": {,}"), ContainsSubstring("heap.json:2: not valid JSON"));
  CHECK_THROWS_WITH(heap_with(R"("objects": {)"), "heap.json:1: the JSON is cut short");
  CHECK_THROWS_WITH(heap_with("\"objects\": " + std::string(100, '[')),
                    ContainsSubstring("nested deeper than the limit"));
  CHECK_THROWS_WITH(read_heap_json("heap.json", R"({"format": "dumpsleuth-heap", "version": 2})"),
                    ContainsSubstring("use a newer one"));
}

}  // namespace
}  // namespace dumpsleuth
