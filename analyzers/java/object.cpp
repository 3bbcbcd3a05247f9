#include "analyzers/java/object.h"

#include <algorithm>

#include "analyzers/java/names.h"
#include "analyzers/privacy/secrets.h"

namespace dumpsleuth {

JavaObject JavaObject::with(Value value) const {
  JavaObject other = *this;
  other.value_ = value;
  return other;
}

JavaObject JavaObject::operator[](std::string_view path) const {
  if (is_unknown()) return *this;
  if (!*this) return with(Value::absent());
  const std::size_t dot = path.find('.');
  const JavaObject next = with(heap_->field(id(), path.substr(0, dot)));
  return dot == std::string_view::npos ? next : next[path.substr(dot + 1)];
}

JavaObject JavaObject::first_of(std::initializer_list<std::string_view> paths) const {
  Value nothing = Value::absent();
  for (const std::string_view path : paths) {
    const JavaObject found = (*this)[path];
    if (found || found.value_.kind == Value::Kind::Integer) return found;
    if (!found.is_absent() && nothing.kind != Value::Kind::Unknown) nothing = found.value_;
  }
  return with(nothing);
}

std::optional<std::int64_t> JavaObject::integer() const {
  const Value number = *this ? (*this)["value"].value_ : value_;
  if (number.kind != Value::Kind::Integer) return std::nullopt;
  return static_cast<std::int64_t>(number.bits);
}

std::optional<std::int64_t> JavaObject::count() const {
  const std::optional<std::int64_t> number = integer();
  return number >= INT32_MIN && number <= INT32_MAX ? number : std::nullopt;
}

std::optional<std::string> JavaObject::text(TextKind kind) const {
  const std::optional<std::string> content = *this ? heap_->text(id()) : std::nullopt;
  if (!content) return std::nullopt;
  std::optional<std::string> allowed = allowed_text(kind, *content);
  if (allowed) heap_->allow_text(id(), *allowed);
  return kind == TextKind::ThreadName ? without_personal_data(*content) : allowed;
}

std::string_view JavaObject::class_name() const {
  const HeapClass* own = type();
  return own != nullptr ? std::string_view(own->name) : std::string_view();
}

bool JavaObject::is_a(std::string_view name) const { return ancestor_named(type(), name) != nullptr; }

const HeapClass* ancestor_named(const HeapClass* type, std::string_view name) {
  while (type != nullptr && !is_named(type->name, name)) type = type->super;
  return type;
}

bool has_field(const HeapClass* type, std::string_view name) {
  for (; type != nullptr; type = type->super) {
    if (std::find(type->fields.begin(), type->fields.end(), name) != type->fields.end()) return true;
  }
  return false;
}

std::string_view class_named_by(const Heap& heap, ObjectId class_object) {
  for (const HeapClass* type : heap.classes()) {
    if (type->id == class_object) return type->name;
  }
  return {};
}

Listing<ObjectId> objects_with(const Heap& heap, std::initializer_list<std::string_view> fields) {
  return heap.objects_with({fields.begin(), fields.size()});
}

}  // namespace dumpsleuth
