#include "parsers/hprof/class_table.h"

#include <fmt/core.h>

#include <algorithm>

#include "parsers/error.h"
#include "parsers/hprof/java_text.h"
#include "parsers/limits.h"

namespace dumpsleuth::hprof {

const Slot* ClassLayout::slot(std::string_view field) const {
  const auto found = std::find_if(slots.begin(), slots.end(), [&](const Slot& slot) { return slot.name == field; });
  return found != slots.end() ? &*found : nullptr;
}

Value ClassLayout::static_value(std::string_view field) const {
  for (const StaticField& candidate : statics) {
    if (candidate.name == field) return candidate.value;
  }
  return layout_known ? Value::absent() : Value{};
}

void ClassLayout::append_static_references(std::vector<Reference>& out) const {
  for (const StaticField& field : statics) {
    if (field.type != Type::Object || field.value.bits == 0) continue;
    out.push_back({.from = id, .to = field.value.bits, .field = field.name, .is_static = true});
  }
}

// The table is sparse because each collision in it costs a mispredicted branch for every instance of the class.
ClassTable::ClassTable(const Outline& outline, Names& names)
    : dump_(outline.dump), by_id_(outline.classes.size() * 4), by_serial_(outline.classes.size()) {
  for (const LoadedClass& loaded : outline.classes) {
    if (loaded.id == 0) continue;
    // JDK 8 lists array classes more than once.
    const ClassLayout* known = with_id(loaded.id);
    if (known == nullptr) known = &add(loaded.id, source_class_name(names[loaded.name]));
    by_serial_.add(loaded.serial, known->index);
  }
  class_class_ = &named_or_added("java.lang.Class");
  auto element = static_cast<std::size_t>(Type::Boolean);
  for (const char* descriptor : {"[Z", "[C", "[F", "[D", "[B", "[S", "[I", "[J"}) {
    ClassLayout& array = named_or_added(source_class_name(descriptor));
    array.element = static_cast<Type>(element);
    primitive_arrays_[element++] = array.index;
  }
}

const ClassLayout* ClassTable::named(std::string_view name) const {
  const auto found =
      std::find_if(list_.begin(), list_.end(), [&](const HeapClass* type) { return type->name == name; });
  return found != list_.end() ? at((*found)->index) : nullptr;
}

ClassLayout& ClassTable::add(ObjectId id, std::string name) {
  ClassLayout& type = classes_.emplace_back();
  type.id = id;
  type.name = std::move(name);
  type.index = list_.size();
  list_.push_back(&type);
  by_id_.add(id, type.index);
  return type;
}

ClassLayout& ClassTable::named_or_added(std::string_view name) {
  const ClassLayout* known = named(name);
  return known != nullptr ? classes_[known->index] : add(kFirstMadeUpId + list_.size(), std::string(name));
}

void ClassTable::define(const Record& record, Names& names) {
  const ClassLayout* known = with_id(record.id);
  if (known == nullptr || known->layout_known) return;
  Cursor in = record.read_body();
  const ClassRecord definition = read_class(in);

  ClassLayout& type = classes_[known->index];
  type.super = with_id(definition.super);
  if (definition.super != 0 && type.super == nullptr) return;
  type.layout_known = true;
  type.attachments = definition.attachments;
  type.statics.reserve(definition.statics.size());
  for (const auto& field : definition.statics) type.statics.push_back({names[field.name], field.value, field.type});
  type.fields.reserve(definition.fields.size());
  type.slots.reserve(definition.fields.size());
  for (const auto& field : definition.fields) {
    type.fields.push_back(names[field.name]);
    type.slots.push_back({type.fields.back(), static_cast<std::uint32_t>(type.record_bytes), field.type});
    type.record_bytes += size_of(field.type, dump_.id_size);
  }
}

void ClassTable::inherit_fields() {
  std::size_t field_count = 0;
  for (const ClassLayout& type : classes_) {
    std::size_t depth = 0;
    for (const HeapClass* ancestor = &type; ancestor != nullptr; ancestor = ancestor->super) {
      field_count += ancestor->fields.size();
      if (depth++ <= limits::kClassDepth) continue;
      throw InputError(dump_.name, fmt::format("class {:#x} has a cycle of superclasses, or more than {} of them",
                                               type.id, limits::kClassDepth));
    }
    if (field_count > limits::kInheritedFields) {
      throw InputError(dump_.name, fmt::format("its classes have more than {} fields", limits::kInheritedFields));
    }
  }
  std::vector<bool> done(classes_.size());
  for (ClassLayout& type : classes_) lay_out(type, done);
}

// A record has the class's own fields first, then those of its superclass.
void ClassTable::lay_out(ClassLayout& type, std::vector<bool>& done) {
  if (done[type.index]) return;
  done[type.index] = true;
  if (type.super != nullptr) {
    ClassLayout& super = classes_[type.super->index];
    lay_out(super, done);
    type.slots.insert(type.slots.begin(), super.slots.begin(), super.slots.end());
    for (Slot& inherited : std::span(type.slots).first(super.slots.size())) inherited.offset += type.record_bytes;
    type.record_bytes += super.record_bytes;
    type.layout_known = super.layout_known;
  }
  for (const Slot& slot : type.slots) {
    if (slot.type == Type::Object) type.reference_offsets.push_back(slot.offset);
  }
}

}  // namespace dumpsleuth::hprof
