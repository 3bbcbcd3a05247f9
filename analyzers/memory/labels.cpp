#include "analyzers/memory/labels.h"

#include <fmt/core.h>

#include <algorithm>

#include "analyzers/java/frames.h"
#include "analyzers/java/object.h"

namespace dumpsleuth {
namespace {

// A dump lists no interfaces.
bool is_util_class_ending(const HeapClass* type, std::initializer_list<std::string_view> endings) {
  if (type == nullptr || !type->name.starts_with("java.util.")) return false;
  return std::any_of(endings.begin(), endings.end(), [&](std::string_view last) { return type->name.ends_with(last); });
}

std::string where_local(const GcRoot& root) { return root.frame != nullptr ? " in " + to_string(*root.frame) : ""; }

}  // namespace

ObjectLabel label_of(const Heap& heap, ObjectId object) {
  const JavaObject java(heap, object);
  ObjectLabel label{.id = object, .class_name = std::string(java.class_name())};
  if (java.is_a("java.lang.Thread")) label.thread = java["name"].text(TextKind::ThreadName);
  if (label.class_name.empty() || label.class_name == "java.lang.Class") {
    const std::optional<ObjectDetails> details = heap.contents()->details(object, 0);
    label.is_class = details && details->represents != nullptr;
    if (label.is_class) label.class_name = details->represents->name;
  }
  return label;
}

std::string link_name(const Heap& heap, const Reference& reference) {
  if (!reference.field.empty()) return fmt::format("{}{}", reference.is_static ? "static " : "", reference.field);
  return heap.contents()->is_whole_heap() ? fmt::format("[{}]", reference.index) : "[?]";
}

std::string root_description(const GcRoot& root) {
  switch (root.kind) {
    case GcRoot::Kind::Thread:
      return "live thread";
    case GcRoot::Kind::Local:
      return "local" + where_local(root);
    case GcRoot::Kind::JniLocal:
      return "JNI local" + where_local(root);
    case GcRoot::Kind::JniGlobal:
      return "JNI global";
    case GcRoot::Kind::SystemClass:
      return "system class";
    case GcRoot::Kind::Monitor:
      return "monitor in use";
    case GcRoot::Kind::Other:
      break;
  }
  return "held by the JVM";
}

bool is_jdk_map(const HeapClass* type) {
  return is_util_class_ending(type, {"Map", "MapN", ".Hashtable", ".Properties"});
}

bool is_jdk_collection(const HeapClass* type) {
  return is_jdk_map(type) || is_util_class_ending(type, {"List", "ListN", "Set", "SetN", "Queue", "Deque", "Collection",
                                                         ".Vector", ".Stack", "$KeySetView", "$SetFromMap"});
}

bool is_collection_part(const HeapClass* type) {
  if (type == nullptr || !type->name.starts_with("java.util.")) return false;
  return is_jdk_collection(type) || is_util_class_ending(type, {"Node", "Entry", "Bin", "$Index", "$Segment"});
}

std::optional<std::uint64_t> stated_size(const JavaObject& collection) {
  const JavaObject inner = collection.first_of({"map", "m", "c"});
  const JavaObject counted = inner ? inner : collection;
  if (counted["counterCells"]) return std::nullopt;  // A ConcurrentHashMap then keeps part of its count there.
  return counted.first_of({"size", "count", "elementCount", "baseCount"}).integer();
}

}  // namespace dumpsleuth
