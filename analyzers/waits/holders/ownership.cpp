#include "analyzers/waits/holders/ownership.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "analyzers/catalogue/catalogue.h"
#include "analyzers/java/names.h"
#include "analyzers/scene/application.h"
#include "analyzers/scene/vocabulary.h"
#include "analyzers/waits/holders/bystanders.h"
#include "analyzers/waits/holders/claims.h"
#include "analyzers/waits/holders/trace.h"

namespace dumpsleuth {
namespace {

// The fields in which the JDK's asynchronous channels, and streams on other transports, keep a pending callback.
bool awaits_channel(const Reference& reference) {
  constexpr auto kFields = std::to_array<std::string_view>({"readHandler", "writeHandler", "connectHandler",
                                                            "readAttachment", "writeAttachment", "connectAttachment",
                                                            "pendingReader", "readOperation", "writeOperation"});
  return std::ranges::count(kFields, reference.field) > 0;
}

class OwnerSearch {
 public:
  OwnerSearch(const Scene& scene, Ownership& ownership)
      : scene_(scene), barriers_(*ownership.barriers), reach_(*ownership.reach), by_pool_(ownership.by_pool) {
    for (std::vector<Custody>& custodies : by_pool_) {
      for (Custody& custody : custodies) custodies_.push_back(&custody);
    }
    claims_.resize(custodies_.size());
  }

  void run(std::size_t owners) {
    for (std::size_t loan = 0; loan < custodies_.size(); ++loan) claim_reached(loan);
    trace_unreached();
    claim_unwrapped();
    std::vector<bool> observers = find_observers(claims_, owners);
    for (const std::vector<Claim>& claims : claims_) {
      for (const Claim& claim : claims) observers[claim.owner] = observers[claim.owner] || is_own_reader(claim);
    }
    for (std::size_t loan = 0; loan < custodies_.size(); ++loan) {
      if (!claims_[loan].empty()) settle(scene_, std::move(claims_[loan]), observers, *custodies_[loan]);
    }
    disown_registries();
    for (Custody* custody : custodies_) {
      if (custody->kind == Custody::Kind::Kept && std::ranges::any_of(custody->path, awaits_channel))
        custody->kind = Custody::Kind::InFlight;
    }
  }

 private:
  void claim_reached(std::size_t loan) {
    for (const auto* objects : {&custodies_[loan]->loan->handles, &custodies_[loan]->loan->records}) {
      for (const ObjectId id : *objects) {
        for (const Arrival& arrival : reach_.arrivals_at_loan(id)) add_claims(reach_, arrival, {}, claims_[loan]);
      }
    }
  }

  // A connection may come with a thread that reads from it, whoever has borrowed it.
  bool is_own_reader(const Claim& claim) const {
    if (claim.owner >= scene_.threads.size()) return false;
    const Thread& thread = scene_.threads[claim.owner];
    const Frame* foot = thread.reading.reason == Reason::ReadsMessages ? foot_of(thread.stack) : nullptr;
    return foot != nullptr && is_reader(*foot) &&
           party_of(foot->class_name) == party_of(scene_.object(claim.path.back().to).class_name());
  }

  // A map from threads to their connections is a thread-local by other means.
  std::optional<ThreadIndex> thread_as_key(const Reference& reference) const {
    if (reference.field != "value" && reference.field != "val") return std::nullopt;
    return scene_.thread_of(scene_.object(reference.from).first_of({"key", "referent"}));
  }

  bool is_reached(ObjectId id) const { return reach_.visit(id) != nullptr || scene_.thread_by_object.contains(id); }

  Referrer judge(const Reference& reference) const {
    if (is_weak(reference) || barriers_.is_pool_part(reference.from)) return Referrer::Ignore;
    const bool is_root = reference.is_static || is_reached(reference.from) || thread_as_key(reference) ||
                         barriers_.static_reference_to(reference.from) != nullptr;
    return is_root ? Referrer::Root : Referrer::Follow;
  }

