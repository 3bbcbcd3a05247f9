#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <span>
#include <string_view>
#include <vector>

#include "parsers/hprof/outline.h"

namespace dumpsleuth::hprof {

// Where an instance's record has a field.
struct Slot {
  std::string_view name;
  std::uint32_t offset = 0;
  Type type = Type::None;
};

struct StaticField {
  std::string_view name;
  Value value;
  Type type = Type::None;
};

struct ClassLayout : HeapClass {
  Type element = Type::None;  // For an array of primitives.
  std::vector<Slot> slots;    // Inherited ones too. A superclass's come first.
  std::vector<std::uint32_t> reference_offsets;
  std::size_t record_bytes = 0;  // Of all the fields.
  std::vector<StaticField> statics;
  std::array<ObjectId, 3> attachments{};  // Loader, signers and protection domain.

  const Slot* slot(std::string_view field) const;
  // Absent when the class does not declare it.
  Value static_value(std::string_view field) const;
  void append_static_references(std::vector<Reference>& out) const;
};

// A dump's classes. They are named before its objects are scanned, and defined by the records which that scan finds.
class ClassTable {
 public:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  ClassTable(const Outline& outline, Names& names);
  void define(const Record& record, Names& names);
  // Lays out the instances, once all classes are defined. Throws InputError.
  void inherit_fields();

  std::span<const HeapClass* const> all() const { return list_; }
  const ClassLayout& operator[](std::uint32_t index) const { return static_cast<const ClassLayout&>(*list_[index]); }
  const ClassLayout& class_class() const { return *class_class_; }

  // These give null or kNone for what the dump lacks.
  const ClassLayout* with_id(ObjectId id) const { return at(by_id_.value_or(id, kNone)); }
  const ClassLayout* with_serial(std::uint32_t serial) const { return at(by_serial_.value_or(serial, kNone)); }
  const ClassLayout* named(std::string_view name) const;
  const ClassLayout* of(const Record& object) const { return at(index_of(object)); }
  std::uint32_t index_of(const Record& object) const {
    if (object.tag == Tag::PrimitiveArray) return primitive_arrays_[static_cast<std::size_t>(object.element)];
    return object.tag == Tag::Class ? class_class_->index : by_id_.value_or(object.class_id, kNone);
  }

 private:
  const ClassLayout* at(std::uint32_t index) const { return index != kNone ? &(*this)[index] : nullptr; }
  ClassLayout& add(ObjectId id, std::string name);
  ClassLayout& named_or_added(std::string_view name);
  void lay_out(ClassLayout& type, std::vector<bool>& done);

  Dump dump_;
  std::deque<ClassLayout> classes_;
  std::vector<const HeapClass*> list_;
  IdMap<std::uint32_t> by_id_;
  IdMap<std::uint32_t> by_serial_;
  std::array<std::uint32_t, kTypeCount> primitive_arrays_{};
  const ClassLayout* class_class_ = nullptr;
};

}  // namespace dumpsleuth::hprof
