#include "analyzers/waits/pools/anatomy.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "analyzers/catalogue/reading.h"
#include "analyzers/java/collections.h"
#include "analyzers/java/names.h"
#include "analyzers/scene/vocabulary.h"

namespace dumpsleuth {
namespace {

constexpr std::size_t kMostParts = 200;
constexpr std::size_t kMostListed = 2'000;
constexpr std::size_t kMostReferrers = 20'000;
constexpr int kPartDepth = 2;
constexpr int kBackwardSteps = 4;

bool names_spares(std::string_view field) {
  return has_word(field, {"idle", "free", "available", "spare", "spares", "unused", "pool", "pooled"}) &&
         !has_word(field, {"all", "active", "used"});
}

bool names_a_limit(std::string_view field) {
  if (has_word(field, {"idle", "wait", "time", "timeout", "statement", "statements", "cache", "bad", "used", "min"}))
    return false;
  return (has_word(field, {"max", "maximum", "target"}) &&
          has_word(field, {"size", "connections", "active", "total", "pool", "count", "objects"})) ||
         field == "capacity" || field == "poolSize" || field == "size";
}

bool names_a_loan_count(std::string_view field) {
  return has_word(field, {"active", "use", "busy", "borrowed", "leased", "lent", "taken"}) && !names_a_limit(field);
}

// What points at a pool without being lent by it.
bool names_a_helper(std::string_view class_name) {
  return has_word(simple_name(class_name),
                  {"statement", "result",  "meta",       "task",       "thread",   "listener", "factory", "lambda",
                   "hook",      "service", "controller", "repository", "dao",      "manager",  "monitor", "metrics",
                   "allocator", "source",  "worker",     "cache",      "borrower", "waiter"});
}

std::vector<std::string_view> field_names(const JavaObject& object) {
  std::vector<std::string_view> names;
  for (const HeapClass* type = object.type(); type != nullptr; type = type->super) {
    names.insert(names.end(), type->fields.begin(), type->fields.end());
  }
  return names;
}

bool is_proxy(std::string_view class_name) { return simple_name(class_name).starts_with("$Proxy"); }

bool is_list(const JavaObject& object) {
  const std::string_view type = object.class_name();
  return type == "java.lang.Object[]" || type == "java.util.ArrayList" || type == "java.util.Vector" ||
         type == "java.util.concurrent.CopyOnWriteArrayList";
}

bool is_collection(const JavaObject& object) {
  return object.class_name().ends_with("[]") || object.is_a("java.util.AbstractCollection") ||
         has_word(simple_name(object.class_name()), {"list", "set", "map", "queue", "deque"});
}

class Dissection {
 public:
  Dissection(const Scene& scene, std::span<const JavaObject> cores, std::span<const ObjectId> awaited,
             std::span<const ThreadIndex> waiters)
      : scene_(scene), awaited_(awaited), party_(party_of(cores.front().class_name())) {
    std::set<const Frame*> seen;
    for (const ThreadIndex waiter : waiters) {
      const Stack stack = scene.threads[waiter].stack;
      if (!seen.insert(stack.data()).second) continue;
      for (const Frame& frame : stack) callers_.insert(frame.class_name);
    }
    for (const JavaObject& core : cores) add_part(core, 0);
    for (std::size_t next = 0; next < own_parts_.size(); ++next) open_part(next);  // NOLINT(modernize-loop-convert)
  }

  Anatomy finish() {
    read_numbers();
    const bool is_traced = trace_members();
    const HeapClass* type = item_class();
    if (type != nullptr && is_traced) add_loans(type);
    anatomy_.internals.insert(anatomy_.internals.end(), parts_.begin(), parts_.end());
    return std::move(anatomy_);
  }

 private:
  bool is_own(const JavaObject& object) const {
    return object.type() != nullptr && party_of(object.class_name()) == party_ && !is_jdk_class(object.class_name()) &&
           !object.is_a("java.lang.Thread") && !object.is_a("java.lang.Enum");
  }

  bool keeps_awaited(const JavaObject& object) const {
    if (!is_own(object)) return false;
    std::vector<Reference> fields;
    scene_.heap->references(object.id(), kMostParts, fields);
    return std::ranges::any_of(fields,
                               [&](const Reference& field) { return std::ranges::count(awaited_, field.to) > 0; });
  }

