#include "analyzers/memory/retention.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>
#include <tuple>

#include "analyzers/memory/accumulation.h"
#include "analyzers/memory/loaders.h"
#include "parsers/parallel.h"

namespace dumpsleuth {
namespace {

using Place = RetainedSizes::Place;

constexpr std::size_t kMostAccumulations = 3;
constexpr std::size_t kMostContents = 4;
constexpr std::size_t kMostOfThread = 3;

// Keeps the heaviest of the places that it is offered.
class Heaviest {
 public:
  Heaviest(const RetainedSizes& tree, std::size_t most) : tree_(tree), most_(most) {}

  void offer(Place place) {
    const std::pair entry(~tree_.weight(place), place);
    if (kept_.size() == most_ && entry > *kept_.rbegin()) return;
    kept_.insert(entry);
    if (kept_.size() > most_) kept_.erase(std::prev(kept_.end()));
  }

  Heaviest& offer_children(Place parent) {
    for (Place place = parent + 1; place < tree_.end_of(parent); place = tree_.end_of(place)) offer(place);
    return *this;
  }

  std::vector<Place> places() const {
    std::vector<Place> places;
    places.reserve(kept_.size());
    for (const auto& entry : kept_) places.push_back(entry.second);
    return places;
  }

 private:
  const RetainedSizes& tree_;
  std::size_t most_;
  std::set<std::pair<std::uint64_t, Place>> kept_;
};

// Sums up objects by rows. What an object retains counts for its row unless another of the row retains the object.
class RowSums {
 public:
  struct Row {
    ClassTotal reachable;
    Amount retained;
    Place counted_until = 0;
  };

  RowSums(const RetainedSizes& tree, std::size_t rows) : tree_(tree), rows_(rows) {}

  // `row_of` is called concurrently.
  template <typename RowOf>
  void add(Place top, RowOf row_of) {
    constexpr std::size_t kLeastShare = 1 << 20;
    const Place begin = std::max<Place>(top, 1);
    const std::size_t count = tree_.end_of(top) - begin;
    if (count <= kLeastShare) return add(begin, begin + count, row_of);
    std::mutex adding;
    parallel_ranges(count, std::max(count / worker_count() + 1, kLeastShare), [&](std::size_t first, std::size_t last) {
      RowSums share(tree_, rows_.size());
      share.pass_over(begin, begin + first, row_of);
      share.add(begin + first, begin + last, row_of);
      const std::lock_guard lock(adding);
      for (std::size_t row = 0; row < rows_.size(); ++row) {
        rows_[row].reachable += share[row].reachable;
        rows_[row].retained += share[row].retained;
      }
    });
  }

  const Row& operator[](std::size_t row) const { return rows_[row]; }

 private:
  template <typename RowOf>
  void add(Place begin, Place end, RowOf row_of) {
    for (Place place = begin; place < end; ++place) {
      const ObjectShape& shape = tree_.shape_at(place);
      if (shape.type == nullptr) continue;
      Row& row = rows_[row_of(place, shape)];
      row.reachable += {1, shape.amount.bytes};
      if (place < row.counted_until) continue;
      row.counted_until = tree_.end_of(place);
      row.retained += row.counted_until == place + 1 ? shape.amount : tree_.retained(place);
    }
  }

  // Notes only what the objects before `end` retain from there on.
  template <typename RowOf>
  void pass_over(Place begin, Place end, RowOf row_of) {
    const auto next = [&](Place place) { return tree_.end_of(place) > end ? place + 1 : tree_.end_of(place); };
    for (Place place = begin; place < end; place = next(place)) {
      const ObjectShape& shape = tree_.shape_at(place);
      if (shape.type == nullptr) continue;
      Place& until = rows_[row_of(place, shape)].counted_until;
      until = std::max(until, tree_.end_of(place));
    }
  }

  const RetainedSizes& tree_;
  std::vector<Row> rows_;
};

template <typename Row>
void keep_largest(std::vector<Row>& rows, std::size_t most) {
  std::erase_if(rows, [](const Row& row) { return row.reachable.instances == 0; });
  std::stable_sort(rows.begin(), rows.end(), [](const Row& a, const Row& b) {
    return std::tie(b.retained.bytes, b.retained.objects) < std::tie(a.retained.bytes, a.retained.objects);
  });
  rows.resize(std::min(rows.size(), most));
}

// The dominator tree of a heap, and the questions that all the listings ask of it.
class TreeReader {
 public:
  explicit TreeReader(const ObjectGraph& objects) : objects_(objects), heap_(objects.heap()), tree_(objects) {}

