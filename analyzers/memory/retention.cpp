#include "analyzers/memory/retention.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "analyzers/memory/accumulation.h"

namespace dumpsleuth {
namespace {

constexpr std::size_t kMostAccumulations = 3;
constexpr std::size_t kMostContents = 4;

std::vector<RetainedSizes::Place> largest_at_top(const RetainedSizes& tree, std::size_t most) {
  using Place = RetainedSizes::Place;
  std::vector<Place> places;
  for (Place place = 1; place < tree.end_of(RetainedSizes::kRoot); place = tree.end_of(place)) places.push_back(place);
  const auto end = places.begin() + std::min(most, places.size());
  std::partial_sort(places.begin(), end, places.end(),
                    [&](Place a, Place b) { return std::pair(tree.weight(b), a) < std::pair(tree.weight(a), b); });
  return {places.begin(), end};
}

std::vector<ClassRetention> largest_classes(const Heap& heap, const RetainedSizes& tree, std::size_t most) {
  std::vector<ClassRetention> rows;
  std::unordered_map<std::string_view, std::size_t> row_by_name;
  std::vector<std::size_t> row_by_class;
  for (const HeapClass* type : heap.classes()) {
    const auto [entry, is_new] = row_by_name.emplace(type->name, rows.size());
    if (is_new) rows.push_back({type->name});
    row_by_class.push_back(entry->second);
  }

  std::vector<RetainedSizes::Place> counted_until(rows.size());
  for (RetainedSizes::Place place = 1; place < tree.end_of(RetainedSizes::kRoot); ++place) {
    const HeapClass* type = tree.class_at(place);
    if (type == nullptr) continue;
    const std::size_t row = row_by_class[type->index];
    rows[row].reachable += {1, tree.shallow_bytes(place)};
    if (place < counted_until[row]) continue;
    counted_until[row] = tree.end_of(place);
    rows[row].retained.objects += tree.retained(place).objects;
    rows[row].retained.bytes += tree.retained(place).bytes;
  }

  std::erase_if(rows, [](const ClassRetention& row) { return row.reachable.instances == 0; });
  std::sort(rows.begin(), rows.end(), [](const ClassRetention& a, const ClassRetention& b) {
    return std::tie(b.retained.bytes, b.retained.objects, a.name) <
           std::tie(a.retained.bytes, a.retained.objects, b.name);
  });
  rows.resize(std::min(rows.size(), most));
  return rows;
}

// All but the paths, which need the memory that the tree takes.
Retention read_tree(const ObjectGraph& objects, std::size_t most) {
  const Heap& heap = objects.heap();
  const RetainedSizes tree(objects);
  Retention retention{.reachable = tree.retained(RetainedSizes::kRoot), .classes = largest_classes(heap, tree, most)};
  retention.garbage.objects = objects.numbers().count() - retention.reachable.objects;
  for (const ClassTotal& total : heap.contents()->class_totals()) retention.garbage.bytes += total.shallow_bytes;
  retention.garbage.bytes -= std::min(retention.garbage.bytes, retention.reachable.bytes);

  // What a summary happens to keep says nothing of where memory goes.
  const std::size_t wanted = heap.contents()->is_whole_heap() ? std::min(most, kMostAccumulations) : 0;
  std::vector<RetainedSizes::Place> places = find_accumulations(tree, wanted);
  const std::size_t accumulations = places.size();
  for (const RetainedSizes::Place place : largest_at_top(tree, most)) places.push_back(place);
  const std::vector<ObjectId> ids = tree.objects_at(places);
  for (std::size_t at = 0; at < places.size(); ++at) {
    Retainer retainer{label_of(heap, ids[at]), tree.shallow_bytes(places[at]), tree.retained(places[at])};
    if (at >= accumulations) {
      retention.objects.push_back(std::move(retainer));
      continue;
    }
    std::vector<HistogramRow> contents = histogram_of(heap, tree.class_totals(places[at]));
    contents.resize(std::min(contents.size(), kMostContents));
    retention.accumulations.push_back({std::move(retainer), std::move(contents)});
  }
  return retention;
}

}  // namespace

Retention find_retention(const Heap& heap, std::size_t most) {
  const ObjectGraph objects(heap);
  Retention retention = read_tree(objects, most);
  std::vector<ObjectId> targets;
  targets.reserve(retention.accumulations.size());
  for (const Accumulation& accumulation : retention.accumulations) targets.push_back(accumulation.retainer.object.id);
  std::vector<RootPath> paths = path_to_each(objects, targets);
  for (std::size_t at = 0; at < paths.size(); ++at) retention.accumulations[at].path = std::move(paths[at]);
  return retention;
}

}  // namespace dumpsleuth