  void add_part(const JavaObject& object, int depth) {
    if (own_parts_.size() < kMostParts && parts_.insert(object.id()).second) own_parts_.emplace_back(object, depth);
  }

  void open_part(std::size_t index) {
    const auto [part, depth] = own_parts_[index];
    std::vector<Reference> fields;
    scene_.heap->references(part.id(), kMostParts, fields);
    std::ranges::sort(fields, {}, &Reference::field);
    for (const Reference& field : fields) {
      const JavaObject object = scene_.object(field.to);
      if (is_collection(object) || object.is_a("java.lang.ThreadLocal")) {
        add_collection(object, field.field);
      } else if (is_own(object) && depth < kPartDepth) {
        add_part(object, depth + 1);
      }
    }
  }

  void add_collection(const JavaObject& collection, std::string_view field) {
    if (!parts_.insert(collection.id()).second) return;
    const bool is_awaited = std::ranges::count(awaited_, collection.id()) > 0;
    if (is_awaited && collection.is_a("java.util.concurrent.LinkedBlockingQueue") &&
        collection["capacity"].count() < std::int64_t{kMostListed}) {
      anatomy_.capacity = collection["capacity"].count();
    }
    const JavaObject data = collection["data"];
    const std::vector<JavaObject> elements = elements_of(data ? data : collection, kMostListed).items;
    // The pool is split into partitions, each with a queue of its own.
    if (std::ranges::any_of(elements, [&](const JavaObject& element) { return keeps_awaited(element); })) {
      for (const JavaObject& element : elements) add_part(element, kPartDepth - 1);
      return;
    }
    for (const JavaObject& element : elements) {
      if (has_word(field, {"wait", "waiting", "waiters", "borrowers"})) {
        anatomy_.internals.push_back(element.id());  // A waiter's ticket may recall what it had last.
      } else if (is_awaited || names_spares(field)) {
        spares_.insert(element.id());
      } else if (is_own(element) || has_word(field, {"active", "use", "used", "busy", "borrowed", "leased", "all"})) {
        listed_.insert(element.id());
      }
    }
  }

  void read_numbers() {
    std::int64_t lent = 0;
    for (const auto& [part, depth] : own_parts_) {
      for (const std::string_view name : field_names(part)) {
        const std::optional<std::int64_t> number =
            names_a_limit(name) || names_a_loan_count(name) ? part[name].count() : std::nullopt;
        if (!(number > 0)) continue;
        if (!names_a_limit(name)) {
          lent = std::max(lent, *number);
        } else if (!anatomy_.capacity) {
          anatomy_.capacity = number;
        }
      }
    }
    anatomy_.counts_all_as_lent = anatomy_.capacity && lent >= *anatomy_.capacity;
  }

  // By a flag, or because it has let go of its delegate for a constant that stands for a closed one.
  bool is_closed(const JavaObject& object) {
    if (!closed_constants_) {
      closed_constants_.emplace();
      for (const Reference& constant : scene_.sieve->static_references()) {
        if (constant.field.find("CLOSED") != std::string_view::npos) closed_constants_->insert(constant.to);
      }
    }
    return std::ranges::any_of(field_names(object), [&](std::string_view name) {
      if (name == "valid" || name == "open") return object[name].integer() == 0;
      if (name == "closed" || name == "isClosed" || name == "released" || name == "returned")
        return is_set(object[name]);
      if (!has_word(name, {"connection", "delegate", "wrapped", "session"})) return false;
      // Sifted first, since a number in such a field may be a secret.
      if (!closed_constants_->contains(JavaObject(*scene_.sieve, object.id())[name].id())) return false;
      // A summary keeps the static fields of the objects that it has.
      return object[name].type() != nullptr;
    });
  }