  const RetainedSizes& tree() const { return tree_; }
  Retention totals() const { return {.reachable = tree_.retained(RetainedSizes::kRoot), .garbage = tree_.garbage()}; }

  // `above` is the object that retains them all, if there is one.
  std::vector<Retainer> retainers(std::span<const Place> places, ObjectId above = 0) const {
    const std::vector<ObjectId> ids = tree_.objects_at(places);
    std::vector<Retainer> found;
    found.reserve(places.size());
    for (std::size_t at = 0; at < places.size(); ++at) found.push_back(retainer(places[at], ids[at], above));
    return found;
  }

  Retainer retainer(Place place, ObjectId id, ObjectId above) const {
    Retainer found{label_of(heap_, id), tree_.shape_at(place).amount.bytes, tree_.retained(place)};
    const JavaObject object(heap_, id);
    if (is_jdk_collection(object.type())) found.entries = stated_size(object);
    if (const auto details = heap_.contents()->details(id, 0); details && details->length)
      found.entries = details->length;
    if (above != 0) found.via = reference_name(objects_, above, id).value_or("");
    return found;
  }

  // Of the objects below `tops`, none of which may retain another.
  std::vector<ClassRetention> classes(std::span<const Place> tops, std::size_t most) const {
    std::map<std::string_view, std::size_t> row_by_name;
    std::vector<std::size_t> row_by_class;
    for (const HeapClass* type : heap_.classes()) {
      row_by_class.push_back(row_by_name.emplace(type->name, row_by_name.size()).first->second);
    }
    RowSums sums(tree_, row_by_name.size());
    for (const Place top : tops)
      sums.add(top, [&](Place, const ObjectShape& shape) { return row_by_class[shape.type->index]; });
    std::vector<ClassRetention> rows;
    rows.reserve(row_by_name.size());
    for (const auto& [name, row] : row_by_name)
      rows.push_back({std::string(name), sums[row].reachable, sums[row].retained});
    keep_largest(rows, most);
    return rows;
  }

  std::vector<HistogramRow> contents(Place top) const {
    std::vector<ClassTotal> totals(heap_.classes().size());
    for (Place place = top; place < tree_.end_of(top); ++place) {
      const ObjectShape& shape = tree_.shape_at(place);
      if (shape.type != nullptr) totals[shape.type->index] += {1, shape.amount.bytes};
    }
    std::vector<HistogramRow> rows = histogram_of(heap_, totals);
    rows.resize(std::min(rows.size(), kMostContents));
    return rows;
  }