  void trace_unreached() {
    std::vector<std::size_t> loans;
    std::vector<std::vector<ObjectId>> starts;
    for (std::size_t loan = 0; loan < custodies_.size(); ++loan) {
      if (!claims_[loan].empty() || custodies_[loan]->loan->handles.empty()) continue;
      loans.push_back(loan);
      starts.push_back(custodies_[loan]->loan->handles);
    }
    const std::vector<Trace> traces =
        trace_backwards(*scene_.heap, starts, [&](const Reference& reference) { return judge(reference); });
    for (std::size_t index = 0; index < loans.size(); ++index) {
      Custody& custody = *custodies_[loans[index]];
      if (traces[index].path.empty()) {
        custody.kind = traces[index].exhausted ? Custody::Kind::Lost : Custody::Kind::Untraced;
        custody.path = traces[index].direct;
      } else {
        claim_traced(traces[index].path, custody, claims_[loans[index]]);
      }
    }
  }

  // For the loans whose handles nobody has. Drivers and closed statements point at a connection too, so only the
  // application's own variables and fields count.
  void claim_unwrapped() {
    std::vector<std::size_t> loans;
    std::vector<std::vector<ObjectId>> starts;
    std::set<ObjectId> inner;
    for (std::size_t loan = 0; loan < custodies_.size(); ++loan) {
      const ObjectId id = custodies_[loan]->loan->inner;
      if (!claims_[loan].empty() || custodies_[loan]->kind == Custody::Kind::Kept ||
          scene_.object(id).type() == nullptr)
        continue;
      if (const Visit* visit = reach_.visit(id); visit != nullptr && visit->first.via.from == 0) {
        add_claims(reach_, visit->first, {}, claims_[loan]);
        continue;
      }
      loans.push_back(loan);
      starts.push_back({id});
      inner.insert(id);
    }
    const std::vector<Trace> traces = trace_backwards(*scene_.heap, starts, [&](const Reference& reference) {
      return inner.contains(reference.to) && !is_applications(reference) ? Referrer::Ignore : judge(reference);
    });
    for (std::size_t index = 0; index < loans.size(); ++index) {
      if (!traces[index].path.empty())
        claim_traced(traces[index].path, *custodies_[loans[index]], claims_[loans[index]]);
    }
  }

  bool is_applications(const Reference& reference) const {
    const std::string_view type =
        reference.is_static ? class_named_by(*scene_.heap, reference.from) : scene_.object(reference.from).class_name();
    const std::string_view driver = party_of(scene_.object(reference.to).class_name());
    return !type.empty() && party_of(type) != driver &&
           scene_.catalogue->may_be_application({.class_name = type.substr(0, type.find("$$Lambda"))});
  }

  void claim_traced(const std::vector<Reference>& path, Custody& custody, std::vector<Claim>& claims) const {
    const Reference& root = path.front();
    const Reference* static_field = barriers_.static_reference_to(root.from);
    const bool is_thread = scene_.thread_by_object.contains(root.from);
    if (const std::optional<ThreadIndex> thread = thread_as_key(root)) {
      claims.push_back({.owner = *thread, .distance = path.size(), .path = path});
    } else if (!root.is_static && static_field == nullptr && !is_thread && !barriers_.has_closed_class(root.from)) {
      add_claims(reach_, reach_.visit(root.from)->first, path, claims);
    } else {
      keep_in(path, custody);
    }
  }

  void keep_in(const std::vector<Reference>& path, Custody& custody) const {
    custody = {.loan = custody.loan, .kind = Custody::Kind::Kept, .path = path};
    if (const Reference* field = barriers_.static_reference_to(path.front().from); field && !path.front().is_static) {
      custody.path.insert(custody.path.begin(), *field);
    }
  }

  // Several loans of one pool that a thread reaches through one object, of a class that no other holder has.
  std::vector<std::vector<Custody*>> suspected_registries() const {
    std::map<const HeapClass*, std::set<std::uint32_t>> holders_by_class;
    std::vector<std::vector<Custody*>> groups;
    const auto root_of = [](const Custody* custody) { return custody->path.front().to; };
    for (std::vector<Custody>& custodies : by_pool_) {
      std::map<ObjectId, std::vector<Custody*>> by_root;
      for (Custody& custody : custodies) {
        if (custody.kind != Custody::Kind::Held || custody.path.size() < 2 || starts_in_thread_local(custody.path))
          continue;
        holders_by_class[scene_.sieve->class_of(root_of(&custody))].insert(custody.holder);
        by_root[root_of(&custody)].push_back(&custody);
      }
      for (auto& [root, group] : by_root) {
        if (group.size() >= 2) groups.push_back(std::move(group));
      }
    }
    std::erase_if(groups, [&](const std::vector<Custody*>& group) {
      return holders_by_class[scene_.sieve->class_of(root_of(group.front()))].size() > 1;
    });
    return groups;
  }

