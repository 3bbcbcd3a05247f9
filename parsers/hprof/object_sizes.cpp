#include "parsers/hprof/object_sizes.h"

#include <algorithm>
#include <bit>

namespace dumpsleuth::hprof {
namespace {

// One of the constants in which the JDK keeps the layout of arrays; 0 when the dump lacks it.
std::uint64_t unsafe_constant(const ClassTable& classes, std::string_view name) {
  for (const char* owner : {"jdk.internal.misc.Unsafe", "sun.misc.Unsafe"}) {
    const ClassLayout* unsafe = classes.named(owner);
    const Value value = unsafe != nullptr ? unsafe->static_value(name) : Value{};
    if (value.kind == Value::Kind::Integer && value.bits != 0) return value.bits;
  }
  return 0;
}

Type element_of(const ClassLayout& array) { return array.element != Type::None ? array.element : Type::Object; }

}  // namespace

ObjectSizes::ObjectSizes(const IndexedDump& heap) : classes_(heap.classes) {
  read_layout(heap);
  for (const HeapClass* type : classes_.all()) {
    instance_bytes_.push_back(round_up(unpadded_bytes(classes_[type->index]), alignment_));
  }
}

void ObjectSizes::read_layout(const IndexedDump& heap) {
  alignment_ = std::uint64_t{1} << std::countr_zero((heap.scan.address_bits & ~ObjectId{7}) | Census::kRemainders);
  // JDK 15 brought both this field and the tighter layout.
  fills_gaps_ = classes_.class_class().slot("classData") != nullptr;
  if (heap.dump.id_size == 4) return;

  // Without the constants, assume the default: compressed pointers.
  reference_bytes_ = unsafe_constant(classes_, "ARRAY_OBJECT_INDEX_SCALE") == 8 ? 8 : 4;
  const std::uint64_t first_element = unsafe_constant(classes_, "ARRAY_INT_BASE_OFFSET");
  array_header_bytes_ = first_element == 12 || first_element == 20 || first_element == 24 ? first_element : 16;
  header_bytes_ = std::min<std::uint64_t>(array_header_bytes_ - sizeof(std::int32_t), 16);
}

std::uint64_t ObjectSizes::unpadded_bytes(const ClassLayout& type) const {
  std::uint64_t bytes = type.super != nullptr ? unpadded_bytes(classes_[type.super->index]) : header_bytes_;
  if (!fills_gaps_ && type.super != nullptr && type.super->super != nullptr) bytes = round_up(bytes, reference_bytes_);
  for (const Slot& slot : std::span(type.slots).last(type.fields.size())) bytes += field_bytes(slot.type);
  return bytes;
}

std::uint64_t ObjectSizes::of_all(const ClassLayout& type, const Census& census) const {
  if (census.arrays_by_remainder.empty()) return census.objects * instance_bytes_[type.index];
  // Whole multiples of kRemainders elements add no padding.
  std::uint64_t bytes = 0;
  std::uint64_t elements_left = census.elements;
  for (std::size_t remainder = 0; remainder < Census::kRemainders; ++remainder) {
    bytes += census.arrays_by_remainder[remainder] * of_array(element_of(type), remainder);
    elements_left -= census.arrays_by_remainder[remainder] * remainder;
  }
  return bytes + elements_left * field_bytes(element_of(type));
}

std::uint64_t ObjectSizes::of_class(const ClassLayout& type) const {
  std::uint64_t bytes = 0;
  for (const StaticField& field : type.statics) bytes += field_bytes(field.type);
  return round_up(bytes, alignment_);
}

}  // namespace dumpsleuth::hprof
