#pragma once

#include <utility>

#include "testing/hprof_writer.h"

namespace dumpsleuth::testing {

// A heap with the JDK's classes that tests of memory need.
struct ToyHeap : HprofWriter {
  ObjectId map_of(const std::vector<std::pair<ObjectId, ObjectId>>& entries) {
    std::vector<ObjectId> table;
    table.reserve(entries.size());
    for (const auto& [key, value] : entries) table.push_back(add_instance(node, {key, value, 0}));
    return add_instance(map, {add_array(table, nodes), entries.size()});
  }
  ObjectId list_of(const std::vector<ObjectId>& items) { return add_instance(list, {add_array(items), items.size()}); }
  // A class whose static fields keep the objects.
  ObjectId keep(std::string_view type, const std::vector<std::pair<std::string, ObjectId>>& fields) {
    std::vector<Field> statics;
    statics.reserve(fields.size());
    for (const auto& [name, object] : fields) statics.push_back({name, Type::Object, object});
    const ObjectId owner = add_class(type, {}, 0, statics);
    add_root(owner);
    return owner;
  }
  // So many links, each with a buffer and no next one.
  std::vector<ObjectId> items(std::size_t count, std::size_t bytes) {
    std::vector<ObjectId> made(count);
    for (ObjectId& item : made) item = add_instance(link, {0, buffer(bytes)});
    return made;
  }
  ObjectId buffer(std::size_t bytes) { return add_primitives(Type::Byte, std::string(bytes, 'x')); }
  ObjectId thread_named(std::string_view name, const std::vector<ObjectId>& locals) {
    const ObjectId object = add_instance(thread, {add_string(name), 0});
    add_thread(object, {{thread, "run", 7, locals}});
    return object;
  }

  ObjectId map = add_class("java/util/HashMap", {{"table"}, {"size", Type::Int}});
  ObjectId list = add_class("java/util/ArrayList", {{"elementData"}, {"size", Type::Int}});
  ObjectId node = add_class("java/util/HashMap$Node", {{"key"}, {"value"}, {"next"}});
  ObjectId nodes = add_class("[Ljava/util/HashMap$Node;");
  ObjectId thread = add_class("java/lang/Thread", {{"name"}, {"threadLocals"}});
  ObjectId reference = add_class("java/lang/ref/Reference", {{"referent"}});
  ObjectId weak = add_class("java/lang/ref/SoftReference", {}, reference);
  ObjectId link = add_class("app/Link", {{"next"}, {"payload"}});
};

}  // namespace dumpsleuth::testing
