#include "analyzers/summary/recording_heap.h"

namespace dumpsleuth {

const HeapClass* RecordingHeap::keep(const HeapClass* type) const {
  if (type == nullptr) return nullptr;
  if (const auto kept = kept_classes_.find(type); kept != kept_classes_.end()) return kept->second;
  const HeapClass* super = keep(type->super);
  HeapClass& copy = facts_.add_class(type->name, type->id);
  copy.super = super;
  copy.layout_known = type->layout_known;
  for (const std::string_view name : type->fields) copy.fields.push_back(facts_.keep(name));
  return kept_classes_[type] = &copy;
}

ObjectFacts& RecordingHeap::keep(ObjectId object) const {
  ObjectFacts& facts = facts_.object(object);
  if (facts.type == nullptr) facts.type = keep(heap_.class_of(object));
  return facts;
}

const HeapClass* RecordingHeap::class_with_id(ObjectId id) const {
  if (class_by_id_.empty()) {
    for (const HeapClass* type : heap_.classes()) class_by_id_.emplace(type->id, type);
  }
  const auto found = class_by_id_.find(id);
  return found != class_by_id_.end() ? found->second : nullptr;
}

void RecordingHeap::keep(const Reference& reference) const {
  if (reference.is_static) {
    facts_.set_static(*keep(class_with_id(reference.from)), reference.field, Value::reference(reference.to));
    return;
  }
  ObjectFacts& facts = keep(reference.from);
  // A field that a subclass hides has no name of its own.
  if (!reference.field.empty() && heap_.field(reference.from, reference.field) == Value::reference(reference.to)) {
    facts_.set_field(reference.from, reference.field, Value::reference(reference.to));
  } else if (!facts.references_complete && kept_elements_.emplace(reference.from, reference.to).second) {
    facts.elements.push_back(reference.to);
  }
}

const HeapClass* RecordingHeap::class_of(ObjectId object) const {
  const HeapClass* type = heap_.class_of(object);
  if (type != nullptr) keep(object);
  if (type == nullptr || type->name == "java.lang.Class") keep(class_with_id(object));
  return type;
}

Value RecordingHeap::field(ObjectId object, std::string_view name) const {
  const Value value = heap_.field(object, name);
  if (value.kind == Value::Kind::Unknown) return value;
  keep(object);
  // That a field is absent follows from the class's layout.
  if (value.kind != Value::Kind::Absent) facts_.set_field(object, name, value);
  return value;
}

Value RecordingHeap::static_field(const HeapClass& owner, std::string_view name) const {
  const Value value = heap_.static_field(owner, name);
  if (value.kind != Value::Kind::Unknown && value.kind != Value::Kind::Absent)
    facts_.set_static(*keep(&owner), name, value);
  return value;
}

void RecordingHeap::allow_text(ObjectId string, std::string_view allowed) const {
  // One string can be of two kinds, such as a pool's name and its thread's. The less reduced serves both.
  std::optional<std::string>& kept = facts_.object(string).text;
  if (!kept || kept->size() < allowed.size()) kept = allowed;
}

bool RecordingHeap::references(ObjectId object, std::size_t most, std::vector<Reference>& out) const {
  const std::size_t first = out.size();
  const bool complete = heap_.references(object, most, out);
  const std::span<const Reference> found = std::span(out).subspan(first);
  ObjectFacts& facts = keep(object);
  if (facts.references_complete) return complete;
  // All of an array, in order and with repeats, replaces the parts of it that were known.
  if (complete) facts.elements.clear();
  for (const Reference& reference : found) {
    if (complete && reference.field.empty()) {
      facts.elements.push_back(reference.to);
    } else {
      keep(reference);
    }
  }
  facts.references_complete = complete;
  return complete;
}

Listing<ObjectId> RecordingHeap::objects_with(std::span<const std::string_view> fields) const {
  Listing<ObjectId> found = heap_.objects_with(fields);
  for (const ObjectId object : found.items) {
    // Where the class does not show that the object matches, only the fields themselves do.
    const HeapClass* type = keep(object).type;
    if (type != nullptr && type->layout_known) continue;
    for (const std::string_view name : fields) field(object, name);
  }
  if (found.complete) facts_.mark_search_complete({fields.begin(), fields.end()});
  return found;
}

Listing<Reference> RecordingHeap::referrers(std::span<const ObjectId> targets, std::size_t most) const {
  Listing<Reference> found = heap_.referrers(targets, most);
  // An answer that overflowed is of no use, and would make the summary grow with the heap.
  if (found.items.size() >= most) return found;
  for (const Reference& reference : found.items) keep(reference);
  for (const ObjectId target : targets) keep(target).referrers_complete = found.complete;
  return found;
}

}  // namespace dumpsleuth
