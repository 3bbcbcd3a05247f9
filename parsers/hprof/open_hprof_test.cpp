#include "parsers/hprof/open_hprof.h"

#include <algorithm>
#include <array>
#include <bit>
#include <random>

#include "parsers/error.h"
#include "parsers/heap/heap_contents.h"
#include "parsers/hprof/java_text.h"
#include "testing/catch.h"
#include "testing/hprof_writer.h"

namespace dumpsleuth {
namespace {

using namespace std::string_view_literals;
using hprof::Type;
using testing::HprofWriter;
using testing::open_hprof_bytes;

constexpr std::array kNext{"next"sv};
constexpr std::size_t kEndRecordBytes = 9;

// Nodes that each point at the one before.
std::vector<ObjectId> add_chain(HprofWriter& dump, std::size_t length) {
  const ObjectId type = dump.add_class("Node", {{"next"}});
  std::vector<ObjectId> nodes;
  while (nodes.size() < length) nodes.push_back(dump.add_instance(type, {nodes.empty() ? 0 : nodes.back()}));
  return nodes;
}

ClassTotal total_of(const Heap& heap, ObjectId object) {
  return heap.contents()->class_totals().at(heap.class_of(object)->index);
}

TEST_CASE("hprof: fields of every type, own and inherited") {
  HprofWriter dump(GENERATE(4, 8));
  const ObjectId base = dump.add_class("a/Base", {{"size", Type::Int}, {"next"}}, 0, {{"MOST", Type::Short, 0xFFFE}});
  const ObjectId derived = dump.add_class(
      "a/Derived", {{"size", Type::Long}, {"open", Type::Boolean}, {"tiny", Type::Byte}, {"load", Type::Float}}, base);
  const ObjectId object = dump.add_instance(derived, {9, 1, 0xFF, std::bit_cast<std::uint32_t>(0.75F), 20, base});
  const auto heap = dump.open();

  CHECK(heap->source().losses.empty());
  CHECK(heap->source().time_ms == 1'700'000'000'000);
  CHECK(heap->class_of(object)->name == "a.Derived");
  CHECK(heap->class_of(base)->name == "java.lang.Class");
  CHECK(heap->field(object, "size") == Value::integer(20));
  CHECK(heap->field(object, "open") == Value::integer(1));
  CHECK(heap->field(object, "tiny") == Value::integer(-1));
  CHECK(std::bit_cast<double>(heap->field(object, "load").bits) == 0.75);
  CHECK(heap->field(object, "next") == Value::reference(base));
  CHECK(heap->field(object, "other") == Value::absent());
  CHECK(heap->field(object + 8, "size") == Value{});
  CHECK(heap->static_field(*heap->class_of(object)->super, "MOST") == Value::integer(-2));
  CHECK(heap->objects_with(kNext).items == std::vector{object});
}

TEST_CASE("hprof: strings of every JDK") {
  HprofWriter dump;
  const ObjectId latin1 = dump.add_string("caf\xE9");
  const ObjectId utf16 = dump.add_string("\x3D\xD8\x00\xDE\x3D\xD8"sv, 1);
  const ObjectId chars = dump.add_primitives(Type::Char, "\0a\0b\0c"sv);
  const ObjectId old = dump.add_class("java/lang/String", {{"value"}, {"offset", Type::Int}, {"count", Type::Int}});
  const ObjectId substring = dump.add_instance(old, {chars, 1, 2});
  const ObjectId overlong = dump.add_instance(old, {chars, 2, 2});
  const auto heap = dump.open();

  CHECK(heap->text(latin1) == "café");
  CHECK(heap->text(utf16) == "\U0001F600\uFFFD");
  CHECK(heap->text(chars) == "abc");
  CHECK(heap->text(substring) == "bc");
  CHECK_FALSE(heap->text(overlong));
  CHECK_FALSE(heap->text(old));
}

TEST_CASE("hprof: names are spelt as in a thread dump") {
  CHECK(hprof::source_class_name("[[Ljava/util/Map$Entry;") == "java.util.Map$Entry[][]");
  CHECK(hprof::source_class_name("[J") == "long[]");
  CHECK(hprof::source_class_name("a/B$$Lambda+0x00007f01") == "a.B$$Lambda/0x00007f01");
  CHECK(hprof::source_class_name("a/B$$Lambda$3/1831932724") == "a.B$$Lambda$3/1831932724");
  CHECK(hprof::from_modified_utf8("\xC0\x80\xED\xA0\xBD\xED\xB8\x80\xE2\x82") == "\0\U0001F600\uFFFD"sv);
}

TEST_CASE("hprof: threads have their locals, and share equal stacks") {
  HprofWriter dump(GENERATE(4, 8));
  const ObjectId type = dump.add_class("a/Worker");
  const ObjectId missing = dump.reserve_id();
  dump.add_thread(dump.add_instance(type), {{type, "park", -3}, {type, "run", 12, {missing}}});
  dump.add_thread(dump.add_instance(type), {{type, "park", -3}, {type, "run", 12}});
  const auto heap = dump.open();

  REQUIRE(heap->threads().size() == 2);
  const HeapThread& first = heap->threads()[0];
  REQUIRE(first.stack.size() == 2);
  CHECK(first.stack[0].line == Frame::kNative);
  CHECK(first.stack[1] == Frame{"a.Worker", "run", "Source.java", 12});
  CHECK(first.stack.data() == heap->threads()[1].stack.data());
  REQUIRE(first.locals.size() == 1);
  CHECK(first.locals[0].frame == 1);
  CHECK(heap->class_of(first.locals[0].object) == nullptr);
  CHECK(heap->source().threads_complete);
}

TEST_CASE("hprof: references and referrers say when they stop early") {
  HprofWriter dump;
  const std::vector<ObjectId> nodes = add_chain(dump, 2);
  const ObjectId array = dump.add_array({0, nodes[0], nodes[1]});
  dump.add_class("Registry", {}, 0, {{"FIRST", Type::Object, nodes[0]}});
  const auto heap = dump.open();

  std::vector<Reference> elements;
  CHECK_FALSE(heap->references(array, 1, elements));
  CHECK(heap->references(array, 2, elements));
  CHECK(elements.back().index == 2);

  const std::array target{nodes[0]};
  CHECK_FALSE(heap->referrers(target, 1).complete);
  CHECK_FALSE(heap->referrers(target, 2).complete);
  const Listing<Reference> all = heap->referrers(target, 3);
  CHECK(all.complete);
  REQUIRE(all.items.size() == 3);
  CHECK(all.items[0].field == "next");
  CHECK(all.items[1].index == 1);
  CHECK(all.items[2].is_static);
}

TEST_CASE("hprof: objects in any order are found, in one long segment or many") {
  const bool is_segmented = GENERATE(false, true);
  HprofWriter dump;
  const ObjectId type = dump.add_class("Node", {{"next"}});
  std::vector<ObjectId> nodes(3'000);
  for (ObjectId& node : nodes) node = dump.reserve_id() + (ObjectId{1} << 42);
  std::shuffle(nodes.begin(), nodes.end(), std::mt19937(1));
  for (std::size_t at = 0; at < nodes.size(); ++at) {
    dump.add_instance(type, {nodes[(at + 1) % nodes.size()]}, nodes[at]);
    dump.add_primitives(Type::Byte, std::string(1'200, '!'));
    if (is_segmented && at % 100 == 0) dump.start_segment();
  }
  const auto heap = dump.open();

  CHECK(heap->contents()->part_count() > 3);
  CHECK(heap->objects_with(kNext).items.size() == nodes.size());
  CHECK(std::adjacent_find(nodes.begin(), nodes.end(), [&](ObjectId node, ObjectId next) {
          return heap->field(node, "next") != Value::reference(next);
        }) == nodes.end());
  for (const std::size_t at : {1, 1'500, 2'999}) {
    const Listing<Reference> found = heap->referrers(std::array{nodes[at]}, 5);
    REQUIRE(found.items.size() == 1);
    CHECK(found.items[0].from == nodes[at - 1]);
  }
}

TEST_CASE("hprof: a heap dump held in a byte array is not mistaken for objects") {
  HprofWriter inner;
  const std::vector<ObjectId> ghosts = add_chain(inner, 1'000);
  std::string copies;
  for (const std::string copy = inner.bytes(); copies.size() < 3'000'000;) copies += copy;
  HprofWriter dump;
  const std::vector<ObjectId> nodes = add_chain(dump, 2);
  dump.add_primitives(Type::Byte, copies);
  const auto heap = dump.open();

  CHECK(heap->source().losses.empty());
  CHECK(heap->objects_with(kNext).items == nodes);
  CHECK(heap->class_of(ghosts[500]) == nullptr);
}

TEST_CASE("hprof: a dump cut at any byte is never complete") {
  HprofWriter dump;
  const std::vector<ObjectId> nodes = add_chain(dump, 3);
  dump.start_segment();
  dump.add_thread(nodes[0], {{dump.add_class("Main"), "run", 1, {dump.add_string("local")}}});
  const std::string bytes = dump.bytes();
  constexpr std::size_t kHeaderBytes = 31;

  CHECK_THROWS_WITH(open_hprof_bytes(bytes.substr(0, kHeaderBytes - 1)), ContainsSubstring("ends inside its header"));
  std::size_t found = 0;
  for (std::size_t size = kHeaderBytes; size < bytes.size(); ++size) {
    const auto heap = open_hprof_bytes(bytes.substr(0, size));
    const Listing<ObjectId> listing = heap->objects_with(kNext);
    REQUIRE_THAT(heap->source().losses.at(0), ContainsSubstring("cut short"));
    REQUIRE_FALSE((listing.complete || heap->source().threads_complete || heap->referrers(nodes, 9).complete));
    REQUIRE(listing.items.size() >= std::exchange(found, listing.items.size()));
  }
  CHECK(found == nodes.size());
}

TEST_CASE("hprof: a segment whose length was never filled in runs to the end") {
  HprofWriter dump;
  const std::vector<ObjectId> nodes = add_chain(dump, 3);
  std::string bytes = dump.bytes();
  bytes.resize(bytes.size() - kEndRecordBytes);
  bytes.replace(bytes.find("\x1C\0\0\0\0"sv) + 5, 4, 4, '\0');
  const auto heap = open_hprof_bytes(bytes);

  CHECK(heap->objects_with(kNext).items == nodes);
  CHECK(heap->source().losses.size() == 1);
}

TEST_CASE("hprof: damage costs the rest of one segment") {
  HprofWriter dump;
  const ObjectId type = dump.add_class("Node", {{"next"}});
  const ObjectId before = dump.add_instance(type, {0});
  dump.add_bytes(GENERATE("\x77"sv, "\x23IIIIIIII\0\0\0\0\x7F\xFF\xFF\xFF\x0B"sv));
  dump.add_instance(type, {0});
  dump.start_segment();
  const ObjectId after = dump.add_instance(type, {0});
  const auto heap = dump.open();

  CHECK(heap->objects_with(kNext).items == std::vector{before, after});
  CHECK_THAT(heap->source().losses.at(0), ContainsSubstring("damaged at byte"));
}

TEST_CASE("hprof: an instance that does not fit its class is unknown") {
  HprofWriter dump;
  const ObjectId object = dump.add_instance(dump.add_class("Pair", {{"next"}, {"other"}}), {0});
  const auto heap = dump.open();

  CHECK(heap->field(object, "next") == Value{});
  CHECK_FALSE(heap->referrers(std::array{object}, 9).complete);
}

TEST_CASE("hprof: a cycle of superclasses is refused") {
  HprofWriter dump;
  const ObjectId egg = dump.reserve_id();
  dump.add_class("Egg", {}, dump.add_class("Hen", {}, egg), {}, egg);
  CHECK_THROWS_WITH(dump.open(), ContainsSubstring("cycle of superclasses"));
}

TEST_CASE("hprof: sizes follow the layout that the JVM had") {
  struct Layout {
    std::uint64_t reference, first_element, instance_bytes, array_bytes;
  };
  const Layout layout = GENERATE(Layout{4, 16, 24, 24 + 152}, Layout{8, 16, 32, 24 + 288}, Layout{8, 24, 32, 32 + 296},
                                 Layout{4, 12, 16, 16 + 152});
  HprofWriter dump;
  dump.add_class("jdk/internal/misc/Unsafe", {}, 0,
                 {{"ARRAY_OBJECT_INDEX_SCALE", Type::Int, layout.reference},
                  {"ARRAY_INT_BASE_OFFSET", Type::Long, layout.first_element}});
  const ObjectId pair = dump.add_instance(dump.add_class("Pair", {{"left"}, {"right"}}), {0, 0});
  const ObjectId array = dump.add_array({0});
  dump.add_array(std::vector<ObjectId>(34));
  const auto heap = dump.open();

  CHECK(total_of(*heap, pair).shallow_bytes == layout.instance_bytes);
  CHECK(total_of(*heap, array).shallow_bytes == layout.array_bytes);
  CHECK(total_of(*heap, array).instances == 2);
}

}  // namespace
}  // namespace dumpsleuth
