#include "parsers/heap/fact_heap.h"

#include <algorithm>
#include <limits>
#include <unordered_set>

namespace dumpsleuth {
namespace {

const Value* stated_value(const ObjectFacts& facts, std::string_view name) {
  for (const auto& [field, value] : facts.fields) {
    if (field == name) return &value;
  }
  return nullptr;
}

// Whether the class has the field; nothing when part of its layout is unknown.
std::optional<bool> declares(const HeapClass* type, std::string_view name) {
  if (type == nullptr) return std::nullopt;
  for (; type != nullptr; type = type->super) {
    if (std::find(type->fields.begin(), type->fields.end(), name) != type->fields.end()) return true;
    if (!type->layout_known) return std::nullopt;
  }
  return false;
}

}  // namespace

HeapClass& FactHeap::class_named(std::string_view name) {
  const auto found = class_by_name_.find(name);
  return found != class_by_name_.end() ? *found->second : add_class(name, 0);
}

HeapClass& FactHeap::add_class(std::string_view name, ObjectId id) {
  HeapClass& type = classes_.emplace_back();
  type.id = id != 0 ? id : make_up_id();
  type.name = name;
  type.index = class_list_.size();
  class_list_.push_back(&type);
  class_by_name_.emplace(type.name, &type);
  return type;
}

ObjectFacts& FactHeap::object(ObjectId id) {
  if (ObjectFacts* known = object_by_id_.value_or(id, nullptr)) return *known;
  ObjectFacts& facts = objects_[id];
  object_by_id_.add(id, &facts);
  if (id != 0) object_list_.emplace_back(id, &facts);
  return facts;
}

HeapThread& FactHeap::thread(ObjectId id) {
  const auto [entry, added] = thread_index_.emplace(id, threads_.size());
  if (added) threads_.push_back({.object = id});
  return threads_[entry->second];
}

ObjectId FactHeap::add_text(std::string text) {
  const ObjectId id = make_up_id();
  object(id) = {.text = std::move(text), .references_complete = true};
  return id;
}

void FactHeap::set_field(ObjectId id, std::string_view name, Value value) {
  auto& fields = object(id).fields;
  const auto known = std::find_if(fields.begin(), fields.end(), [&](const auto& entry) { return entry.first == name; });
  if (known == fields.end()) {
    fields.emplace_back(keep(name), value);
  } else {
    known->second = value;
  }
}

void FactHeap::set_static(const HeapClass& owner, std::string_view name, Value value) {
  statics_[{owner.index, keep(name)}] = value;
}

std::string_view FactHeap::keep(std::string_view text) {
  const auto found = texts_.find(text);
  return found != texts_.end() ? *found : *texts_.emplace(text).first;
}

Stack FactHeap::keep(Stack stack) {
  std::size_t hash = 0;
  for (const Frame& frame : stack) hash = hash * 31 + std::hash<std::string_view>{}(frame.method) + frame.line;
  for (auto [entry, end] = stacks_.equal_range(hash); entry != end; ++entry) {
    if (std::equal(stack.begin(), stack.end(), entry->second.begin(), entry->second.end())) return entry->second;
  }
  std::vector<Frame> copy;
  copy.reserve(stack.size());
  for (const Frame& frame : stack) {
    copy.push_back({keep(frame.class_name), keep(frame.method), keep(frame.file), frame.line});
  }
  return stacks_.emplace(hash, std::move(copy))->second;
}

const ObjectFacts* FactHeap::find(ObjectId id) const { return object_by_id_.value_or(id, nullptr); }

const HeapClass* FactHeap::class_of(ObjectId object) const {
  const ObjectFacts* facts = find(object);
  return facts != nullptr ? facts->type : nullptr;
}

Value FactHeap::field(ObjectId object, std::string_view name) const {
  const ObjectFacts* facts = find(object);
  if (facts == nullptr) return {};
  if (const Value* value = stated_value(*facts, name)) return *value;
  return declares(facts->type, name).value_or(true) ? Value{} : Value::absent();
}

Value FactHeap::static_field(const HeapClass& owner, std::string_view name) const {
  const auto found = statics_.find({owner.index, name});
  return found == statics_.end() ? Value{} : found->second;
}

std::optional<std::string> FactHeap::text(ObjectId string) const {
  const ObjectFacts* facts = find(string);
  return facts != nullptr ? facts->text : std::nullopt;
}

bool FactHeap::references(ObjectId object, std::size_t most, std::vector<Reference>& out) const {
  const ObjectFacts* facts = find(object);
  if (facts == nullptr) return false;
  std::size_t room = most;
  for (const auto& [name, value] : facts->fields) {
    if (value.kind != Value::Kind::Reference || value.bits == 0) continue;
    if (room-- == 0) return false;
    out.push_back({.from = object, .to = value.bits, .field = name});
  }
  for (std::uint32_t index = 0; index < facts->elements.size(); ++index) {
    if (room-- == 0) return false;
    out.push_back({.from = object, .to = facts->elements[index], .index = index});
  }
  return facts->references_complete;
}

std::vector<Reference> FactHeap::static_references() const {
  std::vector<Reference> found;
  for (const auto& [key, value] : statics_) {
    if (value.kind != Value::Kind::Reference || value.bits == 0) continue;
    found.push_back({.from = classes_[key.first].id, .to = value.bits, .field = key.second, .is_static = true});
  }
  return found;
}

Listing<ObjectId> FactHeap::objects_with(std::span<const std::string_view> fields) const {
  Listing<ObjectId> found{.complete = complete_searches_.contains({fields.begin(), fields.end()})};
  std::vector<bool> class_matches;
  class_matches.reserve(classes_.size());
  for (const HeapClass& type : classes_) {
    class_matches.push_back(std::all_of(fields.begin(), fields.end(),
                                        [&](std::string_view name) { return declares(&type, name).value_or(false); }));
  }
  for (const auto& entry : object_list_) {
    const ObjectFacts& facts = *entry.second;
    const auto is_stated = [&](std::string_view name) { return stated_value(facts, name) != nullptr; };
    const bool by_class = facts.type != nullptr && facts.type->layout_known;
    if (by_class ? class_matches[facts.type->index] : std::all_of(fields.begin(), fields.end(), is_stated)) {
      found.items.push_back(entry.first);
    }
  }
  std::sort(found.items.begin(), found.items.end());
  return found;
}

Listing<Reference> FactHeap::referrers(std::span<const ObjectId> targets, std::size_t most) const {
  const std::unordered_set<ObjectId> wanted(targets.begin(), targets.end());
  std::vector<Reference> all = static_references();
  for (const auto& entry : object_list_) references(entry.first, std::numeric_limits<std::size_t>::max(), all);
  std::erase_if(all, [&](const Reference& reference) { return !wanted.contains(reference.to); });
  std::stable_sort(all.begin(), all.end(), [](const Reference& a, const Reference& b) { return a.from < b.from; });

  const bool complete = all.size() <= most && std::all_of(targets.begin(), targets.end(), [&](ObjectId id) {
                          const ObjectFacts* facts = find(id);
                          return facts != nullptr && facts->referrers_complete;
                        });
  all.resize(std::min(all.size(), most));
  return {std::move(all), complete};
}

}  // namespace dumpsleuth
