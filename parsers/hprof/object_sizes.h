#pragma once

#include <cstdint>
#include <vector>

#include "parsers/hprof/indexed_dump.h"

namespace dumpsleuth::hprof {

// The bytes that objects took in the JVM. A dump does not say: it writes every reference as a full id, and no headers.
class ObjectSizes {
 public:
  explicit ObjectSizes(const IndexedDump& heap);

  std::uint64_t of(const Record& object, const ClassLayout& type) const {
    if (object.tag == Tag::Class) return of_class(*classes_.with_id(object.id));
    return object.tag == Tag::Instance ? instance_bytes_[type.index] : of_array(object.element, object.length);
  }
  // Of all instances or arrays of a class.
  std::uint64_t of_all(const ClassLayout& type, const Census& census) const;
  // Of the Class object, which holds the static fields.
  std::uint64_t of_class(const ClassLayout& type) const;

 private:
  void read_layout(const IndexedDump& heap);
  static std::uint64_t round_up(std::uint64_t bytes, std::uint64_t unit) { return (bytes + unit - 1) & ~(unit - 1); }
  std::uint64_t of_array(Type element, std::uint64_t length) const {
    return round_up(array_header_bytes_ + length * field_bytes(element), alignment_);
  }
  std::uint64_t field_bytes(Type type) const { return size_of(type, reference_bytes_); }
  std::uint64_t unpadded_bytes(const ClassLayout& type) const;

  const ClassTable& classes_;
  std::uint64_t alignment_ = 8;
  std::uint64_t reference_bytes_ = 4;
  std::uint64_t header_bytes_ = 8;
  std::uint64_t array_header_bytes_ = 12;
  bool fills_gaps_ = false;                    // Whether fields may use the padding after a superclass's.
  std::vector<std::uint64_t> instance_bytes_;  // By class index.
};

}  // namespace dumpsleuth::hprof