  // A service or registry that only one thread happens to be in is still everybody's.
  void disown_registries() {
    const std::vector<std::vector<Custody*>> groups = suspected_registries();
    std::vector<std::vector<ObjectId>> starts(groups.size());
    for (std::size_t group = 0; group < groups.size(); ++group) {
      const std::vector<Reference>& a = groups[group].front()->path;
      const std::vector<Reference>& b = groups[group].back()->path;
      for (std::size_t step = 0; step < std::min(a.size(), b.size()) && a[step].to == b[step].to; ++step) {
        starts[group].push_back(a[step].to);
      }
    }
    const auto traces = trace_backwards(*scene_.heap, starts, [&](std::size_t group, const Reference& reference) {
      const Visit* visit = reach_.visit(reference.from);
      const bool is_own = visit != nullptr && visit->first.owner == groups[group].front()->holder &&
                          !visit->is_shared() && barriers_.static_reference_to(reference.from) == nullptr;
      return is_own ? Referrer::Ignore : judge(reference);
    });
    for (std::size_t group = 0; group < groups.size(); ++group) {
      for (Custody* custody : groups[group]) {
        std::vector<Reference> path = traces[group].path;
        custody->is_doubtful = custody->is_doubtful || !traces[group].exhausted;
        if (path.empty()) continue;
        const ObjectId joint = path.back().to;
        const auto rest = std::find_if(custody->path.begin(), custody->path.end(),
                                       [&](const Reference& step) { return step.from == joint; });
        path.insert(path.end(), rest, custody->path.end());
        keep_in(path, *custody);
      }
    }
  }

  const Scene& scene_;
  const Barriers& barriers_;
  const Reach& reach_;
  std::vector<std::vector<Custody>>& by_pool_;
  std::vector<Custody*> custodies_;
  std::vector<std::vector<Claim>> claims_;
};

}  // namespace

Ownership find_owners(const Scene& scene, std::span<const Pool> pools, std::span<const Executor> executors) {
  Ownership ownership;
  ownership.by_pool.resize(pools.size());
  if (std::all_of(pools.begin(), pools.end(), [](const Pool& pool) { return pool.loans.empty(); })) return ownership;

  ownership.barriers = std::make_unique<Barriers>(scene, pools);
  const std::vector<ThreadIndex> threads = threads_worth_searching(scene, pools, *ownership.barriers);
  const auto is_untraced = [](const Custody& custody) { return custody.kind == Custody::Kind::Untraced; };
  for (const Reach::Effort effort : {Reach::Effort::Quick, Reach::Effort::Thorough}) {
    for (std::size_t index = 0; index < pools.size(); ++index) {
      ownership.by_pool[index].clear();
      for (const Loan& loan : pools[index].loans) {
        ownership.by_pool[index].push_back(
            {.loan = &loan, .kind = loan.is_collected ? Custody::Kind::Lost : Custody::Kind::Untraced});
      }
    }
    ownership.reach = std::make_unique<Reach>(scene, threads, pools, executors, *ownership.barriers, effort);
    OwnerSearch(scene, ownership).run(scene.threads.size() + executors.size());
    const auto has_untraced = [&](const std::vector<Custody>& loans) {
      return std::ranges::any_of(loans, is_untraced);
    };
    const bool is_settled = !ownership.reach->is_cut_short() || std::ranges::none_of(ownership.by_pool, has_untraced);
    if (!scene.is_recorded()) ownership.reach.reset();
    if (is_settled) return ownership;
  }
  // A budget may weaken a verdict, but must not turn a deadlock into a leak.
  for (std::vector<Custody>& custodies : ownership.by_pool) {
    for (Custody& custody : custodies) {
      if (is_untraced(custody)) custody.kind = Custody::Kind::Unsearched;
    }
  }
  return ownership;
}

}  // namespace dumpsleuth
