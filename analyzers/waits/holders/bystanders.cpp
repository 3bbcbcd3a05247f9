#include "analyzers/waits/holders/bystanders.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <unordered_map>

#include "analyzers/waits/holders/reach.h"
#include "parsers/parallel.h"

namespace dumpsleuth {
namespace {

constexpr std::size_t kLeastThreads = 2'000;

// The first few with each stack, and others from all over the list.
std::vector<ThreadIndex> sample_of(const Scene& scene) {
  constexpr std::size_t kOfEachStack = 8;
  constexpr std::size_t kSpread = 128;
  std::unordered_map<const Frame*, std::size_t> counts;
  const std::size_t stride = scene.threads.size() / kSpread;
  return scene.threads_where([&](const Thread& thread) {
    const std::size_t rank = counts[thread.stack.data()]++;
    return rank < kOfEachStack || rank % stride == 0;
  });
}

IdMap<bool> lent_objects(std::span<const Pool> pools) {
  IdMap<bool> lent;
  for (const Pool& pool : pools) {
    for (const Loan& loan : pool.loans) {
      for (const ObjectId id : loan.handles) lent.add(id, true);
      for (const ObjectId id : loan.records) lent.add(id, true);
      lent.add(loan.inner, true);
    }
  }
  return lent;
}

// Follows all that a thread could come to in a Reach, except what the sample shows to be everybody's.
class Screen {
 public:
  Screen(const Scene& scene, const Barriers& barriers, const Reach& sample, const IdMap<bool>& lent)
      : scene_(scene), barriers_(barriers), sample_(sample), lent_(lent), spare_(8 * scene.threads.size()) {}

  bool is_bystander(const Thread& thread) {
    if (found_.size() >= kUsualObjects) found_later_ = {};
    found_.clear();
    links_.clear();
    is_involved_ = false;
    recent(thread.object.id()) = thread.object.id();
    follow(thread.object.id());
    if (thread.roots != nullptr) {
      for (const Local& local : thread.roots->locals) arrive(local.object);
    }
    for (std::size_t next = 0; next < found_.size() && !is_involved_; ++next) {
      if (!barriers_.stops_search(found_[next])) follow(found_[next]);
    }
    if (is_involved_) {
      for (const ObjectId id : found_) recent(id) = 0;
    } else {
      for (const ObjectId id : links_) harmless_links_.add(id, true);
    }
    spare_ -= std::min(spare_, found_.size() - std::min(found_.size(), kUsualObjects));
    return !is_involved_;
  }

 private:
  static constexpr std::size_t kUsualObjects = 24;
  static constexpr int kRecentBits = 10;

  ObjectId& recent(ObjectId id) { return recent_[scatter(id) >> (64 - kRecentBits)]; }

  void follow(ObjectId id) {
    const std::size_t most = 2 * kUsualObjects + spare_;
    references_.clear();
    scene_.sieve->references(id, most, references_);
    is_involved_ = is_involved_ || references_.size() == most || found_.size() > most;
    for (const Reference& reference : references_) {
      // A list of waiters leads from each of them through all the others.
      const bool is_link = reference.field.starts_with("next") || reference.field.starts_with("prev");
      const bool may_be_thread = reference.field == "waiter" || reference.field == "thread";
      if (is_weak(reference) || (is_link && harmless_links_.contains(reference.to)) ||
          (may_be_thread && recent(reference.to) != reference.to && scene_.thread_by_object.contains(reference.to))) {
        continue;
      }
      if (is_link) links_.push_back(reference.to);
      arrive(reference.to);
    }
  }

  void arrive(ObjectId id) {
    if (recent(id) == id) return;
    if (lent_.contains(id)) {
      is_involved_ = true;
      return;
    }
    recent(id) = id;
    if (found_.size() >= kUsualObjects && found_later_.exchange(id, true)) return;
    // Nothing is noted of an owner who comes after three others.
    const Visit* visit = sample_.visit(id);
    if (visit == nullptr || !visit->is_crowded()) found_.push_back(id);
  }

  const Scene& scene_;
  const Barriers& barriers_;
  const Reach& sample_;
  const IdMap<bool>& lent_;
  std::size_t spare_;  // Objects that may yet be followed beyond each thread's usual ones.
  std::vector<ObjectId> found_;
  IdMap<bool> found_later_;  // After the usual ones, in case `recent_` keeps forgetting a part of a ring.
  std::vector<Reference> references_;
  std::array<ObjectId, 1 << kRecentBits> recent_{};  // Each is harmless, or in `found_`.
  std::vector<ObjectId> links_;
  IdMap<bool> harmless_links_;
  bool is_involved_ = false;
};

}  // namespace

std::vector<ThreadIndex> threads_worth_searching(const Scene& scene, std::span<const Pool> pools,
                                                 const Barriers& barriers) {
  std::vector<ThreadIndex> threads(scene.threads.size());
  std::iota(threads.begin(), threads.end(), 0);
  if (threads.size() < kLeastThreads) return threads;

  const std::vector<ThreadIndex> sampled = sample_of(scene);
  const Reach sample(scene, sampled, {}, {}, barriers, Reach::Effort::Quick);
  const IdMap<bool> lent = lent_objects(pools);
  // A fixed number of shares, so that the result does not depend on the machine.
  constexpr std::size_t kShares = 2;
  std::vector<char> is_bystander(threads.size());
  parallel_ranges(threads.size(), threads.size() / kShares + 1, [&](std::size_t begin, std::size_t end) {
    Screen screen(scene, barriers, sample, lent);
    for (std::size_t index = begin; index < end; ++index) {
      is_bystander[index] = static_cast<char>(screen.is_bystander(scene.threads[index]));
    }
  });
  for (const ThreadIndex index : sampled) is_bystander[index] = 0;
  std::erase_if(threads, [&](ThreadIndex index) { return is_bystander[index] != 0; });
  return threads;
}

}  // namespace dumpsleuth
