#include "parsers/hprof/dump_contents.h"

namespace dumpsleuth::hprof {
namespace {

std::vector<Reference> links_of(const ClassLayout& type) {
  std::vector<Reference> links;
  type.append_static_references(links);
  const auto [loader, signers, domain] = type.attachments;
  for (const auto& [target, name] : {std::pair{loader, "<loader>"},
                                     {signers, "<signers>"},
                                     {domain, "<protection domain>"},
                                     {type.super != nullptr ? type.super->id : 0, "<superclass>"}}) {
    if (target != 0) links.push_back({.from = type.id, .to = target, .field = name});
  }
  return links;
}

}  // namespace

std::vector<ClassTotal> DumpContents::class_totals() const {
  std::vector<ClassTotal> totals;
  for (const HeapClass* type : heap_.classes.all()) {
    const Census& census = heap_.scan.census[type->index];
    totals.push_back({census.objects, sizes_.of_all(heap_.classes[type->index], census)});
  }
  HeapPart class_objects;
  read_classes(false, class_objects);
  for (const HeapPart::Object& object : class_objects.objects) totals[object.class_index] += {1, object.shallow_bytes};
  return totals;
}

std::vector<ObjectId> DumpContents::instances_of(std::span<const HeapClass* const> types, std::size_t most) const {
  std::vector<bool> wanted(heap_.classes.all().size());
  for (const HeapClass* type : types) wanted[type->index] = true;
  return heap_.instances_of(wanted, most);
}

std::optional<ObjectDetails> DumpContents::details(ObjectId object, std::size_t most_elements) const {
  const std::optional<Record> record = heap_.find(object);
  const ClassLayout* type = record ? heap_.classes.of(*record) : nullptr;
  if (type == nullptr) return std::nullopt;

  ObjectDetails details{.shallow_bytes = sizes_.of(*record, *type)};
  if (record->tag == Tag::Class) {
    const ClassLayout* represented = heap_.classes.with_id(object);
    details.represents = represented;
    for (const StaticField& field : represented->statics) {
      details.members.push_back({field.name, field.value, notation_of(field.type)});
    }
  } else if (record->tag == Tag::Instance) {
    for (const Slot& slot : type->slots) {
      details.members.push_back({slot.name, heap_.field(*record, slot), notation_of(slot.type)});
    }
  } else {
    details.length = record->length;
    Cursor in = record->read_body();
    while (in.left() > 0 && details.members.size() < most_elements) {
      details.members.push_back({{}, read_value(in, record->element), notation_of(record->element)});
    }
  }
  return details;
}

std::optional<Reference> DumpContents::link(ObjectId from, ObjectId to) const {
  std::optional<Reference> found;
  if (const ClassLayout* type = heap_.classes.with_id(from)) {
    for (const Reference& link : links_of(*type)) {
      if (link.to == to) return link;
    }
  } else if (const std::optional<Record> record = heap_.find(from)) {
    heap_.for_each_reference(*record, [&](ObjectId target, std::size_t position) {
      if (target == to) heap_.describe(*record, target, position, found.emplace());
      return !found;
    });
  }
  return found;
}

ClassOrigin DumpContents::origin_of(const HeapClass& type) const {
  const auto [loader, signers, domain] = heap_.classes[type.index].attachments;
  return {loader, domain};
}

std::string_view DumpContents::bytes_of(ObjectId array) const {
  const std::optional<Record> record = heap_.find(array);
  return record && record->tag == Tag::PrimitiveArray ? record->body : std::string_view();
}

inline void DumpContents::read_object(const Record& record, bool with_references, HeapPart& out) const {
  const ClassLayout* type = heap_.classes.of(record);
  if (type == nullptr) return;
  std::uint32_t count = record.tag == Tag::ObjectArray ? record.length : type->reference_offsets.size();
  if (with_references && count > HeapPart::kLongArray && record.tag == Tag::ObjectArray) {
    out.long_arrays.push_back({record.id, 0, type->index, std::exchange(count, 0)});
  } else if (with_references && count > 0) {
    count = 0;
    IndexedDump::for_each_reference(record, type, [&](ObjectId target, std::size_t) {
      out.references.push_back(target);
      ++count;
      return true;
    });
  }
  // Field by field: a temporary would be written in small pieces and read in large ones, which stalls the processor.
  HeapPart::Object& object = out.objects.emplace_back();
  object.id = record.id;
  object.shallow_bytes = sizes_.of(record, *type);
  object.class_index = type->index;
  object.reference_count = count;
}

void DumpContents::read_part(std::size_t part, bool with_references, HeapPart& out) const {
  out.clear();
  if (part == heap_.scan.chunks.size()) return read_classes(with_references, out);
  // Each way gets a loop of its own, which has registers enough.
  const auto read = [&](auto wants_references) {
    walk(heap_.dump, heap_.scan.chunks[part].extent, [&](const Record& record) {
      if (record.is_instance_or_array()) read_object(record, wants_references, out);
      return true;
    });
  };
  with_references ? read(std::true_type()) : read(std::false_type());
}

void DumpContents::read_objects(std::span<const ObjectId> objects, HeapPart& out) const {
  out.clear();
  for (const ObjectId id : objects) {
    if (const ClassLayout* type = heap_.classes.with_id(id)) {
      read_class(*type, true, out);
    } else if (const std::optional<Record> record = heap_.find(id)) {
      read_object(*record, true, out);
    }
  }
}

void DumpContents::read_elements(ObjectId array, std::size_t first, std::vector<ObjectId>& out) const {
  out.clear();
  const std::optional<Record> record = heap_.find(array);
  if (!record) return;
  Cursor in = record->read_body().skip(first * record->id_size);
  for (std::size_t done = 0; done < HeapPart::kLongArray && in.left() > 0; ++done) {
    if (const ObjectId target = in.id(); target != 0) out.push_back(target);
  }
}

void DumpContents::read_classes(bool with_references, HeapPart& out) const {
  for (const HeapClass* listed : heap_.classes.all()) {
    if (is_address(listed->id)) read_class(heap_.classes[listed->index], with_references, out);
  }
}

void DumpContents::read_class(const ClassLayout& type, bool with_references, HeapPart& out) const {
  std::size_t count = type.statics.size() + type.attachments.size() + 1;
  if (with_references) {
    const std::vector<Reference> links = links_of(type);
    for (const Reference& link : links) out.references.push_back(link.to);
    count = links.size();
  }
  out.objects.push_back(
      {type.id, sizes_.of_class(type), heap_.classes.class_class().index, static_cast<std::uint32_t>(count)});
}

}  // namespace dumpsleuth::hprof
