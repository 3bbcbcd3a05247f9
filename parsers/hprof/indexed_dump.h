#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "parsers/hprof/root_table.h"
#include "parsers/hprof/scan.h"

namespace dumpsleuth::hprof {

// A dump and all that is learnt by opening it.
struct IndexedDump {
  // Throws InputError.
  IndexedDump(InputFile input, const Progress& progress);

  // The record of an instance or an array; for a Class object, one with only a tag and an id.
  std::optional<Record> find(ObjectId id) const {
    const Record* record = peek(id);
    return record != nullptr ? std::optional(*record) : std::nullopt;
  }
  // The same without a copy, which would stall the processor. Valid until this thread's next look-up.
  const Record* peek(ObjectId id) const;
  // Unknown when the record does not fit its class.
  Value field(const Record& instance, const Slot& slot) const;
  // The first `most` objects in the file whose class `wanted` marks, by its index. Ordered by id.
  std::vector<ObjectId> instances_of(const std::vector<bool>& wanted, std::size_t most) const;

  // Calls `bool visit(ObjectId target, std::size_t position)` for an object's non-null references, where `position` is
  // an element's index or a field's offset. Returns false when `visit` does, or when the layout is unknown.
  template <typename Visit>
  bool for_each_reference(const Record& object, Visit visit) const {
    return for_each_reference(object, object.tag == Tag::Instance ? classes.of(object) : nullptr, visit);
  }
  // The same when its class is at hand.
  template <typename Visit>
  static bool for_each_reference(const Record& object, const ClassLayout* type, Visit visit) {
    if (object.tag == Tag::ObjectArray) {
      Cursor in = object.read_body();
      for (std::size_t element = 0; element < object.length; ++element) {
        if (const ObjectId target = in.id(); target != 0 && !visit(target, element)) return false;
      }
    } else if (object.tag == Tag::Instance) {
      if (type == nullptr || !type->layout_known || type->record_bytes != object.body.size()) return false;
      for (const std::size_t offset : type->reference_offsets) {
        const ObjectId target = object.read_body().skip(offset).id();
        if (target != 0 && !visit(target, offset)) return false;
      }
    }
    return true;
  }
  // One of those references, with its field's name.
  void describe(const Record& object, ObjectId target, std::size_t position, Reference& out) const;

  std::uint64_t serial;  // No other dump of this process has it, as one may have its address.
  InputFile file;
  Outline outline;
  Dump dump;
  Names names;
  ClassTable classes;
  ObjectIndex index;
  Scan scan;
  RootTable roots;
  std::vector<std::string> losses;
};

}  // namespace dumpsleuth::hprof
