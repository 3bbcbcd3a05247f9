#pragma once

#include <set>
#include <unordered_map>

#include "parsers/heap/fact_heap.h"

namespace dumpsleuth {

// Answers from another heap and notes each answer as a fact, so that the facts give the same answers again.
// Unlike other heaps, it is for one thread at a time.
class RecordingHeap : public Heap {
 public:
  RecordingHeap(const Heap& heap, FactHeap& facts) : heap_(heap), facts_(facts) {}

  // The object with its class, but none of its fields.
  ObjectFacts& keep(ObjectId object) const;
  void keep(const Reference& reference) const;

  const HeapSource& source() const override { return heap_.source(); }
  std::span<const HeapClass* const> classes() const override { return heap_.classes(); }
  std::span<const HeapThread> threads() const override { return heap_.threads(); }
  std::vector<Reference> static_references() const override { return heap_.static_references(); }
  std::optional<std::string> text(ObjectId string) const override { return heap_.text(string); }

  const HeapClass* class_of(ObjectId object) const override;
  Value field(ObjectId object, std::string_view name) const override;
  Value static_field(const HeapClass& owner, std::string_view name) const override;
  void allow_text(ObjectId string, std::string_view allowed) const override;
  bool references(ObjectId object, std::size_t most, std::vector<Reference>& out) const override;
  Listing<ObjectId> objects_with(std::span<const std::string_view> fields) const override;
  Listing<Reference> referrers(std::span<const ObjectId> targets, std::size_t most) const override;

 private:
  const HeapClass* class_with_id(ObjectId id) const;
  const HeapClass* keep(const HeapClass* type) const;

  const Heap& heap_;
  FactHeap& facts_;
  mutable std::unordered_map<const HeapClass*, const HeapClass*> kept_classes_;
  mutable std::unordered_map<ObjectId, const HeapClass*> class_by_id_;
  mutable std::set<std::pair<ObjectId, ObjectId>> kept_elements_;
};

}  // namespace dumpsleuth
