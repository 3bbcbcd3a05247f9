#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "analyzers/privacy/allowed_text.h"
#include "parsers/heap/heap.h"

namespace dumpsleuth {

// A value in the heap that can be followed by field names without checking each step. A step from something unknown
// is unknown; a step from null, or through a field that does not exist, is absent.
class JavaObject {
 public:
  JavaObject() = default;
  JavaObject(const Heap& heap, Value value) : heap_(&heap), value_(value) {}
  JavaObject(const Heap& heap, ObjectId id) : JavaObject(heap, Value::reference(id)) {}

  // Follows a field, or several: "factory.hostAndPort.value".
  JavaObject operator[](std::string_view path) const;
  // The first of the paths that leads to a number or an object. Field names move between versions.
  JavaObject first_of(std::initializer_list<std::string_view> paths) const;

  // Whether this is an object, not null.
  explicit operator bool() const { return id() != 0; }
  ObjectId id() const { return value_.kind == Value::Kind::Reference ? value_.bits : 0; }
  bool is_null() const { return value_ == Value::reference(0); }
  bool is_unknown() const { return value_.kind == Value::Kind::Unknown; }
  bool is_absent() const { return value_.kind == Value::Kind::Absent; }
  const Value& value() const { return value_; }
  // Only for an object.
  const Heap& heap() const { return *heap_; }

  // A primitive's value, or that of a box or an atomic.
  std::optional<std::int64_t> integer() const;
  // The same if it fits a Java int, as every real count does. Sums and differences of these cannot overflow.
  std::optional<std::int64_t> count() const;
  // What a string of that kind may tell (see allowed_text), which is also what heap.json keeps of it. Only a thread's
  // name comes whole, but for secrets and personal data, though heap.json keeps just its stem.
  std::optional<std::string> text(TextKind kind) const;

  const HeapClass* type() const { return *this ? heap_->class_of(id()) : nullptr; }
  // Empty when unknown.
  std::string_view class_name() const;
  // Whether the class or a superclass has this name (see is_named).
  bool is_a(std::string_view name) const;

 private:
  JavaObject with(Value value) const;

  const Heap* heap_ = nullptr;
  Value value_;
};

// The class itself or the superclass that has this name (see is_named); null when there is none.
const HeapClass* ancestor_named(const HeapClass* type, std::string_view name);

// Whether the class or a superclass is known to declare the field.
bool has_field(const HeapClass* type, std::string_view name);

// The name of the class whose Class object this is; empty when unknown.
std::string_view class_named_by(const Heap& heap, ObjectId class_object);

// Heap::objects_with, for a list written in place.
Listing<ObjectId> objects_with(const Heap& heap, std::initializer_list<std::string_view> fields);

}  // namespace dumpsleuth
