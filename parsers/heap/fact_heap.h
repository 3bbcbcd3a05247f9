#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "parsers/heap/heap.h"
#include "parsers/heap/heap_contents.h"
#include "parsers/heap/memory_account.h"
#include "parsers/id_map.h"

namespace dumpsleuth {

// What is known of one object.
struct ObjectFacts {
  const HeapClass* type = nullptr;
  std::vector<std::pair<std::string_view, Value>> fields;
  std::vector<ObjectId> elements;  // An array's non-null elements, or references whose field has no known name.
  std::optional<std::string> text;
  bool references_complete = false;  // `fields` and `elements` hold every reference that the object has.
  bool referrers_complete = false;   // Every reference to the object is among the facts.
};

// A heap put together from separate facts, as heap.json and MAT exports give them. All else is unknown.
class FactHeap : public Heap, private HeapContents {
 public:
  HeapSource& edit_source() { return source_; }
  // The class of that name, added on first use. Classes that share a name need `add_class`.
  HeapClass& class_named(std::string_view name);
  HeapClass& add_class(std::string_view name, ObjectId id);
  // The object's facts, added on first use.
  ObjectFacts& object(ObjectId id);
  // The object's entry in threads(), added on first use. Valid until the next thread is added.
  HeapThread& thread(ObjectId id);

  ObjectId make_up_id() { return next_made_up_id_++; }
  // A string object of unknown address.
  ObjectId add_text(std::string text);
  void set_field(ObjectId id, std::string_view name, Value value);
  void set_static(const HeapClass& owner, std::string_view name, Value value);
  // States that the facts include every object with all of these fields.
  void mark_search_complete(std::vector<std::string> fields) { complete_searches_.insert(std::move(fields)); }
  void set_account(MemoryAccount account) { account_ = std::move(account); }

  // Copies that live as long as the heap.
  std::string_view keep(std::string_view text);
  Stack keep(Stack stack);

  const std::map<ObjectId, ObjectFacts>& objects() const { return objects_; }
  const std::map<std::pair<std::uint32_t, std::string_view>, Value>& statics() const { return statics_; }
  const std::set<std::vector<std::string>>& complete_searches() const { return complete_searches_; }

  const HeapSource& source() const override { return source_; }
  std::span<const HeapClass* const> classes() const override { return class_list_; }
  std::span<const HeapThread> threads() const override { return threads_; }
  const HeapClass* class_of(ObjectId object) const override;
  Value field(ObjectId object, std::string_view name) const override;
  Value static_field(const HeapClass& owner, std::string_view name) const override;
  std::optional<std::string> text(ObjectId string) const override;
  bool references(ObjectId object, std::size_t most, std::vector<Reference>& out) const override;
  std::vector<Reference> static_references() const override;
  Listing<ObjectId> objects_with(std::span<const std::string_view> fields) const override;
  Listing<Reference> referrers(std::span<const ObjectId> targets, std::size_t most) const override;
  const HeapContents* contents() const override { return this; }

 private:
  bool is_whole_heap() const override { return false; }
  std::vector<ClassTotal> class_totals() const override;
  std::vector<ObjectId> instances_of(std::span<const HeapClass* const> types, std::size_t most) const override;
  std::optional<ObjectDetails> details(ObjectId object, std::size_t most_elements) const override;
  std::optional<Reference> link(ObjectId from, ObjectId to) const override;
  std::vector<GcRoot> roots() const override;
  const MemoryAccount* stored_account() const override { return account_ ? &*account_ : nullptr; }
  std::size_t part_count() const override { return 1; }
  void read_part(std::size_t part, bool with_references, HeapPart& out) const override;

  const ObjectFacts* find(ObjectId id) const;

  HeapSource source_;
  std::optional<MemoryAccount> account_;
  std::deque<HeapClass> classes_;
  std::vector<const HeapClass*> class_list_;
  std::unordered_map<std::string_view, HeapClass*> class_by_name_;
  std::map<ObjectId, ObjectFacts> objects_;
  // Into `objects_`, whose tree is slow to search and to walk.
  IdMap<ObjectFacts*> object_by_id_;
  std::vector<std::pair<ObjectId, const ObjectFacts*>> object_list_;
  std::map<std::pair<std::uint32_t, std::string_view>, Value> statics_;  // By class index and name.
  std::vector<HeapThread> threads_;
  std::unordered_map<ObjectId, std::size_t> thread_index_;
  std::set<std::vector<std::string>> complete_searches_;
  std::set<std::string, std::less<>> texts_;
  std::unordered_multimap<std::size_t, std::vector<Frame>> stacks_;  // By hash.
  ObjectId next_made_up_id_ = kFirstMadeUpId;
};

}  // namespace dumpsleuth
