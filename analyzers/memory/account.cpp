#include "analyzers/memory/account.h"

#include "analyzers/memory/gauges.h"
#include "analyzers/memory/histogram.h"
#include "analyzers/memory/owners/loader_leaks.h"
#include "analyzers/memory/owners/owners.h"

namespace dumpsleuth {
namespace {

// With compressed pointers HotSpot ends the heap at 4 GB if it fits there, and else at 31 or 32 GB.
std::optional<std::uint64_t> room_by_addresses(const ObjectNumbers& numbers) {
  constexpr ObjectId kGigabyte = 1 << 30;
  if (numbers.count() == 0) return std::nullopt;
  const ObjectId lowest = numbers.object(1);
  const ObjectId highest = numbers.object(numbers.count());
  for (const ObjectId end : {4 * kGigabyte, 31 * kGigabyte, 32 * kGigabyte}) {
    if (highest < end && lowest >= 2 * kGigabyte && (end > 4 * kGigabyte) == (lowest >= 4 * kGigabyte))
      return end - lowest;
  }
  return std::nullopt;
}

}  // namespace

std::optional<MemoryAccount> account_of(const Heap& heap) {
  constexpr std::size_t kMostFinalizable = 3;
  const HeapContents* contents = heap.contents();
  if (contents == nullptr) return std::nullopt;
  if (const MemoryAccount* stored = contents->stored_account()) return *stored;
  if (!contents->is_whole_heap()) return std::nullopt;

  const ObjectGraph objects(heap);
  const KeeperTree tree(objects);
  Shapes shapes = tree.read_shapes();
  const LoaderLeak loaders(tree, shapes);
  const Crowds crowds(tree, std::move(shapes));
  Namer namer(crowds);
  const Amount& live = crowds[Crowds::kRoot].kept;
  MemoryAccount account{.gauges = read_gauges(heap),
                        .live_objects = live.objects,
                        .live_bytes = live.bytes,
                        .live_native_bytes = live.native_bytes,
                        .soft_bytes = crowds[Crowds::kSoft].own.bytes,
                        .finalizable_bytes = crowds[Crowds::kFinalizable].own.bytes,
                        .owners = find_memory_owners(crowds, namer),
                        .loaders = loaders.describe(crowds, namer)};
  if (!account.gauges.max_bytes) account.estimated_max_bytes = room_by_addresses(objects.numbers());
  for (const HeapThread& thread : heap.threads()) {
    if (is_getting_error(thread.stack)) account.error_at = {thread.object, namer.own_frame(thread.stack, 0)};
  }
  for (const HistogramRow& row : histogram_of(heap, crowds.finalizable())) {
    if (account.finalizable.size() == kMostFinalizable) break;
    account.finalizable.push_back({row.name, row.total.instances, row.total.shallow_bytes});
  }
  return account;
}

}  // namespace dumpsleuth