 private:
  const ObjectGraph& objects_;
  const Heap& heap_;
  RetainedSizes tree_;
};

// All but the paths, which need the memory that the tree takes.
Retention read_overview(const ObjectGraph& objects, std::size_t most) {
  const TreeReader reader(objects);
  Retention retention = reader.totals();
  const auto read_classes = [&] { retention.classes = reader.classes(std::array{RetainedSizes::kRoot}, most); };
  const auto read_objects = [&] {
    // What a summary happens to keep says nothing of where memory goes.
    const std::size_t wanted = objects.heap().contents()->is_whole_heap() ? std::min(most, kMostAccumulations) : 0;
    const std::vector<Place> places = find_accumulations(reader.tree(), wanted);
    std::vector<Retainer> retainers = reader.retainers(places);
    for (std::size_t at = 0; at < places.size(); ++at) {
      const auto is_inside = [&](Place other) {
        return other > places[at] && other < reader.tree().end_of(places[at]);
      };
      retention.accumulations.push_back(
          {std::move(retainers[at]), reader.contents(places[at]), std::ranges::any_of(places, is_inside)});
    }
    retention.objects = reader.retainers(Heaviest(reader.tree(), most).offer_children(RetainedSizes::kRoot).places());
  };
  side_by_side(read_objects, read_classes);
  return retention;
}

// The places of the target's objects, in order.
template <typename Visit>
void for_each_place_of(const Heap& heap, const RetainedSizes& tree, const Target& target, Visit visit) {
  std::set<Place> places;
  std::vector<bool> is_wanted(heap.classes().size());
  for (const HeapClass* type : target.classes) is_wanted[type->index] = true;
  for (const ObjectId object : target.objects) places.insert(tree.place_of(object));
  places.erase(RetainedSizes::kRoot);
  if (target.classes.empty()) return void(std::for_each(places.begin(), places.end(), visit));
  for (Place place = 1; place < tree.end_of(RetainedSizes::kRoot); ++place) {
    const ObjectShape& shape = tree.shape_at(place);
    if ((shape.type != nullptr && is_wanted[shape.type->index]) ||
        (shape.represents != nullptr && is_wanted[shape.represents->index])) {
      visit(place);
    }
  }
}

}  // namespace

Retention find_retention(const Heap& heap, std::size_t most) {
  const ObjectGraph objects(heap);
  Retention retention = read_overview(objects, most);
  std::vector<ObjectGraph::Goal> goals;
  goals.reserve(retention.accumulations.size());
  for (const Accumulation& one : retention.accumulations)
    goals.push_back({one.retainer.object.id, one.retains_another});
  std::vector<RootPath> paths = path_to_each(objects, goals);
  for (std::size_t at = 0; at < paths.size(); ++at) retention.accumulations[at].path = std::move(paths[at]);
  return retention;
}

Retention find_retention(const Heap& heap, const Target& target, std::size_t most) {
  const ObjectGraph objects(heap);
  const TreeReader reader(objects);
  const RetainedSizes& tree = reader.tree();
  Retention retention = reader.totals();
  std::vector<Place> tops;
  Heaviest heaviest(tree, most);
  retention.of_target.emplace();
  for_each_place_of(heap, tree, target, [&](Place place) {
    if (!tops.empty() && place < tree.end_of(tops.back())) return;
    tops.push_back(place);
    heaviest.offer(place);
    *retention.of_target += tree.retained(place);
  });
  retention.classes = reader.classes(tops, most);
  retention.objects = reader.retainers(heaviest.places());
  if (tops.size() != 1) return retention;
  retention.target = retention.objects.front();
  retention.objects =
      reader.retainers(Heaviest(tree, most).offer_children(tops.front()).places(), retention.target->object.id);
  return retention;
}

Retention find_retention_by_loader(const Heap& heap, std::size_t most) {
  const ObjectGraph objects(heap);
  const TreeReader reader(objects);
  const std::vector<ClassLoaderInfo> loaders = class_loaders_of(heap);
  std::vector<std::size_t> row_by_class(heap.classes().size());
  std::vector<bool> is_loader_class(heap.classes().size());
  IdMap<std::size_t> row_by_place;
  for (std::size_t row = 0; row < loaders.size(); ++row) {
    for (const HeapClass* type : loaders[row].classes) row_by_class[type->index] = row;
    if (const HeapClass* type = heap.class_of(loaders[row].object)) is_loader_class[type->index] = true;
    row_by_place.add(reader.tree().place_of(loaders[row].object), row);
  }
  RowSums sums(reader.tree(), loaders.size());
  sums.add(RetainedSizes::kRoot, [&](Place place, const ObjectShape& shape) {
    const std::size_t by_class = row_by_class[(shape.represents != nullptr ? shape.represents : shape.type)->index];
    return is_loader_class[shape.type->index] ? row_by_place.value_or(place, by_class) : by_class;
  });

  Retention retention = reader.totals();
  for (std::size_t row = 0; row < loaders.size(); ++row) {
    const auto& [object, classes, is_stopped] = loaders[row];
    retention.loaders.push_back({object != 0 ? std::optional(label_of(heap, object)) : std::nullopt, is_stopped,
                                 classes.size(), sums[row].reachable, sums[row].retained});
  }
  keep_largest(retention.loaders, most);
  return retention;
}

Retention find_retention_by_thread(const Heap& heap, std::size_t most) {
  const ObjectGraph objects(heap);
  const TreeReader reader(objects);
  const RetainedSizes& tree = reader.tree();
  Heaviest threads(tree, most);
  for (const HeapThread& thread : heap.threads()) {
    if (const Place place = tree.place_of(thread.object); place != RetainedSizes::kRoot) threads.offer(place);
  }
  const std::vector<Place> tops = threads.places();
  Retention retention = reader.totals();
  retention.objects = reader.retainers(tops);

  std::vector<Place> places;
  std::vector<Retainer*> threads_above;
  for (std::size_t at = 0; at < tops.size(); ++at) {
    for (const Place place : Heaviest(tree, kMostOfThread).offer_children(tops[at]).places()) {
      places.push_back(place);
      threads_above.push_back(&retention.objects[at]);
    }
  }
  const std::vector<ObjectId> ids = tree.objects_at(places);
  for (std::size_t at = 0; at < places.size(); ++at) {
    threads_above[at]->largest.push_back(reader.retainer(places[at], ids[at], threads_above[at]->object.id));
  }
  return retention;
}

}  // namespace dumpsleuth
