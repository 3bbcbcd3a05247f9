#include "analyzers/memory/trouble/growing_owner.h"

#include <algorithm>

#include "analyzers/java/frames.h"
#include "analyzers/memory/gauges.h"
#include "analyzers/memory/growth.h"

namespace dumpsleuth {
namespace {

// Whether a local belongs to the method that its thread was started for, and not to one of its tasks.
bool is_lifelong(const MemoryOwner& local, const Heap& heap) {
  const ThreadFrame place = local.used_at.value_or(ThreadFrame());
  const auto thread = std::ranges::find(heap.threads(), place.thread, &HeapThread::object);
  if (thread == heap.threads().end() || static_cast<std::size_t>(place.frame) >= thread->stack.size()) return false;
  return std::ranges::all_of(thread->stack.subspan(place.frame + 1),
                             [](const Frame& outer) {
                               return outer.class_name == "java.lang.Thread" || outer.method == "run" ||
                                      outer.method.starts_with("lambda$");
                             }) &&
         !has_class_with(thread->stack.subspan(place.frame), "Executor");
}

}  // namespace

std::optional<OwnerChange> find_growth(std::span<const MemoryAccount> accounts, const Heap& latest) {
  constexpr std::int64_t kLeastGrowth = 1 << 20;
  constexpr std::uint64_t kManyEntries = 1'000;
  const auto all_of = [](const MemoryAccount& account) {
    return static_cast<std::int64_t>(account.live_bytes + account.live_native_bytes);
  };
  for (OwnerChange& change : changes_between(accounts.front(), accounts.back())) {
    const std::int64_t more = change.more_bytes();
    if (more < kLeastGrowth || more * 25 < all_of(accounts.back())) break;
    // Memory that only moved between two keepers has not grown, and a request's locals come and go.
    const bool is_new_memory = (all_of(accounts.back()) - all_of(accounts.front())) * 2 >= more;
    const bool is_passing = change.after.keeper.kind == Keeper::Kind::Local &&
                            (change.bytes_before == 0 || (accounts.size() < 3 && !is_lifelong(change.after, latest)));
    const bool is_slight = static_cast<std::uint64_t>(more) * 10 < change.bytes_before + change.native_bytes_before;
    // A server's own buffers and tables grow with its load, up to some point.
    const std::uint64_t room = accounts.back().gauges.max_bytes.value_or(2 * accounts.back().live_bytes);
    const bool multiplies = change.after.use == MemoryOwner::Use::Collection && more * 4 >= all_of(accounts.back()) &&
                            change.after.entries >= 3 * change.entries_before + kManyEntries;
    const bool may_be_load =
        !change.after.is_applications && accounts.size() < 3 && part_of(more, room) < 0.15 && !multiplies;
    bool has_shrunk = false;
    for (std::size_t at = 1; at < accounts.size(); ++at) {
      for (const OwnerChange& step : changes_between(accounts[at - 1], accounts[at])) {
        has_shrunk = has_shrunk || (step.after.keeper == change.after.keeper && step.more_bytes() * 10 < -more);
      }
    }
    if (change.limit_has_risen) change.after.limit.reset();
    if (is_new_memory && !is_passing && !is_slight && !may_be_load && !has_shrunk && !change.after.limit)
      return std::move(change);
  }
  return std::nullopt;
}

}  // namespace dumpsleuth
