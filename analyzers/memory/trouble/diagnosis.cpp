#include "analyzers/memory/trouble/diagnosis.h"

#include <algorithm>

#include "analyzers/java/frames.h"
#include "analyzers/memory/account.h"
#include "analyzers/memory/gauges.h"
#include "analyzers/memory/trouble/collector_load.h"
#include "analyzers/memory/trouble/failures.h"
#include "analyzers/memory/trouble/growing_owner.h"
#include "parsers/heap/heap_contents.h"

namespace dumpsleuth {
namespace {

using Trouble = MemoryTrouble::Kind;

// Shares of the heap's limit. A collector gives up well before the last byte: Parallel keeps a survivor space empty.
constexpr double kRoomy = 0.55;
constexpr double kTight = 0.75;
constexpr double kBrimming = 0.95;
constexpr std::uint64_t kLongFinalizerQueue = 1'000;

bool shows_trouble(const MemoryGauges& gauges) {
  const auto brims = [](std::uint64_t used, std::optional<std::uint64_t> most) {
    return most && part_of(used, *most) >= kBrimming;
  };
  return gauges.earlier_error || gauges.stopped_loaders > 0 || gauges.finalizer_queue >= kLongFinalizerQueue ||
         brims(gauges.used_bytes, gauges.max_bytes) || brims(gauges.direct_bytes, gauges.max_direct_bytes);
}

// Even with its garbage, so that a collector which was busy only for a while is no reason to search it.
bool is_far_from_full(const Heap& heap) {
  if (heap.contents() == nullptr || !heap.contents()->is_whole_heap() || !heap.source().losses.empty()) return false;
  const MemoryGauges gauges = read_gauges(heap);
  return gauges.max_bytes && part_of(gauges.used_bytes, *gauges.max_bytes) < kTight;
}

// What a dump's header or the collector's counters say of the heap, garbage included.
void read_occupancy(const MemoryEvidence& evidence, MemoryTrouble& trouble) {
  for (const ProcessSample& sample : evidence.samples) {
    if (!sample.collector || !sample.collector->old_max_bytes) continue;
    trouble.used_bytes = sample.collector->old_used_bytes;
    trouble.max_bytes = sample.collector->old_max_bytes;
  }
  if (evidence.dumps.empty() || !evidence.dumps.back()->memory) return;
  for (const MemoryArea& area : evidence.dumps.back()->memory->areas) {
    if (area.kind != MemoryArea::Kind::Heap && area.kind != MemoryArea::Kind::Old) continue;
    trouble.used_bytes = area.used;
    trouble.max_bytes = area.max.value_or(area.total);
  }
}

// Where no heap can say more.
std::optional<MemoryTrouble> judge_symptoms(MemoryTrouble trouble) {
  if (!trouble.failures.empty()) {
    constexpr std::array kByKind{Trouble::FullHeap,     Trouble::FullHeap,     Trouble::LargeAllocation,
                                 Trouble::DirectMemory, Trouble::ClassLoaders, Trouble::NativeThreads};
    trouble.kind = kByKind[static_cast<std::size_t>(trouble.failures.front().kind)];
    if (trouble.kind == Trouble::LargeAllocation) trouble.culprits = {trouble.failures.front().thread};
    if (trouble.kind != Trouble::FullHeap) trouble.used_bytes = trouble.max_bytes = std::nullopt;
    return trouble;
  }
  if (!trouble.collector) return std::nullopt;
  const bool is_full =
      trouble.used_bytes && trouble.max_bytes && part_of(*trouble.used_bytes, *trouble.max_bytes) >= kBrimming;
  trouble.kind = is_full ? Trouble::FullHeap : Trouble::BusyCollector;
  trouble.is_error = trouble.collector->is_sustained || is_full;
  return trouble;
}

// Tries the ways to run out, the more particular first.
class HeapJudge {
 public:
  HeapJudge(MemoryTrouble symptoms, const Heap& heap, const MemoryAccount& account, std::optional<OwnerChange> growth)
      : trouble_(std::move(symptoms)),
        heap_(heap),
        account_(account),
        gauges_(account.gauges),
        growth_(std::move(growth)) {
    trouble_.used_bytes = account.live_bytes + account.finalizable_bytes;
    trouble_.max_bytes = gauges_.max_bytes;
    for (FailedAllocation& failure : trouble_.failures) {
      if (account.error_at && account.error_at->thread == failure.thread.object)
        failure.thread.own_frame = account.error_at->frame;
    }
    if (thrower() != nullptr) wanted_ = thrower()->kind;
    if (thrower() == nullptr && gauges_.earlier_error) wanted_ = *gauges_.earlier_error;
    const bool is_heaps_error =
        gauges_.earlier_error && (wanted_ == MemoryKind::Unknown || wanted_ == MemoryKind::Heap);
    is_pressed_ = trouble_.has_run_out || (fill().value_or(1) >= kTight && (is_heaps_error || trouble_.collector));
    trouble_.has_run_out = trouble_.has_run_out || gauges_.earlier_error;
  }

