#pragma once

#include "parsers/heap/heap_contents.h"
#include "parsers/hprof/indexed_dump.h"
#include "parsers/hprof/object_sizes.h"

namespace dumpsleuth::hprof {

class DumpContents : public HeapContents {
 public:
  DumpContents(const IndexedDump& heap, const Progress& progress) : heap_(heap), progress_(progress), sizes_(heap) {}

  bool is_whole_heap() const override { return true; }
  std::vector<ClassTotal> class_totals() const override;
  std::vector<ObjectId> instances_of(std::span<const HeapClass* const> types, std::size_t most) const override;
  std::optional<ObjectDetails> details(ObjectId object, std::size_t most_elements) const override;
  std::optional<Reference> link(ObjectId from, ObjectId to) const override;
  std::vector<GcRoot> roots() const override { return heap_.roots.roots(); }
  ClassOrigin origin_of(const HeapClass& type) const override;
  std::string_view bytes_of(ObjectId array) const override;
  void show_progress(std::string_view job, std::uint64_t done, std::uint64_t total) const override {
    if (progress_) progress_(job, done, total);
  }
  // A part for each chunk, and a last one for the Class objects.
  std::size_t part_count() const override { return heap_.scan.chunks.size() + 1; }
  void read_part(std::size_t part, bool with_references, HeapPart& out) const override;
  void read_objects(std::span<const ObjectId> objects, HeapPart& out) const override;
  void read_elements(ObjectId array, std::size_t first, std::vector<ObjectId>& out) const override;

 private:
  void read_classes(bool with_references, HeapPart& out) const;
  void read_class(const ClassLayout& type, bool with_references, HeapPart& out) const;
  void read_object(const Record& record, bool with_references, HeapPart& out) const;

  const IndexedDump& heap_;
  const Progress& progress_;
  ObjectSizes sizes_;
};

}  // namespace dumpsleuth::hprof
