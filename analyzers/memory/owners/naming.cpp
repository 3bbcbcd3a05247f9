#include "analyzers/memory/owners/naming.h"

#include <algorithm>
#include <deque>
#include <set>

#include "analyzers/java/collections.h"
#include "analyzers/java/names.h"
#include "analyzers/java/object.h"
#include "analyzers/memory/labels.h"

namespace dumpsleuth {
namespace {

// An application's field that is further from a pile than this merely leads to a framework that has it.
constexpr std::size_t kMostLibraryClasses = 4;
constexpr std::size_t kMostHops = 6;

Keeper field_keeper(const TrailStep& step) {
  return {step.is_static ? Keeper::Kind::StaticField : Keeper::Kind::Field, step.declaring->name,
          std::string(step.field)};
}

bool has_named_field(const TrailStep& step) { return step.declaring != nullptr && !is_synthetic_field(step.field); }

bool is_thread_local_entry(const HeapClass* type) {
  return type != nullptr && type->name == "java.lang.ThreadLocal$ThreadLocalMap$Entry";
}

// Netty keeps a thread's values in one array, by the index that each of its thread-locals has.
bool is_fast_thread_local(const Trail& trail, std::size_t step) { return trail[step - 1].field == "indexedVariables"; }

ObjectId thread_local_of(const Heap& heap, const Trail& trail, std::size_t at) {
  const TrailStep& step = trail[at];
  if (!is_fast_thread_local(trail, at))
    return JavaObject(heap, is_thread_local_entry(step.type) ? step.object : step.from)["referent"].id();
  const std::int64_t index = heap.contents()->link(step.from, step.object).value_or(Reference()).index;
  std::vector<const HeapClass*> classes;
  std::ranges::copy_if(heap.classes(), std::back_inserter(classes),
                       [](const HeapClass* type) { return ancestor_named(type, "FastThreadLocal") != nullptr; });
  for (const ObjectId key : heap.contents()->instances_of(classes, kMostItems)) {
    if (JavaObject(heap, key)["index"].integer() == index) return key;
  }
  return 0;
}

// Whether a field of the JDK's says more than how a collection or a buffer stores things.
bool is_telling(const TrailStep& step) {
  return step.is_static || (is_jdk_collection(step.type) && !is_collection_part(step.declaring));
}

// Every class has a logger, so none is to answer for what lies behind it.
bool is_logger(const HeapClass* type) { return type != nullptr && type->name.ends_with("Logger"); }

// Everything can be reached through these.
bool is_hub(const HeapClass* type) {
  if (is_logger(type)) return true;
  return std::ranges::any_of(
      std::array{"java.lang.Thread", "java.lang.ClassLoader", "java.lang.Class", "java.lang.ref.Reference"},
      [&](const char* name) { return ancestor_named(type, name) != nullptr; });
}

}  // namespace

bool is_synthetic_field(std::string_view field) {
  return field.starts_with("this$") || field.starts_with("arg$") || field.starts_with("val$") ||
         field.starts_with('<') || field.starts_with('$');
}

int Namer::own_frame(Stack stack, int frame) const {
  for (; frame >= 0 && frame < std::ssize(stack); ++frame) {
    const std::string_view name = stack[frame].class_name;
    if (authors_.of(name) == Author::Application && name.find("$$") == std::string_view::npos) return frame;
  }
  return -1;
}

void Namer::name_local(Naming& naming, std::size_t step) const {
  const GcRoot& local = *naming.trail[step].local;
  naming.keeper = {Keeper::Kind::Local};
  naming.frame = {local.thread};
  for (const HeapThread& thread : heap_.threads()) {
    const auto is_locals = [&](const Frame& frame) { return &frame == local.frame; };
    if (thread.object != local.thread || std::ranges::none_of(thread.stack, is_locals)) continue;
    const int holding = static_cast<int>(local.frame - thread.stack.data());
    naming.frame->frame = std::max(own_frame(thread.stack, holding), holding);
    const Frame& frame = thread.stack[naming.frame->frame];
    naming.keeper = {Keeper::Kind::Local, std::string(frame.class_name), std::string(frame.method)};
    return;
  }
}

Naming Namer::name_by_trail(Trail trail) const {
  Naming naming{.trail = std::move(trail)};
  naming.keeper.class_name = naming.trail.front().class_name();
  std::set<const HeapClass*> libraries;
  for (std::size_t at = naming.trail.size(); at-- > 1 && libraries.size() <= kMostLibraryClasses;) {
    const TrailStep& step = naming.trail[at];
    const Author author = has_named_field(step) ? authors_.of(step.declaring->name) : Author::Jdk;
    if (step.local != nullptr) {
      name_local(naming, at);
    } else if (is_thread_local_entry(step.declaring) || is_thread_local_entry(step.type) ||
               is_fast_thread_local(naming.trail, at)) {
      naming.keeper = {Keeper::Kind::ThreadLocal};
    } else if (author == Author::Application) {
      if (naming.inside && is_logger(step.type)) break;
      naming.keeper = field_keeper(step);
    } else {
      if (author == Author::Library) libraries.insert(step.declaring);
      if (!naming.inside && has_named_field(step) && (author == Author::Library || is_telling(step))) {
        naming.inside = field_keeper(step);
        naming.container_step = at;
      }
      continue;
    }
    naming.keeper_step = at;
    if (!naming.inside) naming.container_step = at;
    return naming;
  }
  if (naming.inside) naming.keeper = *std::exchange(naming.inside, std::nullopt);
  naming.keeper_step = naming.container_step;
  return naming;
}

// Searches a few fields deep from the application's static fields and its rarer objects, such as services.
void Namer::find_approaches() {
  constexpr std::uint64_t kRareInstances = 256;
  constexpr std::size_t kMostServices = 50'000;
  constexpr std::size_t kMostApproaches = 300'000;
  constexpr std::size_t kMostFields = 200;
  auto& approaches = approaches_.emplace();
  std::deque<ObjectId> pending;
  const auto add = [&](const Reference& reference, std::size_t hops) {
    if (approaches.try_emplace(reference.to, Approach{reference, hops}).second) pending.push_back(reference.to);
  };

  const std::vector<ClassTotal> totals = heap_.contents()->class_totals();
  std::vector<const HeapClass*> rare;
  std::set<ObjectId> own_classes;
  for (const HeapClass* type : heap_.classes()) {
    if (authors_.of(type->name) != Author::Application) continue;
    if (crowds_.tree().is_strongly_reachable(type->id)) own_classes.insert(type->id);
    if (totals[type->index].instances <= kRareInstances) rare.push_back(type);
  }
  for (const Reference& reference : heap_.static_references()) {
    if (own_classes.contains(reference.from) && !is_synthetic_field(reference.field)) add(reference, 1);
  }
  std::vector<Reference> references;
  for (const ObjectId service : heap_.contents()->instances_of(rare, kMostServices)) {
    if (crowds_.tree().is_strongly_reachable(service)) heap_.references(service, kMostFields, references);
  }
  for (const Reference& reference : references) {
    const HeapClass* declaring = declaring_class(heap_.class_of(reference.from), reference.field);
    const bool is_own = declaring != nullptr && authors_.of(declaring->name) == Author::Application;
    if (is_own && !is_synthetic_field(reference.field)) add(reference, 1);
  }

  for (; !pending.empty() && approaches.size() < kMostApproaches; pending.pop_front()) {
    const std::size_t hops = approaches.at(pending.front()).hops;
    const HeapClass* type = heap_.class_of(pending.front());
    if (hops == kMostHops || type == nullptr || is_collection_part(type) || is_hub(type)) continue;
    references.clear();
    if (!heap_.references(pending.front(), kMostFields, references)) continue;
    for (const Reference& reference : references) add(reference, hops + 1);
  }
}

// The shortest way to an executor's queue is through a worker's stack, and shows no field.
std::optional<std::size_t> Namer::step_with_nearer_field(const Naming& naming) const {
  if (naming.keeper.kind == Keeper::Kind::ThreadLocal) return std::nullopt;
  const bool is_own_field = naming.keeper.kind != Keeper::Kind::Local && naming.keeper.kind != Keeper::Kind::Root &&
                            authors_.of(naming.keeper.class_name) == Author::Application;
  std::size_t least = is_own_field ? naming.container_step - naming.keeper_step + 1 : kMostHops + 1;
  std::optional<std::size_t> best;
  for (std::size_t above = 0; above <= naming.container_step && above < least; ++above) {
    const TrailStep& step = naming.trail[naming.container_step - above];
    if (step.is_class || is_hub(step.type)) break;
    const auto found = approaches_->find(step.object);
    if (found == approaches_->end() || above + found->second.hops >= least) continue;
    least = above + found->second.hops;
    best = naming.container_step - above;
  }
  return best;
}

void Namer::reroute(std::vector<Naming>& namings) {
  if (!approaches_) find_approaches();
  std::vector<Naming*> changed;
  std::vector<KeeperTree::Rank> starts;
  for (Naming& naming : namings) {
    const std::optional<std::size_t> step = step_with_nearer_field(naming);
    if (!step) continue;
    Trail rest(naming.trail.begin() + *step + 1, naming.trail.end());
    for (const Approach* way = &approaches_->at(naming.trail[*step].object);; way = &approaches_->at(way->last.from)) {
      rest.insert(rest.begin(), step_along(heap_, way->last))->crowd =
          crowds_.crowd_of(crowds_.tree().rank_of(way->last.to));
      if (way->hops == 1) break;
    }
    starts.push_back(crowds_.tree().rank_of(rest.front().from));
    naming.trail = std::move(rest);
    changed.push_back(&naming);
  }
  std::vector<Trail> trails = trails_to(crowds_, starts);
  for (std::size_t at = 0; at < changed.size(); ++at) {
    Trail& trail = trails[at];
    if (trail.back().is_class) trail = {trail.back()};
    trail.insert(trail.end(), changed[at]->trail.begin(), changed[at]->trail.end());
    *changed[at] = name_by_trail(std::move(trail));
  }
}

// By the field that has the key of the entry.
void Namer::name_thread_locals(std::vector<Naming>& namings) const {
  std::vector<Keeper*> unnamed;
  std::vector<KeeperTree::Rank> keys;
  for (Naming& naming : namings) {
    if (naming.keeper.kind != Keeper::Kind::ThreadLocal) continue;
    const ObjectId key = thread_local_of(heap_, naming.trail, naming.keeper_step);
    if (!crowds_.tree().is_strongly_reachable(key)) continue;
    unnamed.push_back(&naming.keeper);
    keys.push_back(crowds_.tree().rank_of(key));
  }
  const std::vector<Trail> trails = trails_to(crowds_, keys);
  for (std::size_t at = 0; at < trails.size(); ++at) {
    if (!has_named_field(trails[at].back())) continue;
    *unnamed[at] = field_keeper(trails[at].back());
    unnamed[at]->kind = Keeper::Kind::ThreadLocal;
  }
}

std::vector<Naming> Namer::name(std::vector<Trail> trails) {
  std::vector<Naming> namings;
  if (trails.empty()) return namings;
  namings.reserve(trails.size());
  for (Trail& trail : trails) namings.push_back(name_by_trail(std::move(trail)));
  reroute(namings);
  name_thread_locals(namings);
  return namings;
}

}  // namespace dumpsleuth