  std::optional<MemoryTrouble> run() && {
    const bool found = direct_memory() || native_threads() || finalizer() || class_loaders() || thread_crowd() ||
                       large_allocation() || full_heap() || growth() || lesser_trouble();
    return found ? std::optional(std::move(trouble_)) : std::nullopt;
  }

 private:
  const FailedAllocation* thrower() const { return trouble_.failures.empty() ? nullptr : &trouble_.failures.front(); }

  std::optional<double> fill() const {
    const std::optional<std::uint64_t> most = gauges_.max_bytes ? gauges_.max_bytes : account_.estimated_max_bytes;
    return most ? std::optional(part_of(account_.live_bytes + account_.finalizable_bytes, *most)) : std::nullopt;
  }
  bool has_room() const { return fill().value_or(1) < kRoomy; }

  bool is_throwers(const MemoryOwner& owner) const {
    return thrower() != nullptr && owner.used_at && owner.used_at->thread == thrower()->thread.object;
  }

  bool conclude(Trouble kind, bool is_error, const MemoryOwner* owner = nullptr) {
    trouble_.kind = kind;
    trouble_.is_error = is_error;
    if (owner != nullptr) trouble_.owner = *owner;
    if (owner != nullptr && growth_ && growth_->after.keeper == owner->keeper) trouble_.growth = growth_;
    for (const HeapThread& thread : owner != nullptr ? heap_.threads() : std::span<const HeapThread>()) {
      if (owner->used_at && owner->used_at->thread == thread.object) trouble_.user = memory_thread(heap_, thread);
      if (is_keeping(*owner, thread.object)) trouble_.culprits.push_back(memory_thread(heap_, thread));
    }
    return true;
  }

  // A thread that has a service in a local is not to blame for it, unless it also filled it.
  bool is_keeping(const MemoryOwner& owner, ObjectId thread) const {
    if (std::ranges::find(owner.threads, thread) == owner.threads.end()) return false;
    const bool is_by_local = owner.path.size() > 1 && owner.path[1].via == "<local>";
    return owner.keeper.kind == Keeper::Kind::Local ||
           (is_by_local && is_throwers(owner) && owner.used_at->thread == thread);
  }

  const MemoryOwner* owner_of_direct_memory() const {
    const auto owner = std::ranges::max_element(account_.owners, {}, &MemoryOwner::native_bytes);
    return owner != account_.owners.end() && owner->native_bytes > 0 ? &*owner : nullptr;
  }

  bool direct_memory() {
    const std::uint64_t most = gauges_.max_direct_bytes.value_or(0);
    const MemoryOwner* owner = owner_of_direct_memory();
    const bool is_kept = most > 0 && part_of(account_.live_native_bytes, most) >= kTight;
    const bool has_failed = wanted_ == MemoryKind::Direct && (thrower() != nullptr || is_kept);
    // Dead buffers count towards the limit too, but the JDK has them collected before it gives up.
    const bool has_no_room_for_one_more = is_kept && owner != nullptr && owner->entries > 1 && !owner->limit &&
                                          account_.live_native_bytes + owner->native_bytes / owner->entries > most;
    // A pool grows by whole chunks, so a backlog in one runs out a little below the limit.
    const bool is_backlog = owner != nullptr && owner->use != MemoryOwner::Use::Collection &&
                            owner->use != MemoryOwner::Use::Buffer && !owner->limit;
    const bool brims =
        most > 0 && part_of(account_.live_native_bytes, most) >= 0.9 && is_backlog && owner->native_bytes * 2 > most;
    if (!has_failed && (is_pressed_ || !(has_no_room_for_one_more || brims))) return false;
    trouble_.used_bytes = gauges_.direct_bytes;
    trouble_.max_bytes = gauges_.max_direct_bytes;
    return conclude(Trouble::DirectMemory, true, owner);
  }

