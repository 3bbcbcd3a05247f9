#include "parsers/hprof/indexed_dump.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "parsers/parallel.h"

namespace dumpsleuth::hprof {
namespace {

std::atomic<std::uint64_t> dumps_opened = 0;

const ClassTable& with_definitions(ClassTable& classes, const Dump& dump, const Scan& scan, Names& names) {
  for (const Chunk& chunk : scan.chunks) {
    for (const Extent& stretch : chunk.classes_and_roots) {
      walk(dump, stretch, [&](const Record& record) {
        if (record.tag == Tag::Class) classes.define(record, names);
        return true;
      });
    }
  }
  classes.inherit_fields();
  return classes;
}

std::vector<std::string> list_losses(const IndexedDump& heap) {
  std::vector<std::string> losses = heap.outline.losses;
  losses.insert(losses.end(), heap.scan.losses.begin(), heap.scan.losses.end());
  std::uint64_t objects = 0;
  std::uint64_t unreadable = 0;
  for (const HeapClass* type : heap.classes.all()) {
    const Census& census = heap.scan.census[type->index];
    objects += census.objects;
    if (!type->layout_known && census.arrays_by_remainder.empty()) unreadable += census.objects;
  }
  if (unreadable > 0) losses.push_back(fmt::format("The heap dump lacks the fields of {} of its objects.", unreadable));
  if (losses.empty() && objects == 0) losses.emplace_back("The heap dump has no objects.");
  return losses;
}

// The part of a chunk between the first and the last instance of the classes.
std::optional<Extent> extent_of(const Chunk& chunk, const std::vector<bool>& wanted) {
  std::optional<Extent> extent;
  for (const Chunk::Sighting& sighting : chunk.sightings) {
    if (!wanted[sighting.class_index]) continue;
    if (!extent) extent = {.begin = sighting.first, .end = chunk.extent.end};
    extent->stop = std::max(extent->stop, sighting.last + 1);
  }
  return extent;
}

}  // namespace

IndexedDump::IndexedDump(InputFile input, const Progress& progress)
    : serial(++dumps_opened),
      file(std::move(input)),
      outline(read_outline(file)),
      dump(outline.dump),
      names(outline),
      classes(outline, names),
      index(dump),
      scan(scan_heap(outline, classes, index, progress)),
      roots(scan.chunks, outline, with_definitions(classes, dump, scan, names), names),
      losses(list_losses(*this)) {
  outline.frames = {};  // Virtual threads have millions, and all stacks have been read.
}

const Record* IndexedDump::peek(ObjectId id) const {
  // An object is mostly asked for several fields in a row.
  struct Recent {
    std::uint64_t dump = 0;
    ObjectId id = 0;
    bool is_found = false;
    Record record;
  };
  constexpr int kRecentBits = 6;
  thread_local std::array<Recent, 1 << kRecentBits> recents;
  Recent& recent = recents[scatter(id) >> (64 - kRecentBits)];
  if (recent.id != id || recent.dump != serial) {
    recent.dump = serial;
    recent.id = id;
    recent.is_found = classes.with_id(id) != nullptr;
    if (recent.is_found) recent.record = {.tag = Tag::Class, .id = id};
    recent.is_found = recent.is_found || index.find(id, recent.record);
  }
  return recent.is_found ? &recent.record : nullptr;
}

Value IndexedDump::field(const Record& instance, const Slot& slot) const {
  if (classes.of(instance)->record_bytes != instance.body.size()) return {};
  return read_value(instance.read_body().skip(slot.offset), slot.type);
}

std::vector<ObjectId> IndexedDump::instances_of(const std::vector<bool>& wanted, std::size_t most) const {
  std::vector<Extent> extents;
  for (const Chunk& chunk : scan.chunks) {
    if (extents.size() == most) break;  // Each has at least one.
    if (const auto extent = extent_of(chunk, wanted)) extents.push_back(*extent);
  }
  std::vector<std::vector<ObjectId>> parts(extents.size());
  parallel_for(extents.size(), [&](std::size_t at, std::size_t) {
    walk(dump, extents[at], [&](const Record& record) {
      const ClassLayout* type = record.is_instance_or_array() ? classes.of(record) : nullptr;
      if (type != nullptr && wanted[type->index]) parts[at].push_back(ObjectId{record.id});
      return parts[at].size() < most;
    });
  });

  std::vector<ObjectId> found;
  for (const auto& part : parts) found.insert(found.end(), part.begin(), part.end());
  found.resize(std::min(found.size(), most));
  std::sort(found.begin(), found.end());
  return found;
}

// Field by field: a temporary would be written in small pieces and read in large ones, which stalls the processor.
void IndexedDump::describe(const Record& object, ObjectId target, std::size_t position, Reference& out) const {
  out.from = object.id;
  out.to = target;
  if (object.tag == Tag::ObjectArray) {
    out.index = position;
  } else {
    out.field = std::ranges::find(classes.of(object)->slots, position, &Slot::offset)->name;
  }
}

}  // namespace dumpsleuth::hprof