  // Walks back from the parts and the listed objects. The first object of the pool's own classes on each way may be an
  // item, and those behind it are its wrappers. Returns whether all referrers were seen.
  bool trace_members() {
    std::map<ObjectId, ObjectId> item_of;  // 0 until the way has passed an item.
    for (const ObjectId part : parts_) item_of[part] = 0;
    for (const ObjectId item : listed_) {
      if (item_of.emplace(item, item).second) members_[item] = {item};
    }
    std::vector<ObjectId> level;
    level.reserve(item_of.size());
    for (const auto& entry : item_of) level.push_back(entry.first);

    for (int step = 0; step < kBackwardSteps && !level.empty(); ++step) {
      const Listing<Reference> found = scene_.heap->referrers(level, kMostReferrers);
      if (!found.complete) return false;
      level.clear();
      for (const Reference& reference : found.items) {
        if (reference.is_static || item_of.contains(reference.from)) continue;
        if (const std::optional<ObjectId> item = admit(reference, item_of.at(reference.to))) {
          item_of[reference.from] = *item;
          level.push_back(reference.from);
        }
      }
      std::ranges::sort(level);
    }
    return true;
  }

  // The item that the referrer belongs to; 0 for a list on the way to one; nothing when the way ends here.
  std::optional<ObjectId> admit(const Reference& reference, ObjectId item) {
    const JavaObject from = scene_.object(reference.from);
    const std::string_view type = from.class_name();
    // A former borrower's cache of the pool's items.
    if (reference.field == "referent") anatomy_.internals.push_back(from.id());
    if (item == 0 && is_list(from)) return 0;
    const bool is_member =
        is_own(from) ? !callers_.contains(type) && !names_a_helper(type) : item != 0 && is_proxy(type);
    if (!is_member) return std::nullopt;
    if (is_closed(from)) {
      anatomy_.internals.push_back(from.id());
      return std::nullopt;
    }
    if (item == 0) item = from.id();
    members_[item].push_back(from.id());
    return item;
  }

  // What the pool lists comes first, then what is named like a loan, then the commonest.
  const HeapClass* item_class() const {
    std::map<std::string_view, std::pair<const HeapClass*, std::tuple<bool, bool, std::size_t>>> ranks;
    for (const auto& [item, members] : members_) {
      const HeapClass* type = scene_.object(item).type();
      if (type == nullptr || names_a_helper(type->name) || type->name.starts_with("java.lang.")) continue;
      auto& [known, rank] = ranks[type->name];
      known = type;
      const bool is_named_so =
          has_word(simple_name(type->name), {"connection", "pooled", "slot", "lease", "handle", "entry", "session"});
      rank = {std::get<0>(rank) || listed_.contains(item), is_named_so, std::get<2>(rank) + 1};
    }
    const auto best = std::ranges::max_element(ranks, {}, [](const auto& entry) { return entry.second.second; });
    if (best == ranks.end()) return nullptr;
    const auto& [is_listed, is_named_so, count] = best->second.second;
    return is_listed || is_named_so || std::cmp_equal(count, anatomy_.capacity.value_or(0)) ? best->second.first
                                                                                            : nullptr;
  }

  void add_loans(const HeapClass* type) {
    const auto is_item = [&](ObjectId id) { return scene_.object(id).type() == type && !spares_.contains(id); };
    anatomy_.loans_are_listed = std::ranges::any_of(listed_, is_item);
    for (const auto& [item, members] : members_) {
      if (is_item(item) && (!anatomy_.loans_are_listed || listed_.contains(item)))
        anatomy_.loans.push_back({.handles = members});
    }
  }

  const Scene& scene_;
  std::span<const ObjectId> awaited_;
  std::string_view party_;
  std::set<std::string_view> callers_;  // The classes in the waiters' stacks.
  std::set<ObjectId> parts_;
  std::vector<std::pair<JavaObject, int>> own_parts_;  // Those that are no collections, each with its depth.
  std::set<ObjectId> listed_;
  std::set<ObjectId> spares_;
  std::map<ObjectId, std::vector<ObjectId>> members_;  // By item: itself and its open wrappers.
  std::optional<std::set<ObjectId>> closed_constants_;
  Anatomy anatomy_;
};

}  // namespace

bool has_spare_queue(const JavaObject& core, std::span<const ObjectId> awaited) {
  return std::ranges::any_of(field_names(core), [&](std::string_view field) {
    return names_spares(field) && core[field] && std::ranges::count(awaited, core[field].id()) > 0;
  });
}

Anatomy dissect(const Scene& scene, std::span<const JavaObject> cores, std::span<const ObjectId> awaited,
                std::span<const ThreadIndex> waiters) {
  return Dissection(scene, cores, awaited, waiters).finish();
}

}  // namespace dumpsleuth