  bool native_threads() {
    if (wanted_ != MemoryKind::Threads || (thrower() == nullptr && is_pressed_)) return false;
    return conclude(Trouble::NativeThreads, thrower() != nullptr);
  }

  // The collection that comes with a dump fills the queue of a healthy JVM too.
  bool finalizer() {
    const auto thread = std::ranges::find_if(heap_.threads(), [](const HeapThread& one) {
      return has_call(one.stack, {{"java.lang.ref.Finalizer$FinalizerThread", "run"}});
    });
    const bool is_in_call = thread != heap_.threads().end() && has_call(thread->stack, {{"", "finalize"}});
    const bool is_held_up = is_in_call && gauges_.finalizer_queue >= kLongFinalizerQueue;
    const double share = part_of(account_.finalizable_bytes, account_.live_bytes + account_.finalizable_bytes);
    if (share < 0.4 || !(is_pressed_ || is_held_up)) return false;
    if (is_in_call) trouble_.culprits = {memory_thread(heap_, *thread)};
    return conclude(Trouble::Finalizer, is_pressed_ || !has_room());
  }

  bool class_loaders() {
    constexpr std::uint64_t kHostOfLoaders = 100;
    const std::optional<LoaderPile>& pile = account_.loaders;
    const MemoryOwner* pin = pile ? &pile->pin : nullptr;
    // Classes are also loaded from the middle of any method, where no frame shows it.
    const bool is_suspect = pile && (pile->are_stopped || (pile->loaders >= kHostOfLoaders &&
                                                           !pile->loader_class.ends_with(".DelegatingClassLoader")));
    const bool is_metaspace =
        trouble_.has_run_out && fill().value_or(0) < kTight &&
        (wanted_ == MemoryKind::Classes || (wanted_ == MemoryKind::Unknown && is_suspect && has_room()));
    if (is_metaspace) {
      trouble_.used_bytes = trouble_.max_bytes = std::nullopt;
      return conclude(Trouble::ClassLoaders, thrower() != nullptr || is_suspect, pin);
    }
    if (!pile || !pile->are_stopped) return false;
    if (is_pressed_ || (growth_ && pile->loaders == 1)) {
      return part_of(pin->bytes, account_.live_bytes) >= 0.4 && conclude(Trouble::ClassLoaders, true, pin);
    }
    // Threads of the last deployment may take a while to go.
    return conclude(Trouble::ClassLoaders, pile->loaders > 1, pin);
  }

  bool thread_crowd() {
    const MemoryOwner* owner = likeliest_owner();
    const bool has_other_owner = owner != nullptr && owner->threads.empty() && owner->bytes * 2 > account_.live_bytes;
    if (!is_pressed_ || (has_other_owner && !has_room())) return false;
    trouble_.crowd = find_thread_crowd(heap_);
    if (trouble_.crowd) trouble_.culprits = {trouble_.crowd->example};
    return trouble_.crowd && conclude(Trouble::FullHeap, true);
  }

  bool large_allocation() {
    constexpr std::uint64_t kTakesPagesOfItsOwn = 256 << 10;
    if (thrower() == nullptr || !thrower()->has_thrown || !has_room()) return false;
    const bool is_in_library = thrower()->thread.own_frame != 1;  // Frame 0 is the error's constructor.
    for (const MemoryOwner& owner : account_.owners) {
      const double share = *fill() * part_of(owner.bytes, account_.live_bytes);
      // Growing a list or a buffer takes a multiple of its size, and large arrays leave much of their regions unused.
      if (share >= 0.1 && is_throwers(owner) && is_in_library) return false;
      if (share >= 0.25 && owner.bytes / (owner.entries + 1) >= kTakesPagesOfItsOwn) return false;
    }
    trouble_.culprits = {thrower()->thread};
    return conclude(Trouble::LargeAllocation, true);
  }

