// FactHeap's side of HeapContents.
#include <algorithm>

#include "parsers/heap/fact_heap.h"

namespace dumpsleuth {

std::vector<ClassTotal> FactHeap::class_totals() const {
  std::vector<ClassTotal> totals(classes_.size());
  for (const auto& [id, facts] : objects_) {
    if (facts.type != nullptr) ++totals[facts.type->index].instances;
  }
  return totals;
}

std::vector<ObjectId> FactHeap::instances_of(std::span<const HeapClass* const> types, std::size_t most) const {
  const std::set<const HeapClass*> wanted(types.begin(), types.end());
  std::vector<ObjectId> found;
  for (const auto& [id, facts] : objects_) {
    if (found.size() < most && wanted.contains(facts.type)) found.push_back(id);
  }
  return found;
}

std::optional<ObjectDetails> FactHeap::details(ObjectId object, std::size_t most_elements) const {
  ObjectDetails details;
  const ObjectFacts* facts = find(object);
  if (facts == nullptr || facts->type == nullptr || facts->type->name == "java.lang.Class") {
    for (const HeapClass& type : classes_) {
      if (type.id == object) details.represents = &type;
    }
  }
  if (details.represents != nullptr) {
    const std::uint32_t index = details.represents->index;
    for (auto at = statics_.lower_bound({index, ""}); at != statics_.end() && at->first.first == index; ++at) {
      details.members.push_back({at->first.second, at->second});
    }
    return details;
  }
  if (facts == nullptr) return std::nullopt;
  for (const auto& [name, value] : facts->fields) details.members.push_back({name, value});
  for (const ObjectId element : std::span(facts->elements).first(std::min(facts->elements.size(), most_elements))) {
    details.members.push_back({{}, Value::reference(element)});
  }
  if (!facts->elements.empty()) details.length = facts->elements.size();
  return details;
}

std::optional<Reference> FactHeap::link(ObjectId from, ObjectId to) const {
  std::vector<Reference> candidates;
  references(from, SIZE_MAX, candidates);
  if (candidates.empty()) candidates = static_references();
  for (const Reference& reference : candidates) {
    if (reference.from == from && reference.to == to) return reference;
  }
  return std::nullopt;
}

// Facts do not say what keeps a class loaded, so each counts as a root.
std::vector<GcRoot> FactHeap::roots() const {
  std::vector<GcRoot> found;
  for (const HeapThread& thread : threads_) {
    found.push_back({thread.object, GcRoot::Kind::Thread});
    for (const Local& local : thread.locals) {
      const bool has_frame = static_cast<std::size_t>(local.frame) < thread.stack.size();
      found.push_back(
          {local.object, GcRoot::Kind::Local, thread.object, has_frame ? &thread.stack[local.frame] : nullptr});
    }
  }
  for (const HeapClass& type : classes_) found.push_back({type.id, GcRoot::Kind::Other});
  return found;
}

void FactHeap::read_part(std::size_t, bool with_references, HeapPart& out) const {
  std::map<ObjectId, std::vector<Reference>> outgoing;
  for (const auto& [id, facts] : objects_) references(id, SIZE_MAX, outgoing[id]);
  for (const Reference& reference : static_references()) outgoing[reference.from].push_back(reference);

  out = {};
  for (const auto& [id, links] : outgoing) {
    HeapPart::Object& object = out.objects.emplace_back(HeapPart::Object{.id = id});
    if (const HeapClass* type = class_of(id)) object.class_index = type->index;
    object.reference_count = links.size();
    if (!with_references) continue;
    for (const Reference& link : links) out.references.push_back(link.to);
  }
}

}  // namespace dumpsleuth
