#pragma once

#include <optional>
#include <string>

#include "analyzers/java/object.h"
#include "parsers/heap/heap_contents.h"

namespace dumpsleuth {

// How a report names an object. Holds no secrets.
struct ObjectLabel {
  ObjectId id = 0;
  std::string class_name;             // Empty when unknown. For a Class object, the class that it stands for.
  bool is_class = false;              // Whether it is a Class object.
  std::optional<std::string> thread;  // A thread's name.
};

ObjectLabel label_of(const Heap& heap, ObjectId object);

// "table", "static CACHE", "[7]".
std::string link_name(const Heap& heap, const Reference& reference);

// Why a root is one: "JNI global", "local in com.shop.Cart.add(Cart.java:12)".
std::string root_description(const GcRoot& root);

// Whether it is one of java.util's own lists, sets, queues or maps.
bool is_jdk_collection(const HeapClass* type);
bool is_jdk_map(const HeapClass* type);
// Whether it is such a collection, or a node of one.
bool is_collection_part(const HeapClass* type);

// The number of entries that a collection of the JDK's states.
std::optional<std::uint64_t> stated_size(const JavaObject& collection);

}  // namespace dumpsleuth