  // The largest, unless one that is nearly as large looks more like a leak.
  const MemoryOwner* likeliest_owner() const {
    if (growth_) return &growth_->after;
    const auto suspicion = [&](const MemoryOwner& owner) {
      return static_cast<double>(owner.bytes) * (is_throwers(owner) ? 2 : 1) * (owner.limit ? 0.5 : 1);
    };
    const auto owner = std::ranges::max_element(account_.owners, {}, suspicion);
    return owner != account_.owners.end() ? &*owner : nullptr;
  }

  bool full_heap() { return is_pressed_ && conclude(Trouble::FullHeap, true, likeliest_owner()); }

  bool growth() { return growth_ && conclude(Trouble::Growth, true, &growth_->after); }

  bool lesser_trouble() {
    const MemoryOwner* owner = likeliest_owner();
    if (gauges_.max_bytes && *fill() >= kBrimming && owner != nullptr && !owner->limit)
      return conclude(Trouble::FullHeap, false, owner);
    if (trouble_.collector && trouble_.collector->is_sustained)
      return conclude(Trouble::BusyCollector, true, has_room() ? nullptr : owner);
    return gauges_.earlier_error && conclude(Trouble::PastError, false);
  }

  MemoryTrouble trouble_;
  const Heap& heap_;
  const MemoryAccount& account_;
  const MemoryGauges& gauges_;
  std::optional<OwnerChange> growth_;
  MemoryKind wanted_ = MemoryKind::Unknown;
  bool is_pressed_ = false;  // Memory is short now.
};

}  // namespace

MemoryDiagnosis diagnose_memory(const MemoryEvidence& evidence, bool always_look) {
  const Heap* heap = evidence.heaps.empty() ? nullptr : evidence.heaps.back();
  MemoryTrouble symptoms{.failures = find_failed_allocations(evidence.dumps, heap),
                         .collector = find_collector_load(evidence.dumps, evidence.samples)};
  symptoms.has_run_out = !symptoms.failures.empty() && symptoms.failures.front().has_thrown;
  read_occupancy(evidence, symptoms);

  if (!always_look && symptoms.failures.empty() && symptoms.collector && !symptoms.collector->is_sustained &&
      heap != nullptr && is_far_from_full(*heap)) {
    symptoms.collector.reset();
  }

  const HeapContents* contents = heap != nullptr ? heap->contents() : nullptr;
  const bool looks =
      contents != nullptr && (always_look || !contents->is_whole_heap() || !symptoms.failures.empty() ||
                              symptoms.collector || evidence.heaps.size() > 1 || shows_trouble(read_gauges(*heap)));
  MemoryDiagnosis diagnosis{.account = looks ? account_of(*heap) : std::nullopt};
  // What a damaged heap lacks would pass for free room, and what it cuts off from its roots for garbage.
  if (!diagnosis.account || !heap->source().losses.empty()) return {.trouble = judge_symptoms(std::move(symptoms))};

  std::vector<MemoryAccount> accounts;
  for (const Heap* earlier : evidence.heaps.first(evidence.heaps.size() - 1)) {
    std::optional<MemoryAccount> account = earlier->source().losses.empty() ? account_of(*earlier) : std::nullopt;
    if (!account) continue;
    if (accounts.empty() && earlier->source().time_ms && heap->source().time_ms) {
      symptoms.growth_ms = *heap->source().time_ms - *earlier->source().time_ms;
    }
    accounts.push_back(std::move(*account));
  }
  accounts.push_back(*diagnosis.account);
  diagnosis.trouble = HeapJudge(std::move(symptoms), *heap, *diagnosis.account, find_growth(accounts, *heap)).run();
  return diagnosis;
}

}  // namespace dumpsleuth
