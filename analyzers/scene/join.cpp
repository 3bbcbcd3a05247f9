#include "analyzers/scene/join.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "analyzers/java/frames.h"
#include "analyzers/privacy/secrets.h"
#include "analyzers/privacy/thread_names.h"
#include "analyzers/scene/application.h"
#include "analyzers/scene/dispositions.h"
#include "analyzers/scene/families.h"
#include "analyzers/scene/heap_threads.h"
#include "analyzers/scene/series.h"
#include "analyzers/scene/surroundings.h"
#include "analyzers/scene/thread_finder.h"
#include "parsers/large_array.h"

namespace dumpsleuth {
namespace {

// jstack does not show these monitors, and its lock ids cannot be matched with those of a dump that does.
bool has_virtual_threads_at_monitors(const ThreadDump& dump) {
  const auto is_blocked = [](const DumpedThread& thread) { return thread.state == ThreadState::Blocked; };
  const auto is_involved = [&](const DumpedThread& thread) {
    return thread.is_virtual && (is_blocked(thread) || !thread.held.empty());
  };
  return std::any_of(dump.threads.begin(), dump.threads.end(), is_involved) &&
         std::any_of(dump.threads.begin(), dump.threads.end(), is_blocked);
}

// A thread of a dump.
struct Entry {
  const ThreadDump* dump;
  const DumpedThread* dumped;
  std::string_view name;

  std::optional<bool> is_daemon() const { return dump->shows_daemons ? std::optional(dumped->daemon) : std::nullopt; }
};

Thread from_dump(const Entry& entry) {
  const DumpedThread& dumped = *entry.dumped;
  return {.name = without_personal_data(entry.name),
          .id = dumped.id,
          .state = dumped.state,
          .stack = dumped.stack,
          .dump = entry.dump,
          .dumped = &dumped,
          .is_daemon = entry.is_daemon(),
          .is_virtual = dumped.is_virtual,
          .is_carrier = dumped.carried_id.has_value()};
}

// jstack lists no virtual threads, so they come from the latest dump that does.
std::vector<Entry> list_entries(const ThreadDump& main, std::span<const ThreadDump* const> series) {
  std::vector<Entry> entries;
  entries.reserve(main.threads.size() + main.mounted.size());
  IdMap<std::size_t> virtual_by_id(main.is_snapshot ? 0 : main.threads.size());
  bool has_virtual = false;
  const auto add = [&](const ThreadDump& dump, const DumpedThread& dumped) {
    if (dumped.is_virtual && dumped.id) {
      if (const std::size_t* known = virtual_by_id.find(*dumped.id)) {
        if (entries[*known].name.empty()) entries[*known].name = dumped.name;
        return;
      }
      virtual_by_id.add(*dumped.id, entries.size());
      has_virtual = true;
    }
    entries.push_back({&dump, &dumped, dumped.name});
  };
  for (const DumpedThread& dumped : main.threads) add(main, dumped);
  const bool lists_virtual = has_virtual;
  for (const DumpedThread& dumped : main.mounted) add(main, dumped);
  for (const DumpedThread& dumped : main.reported_only) add(main, dumped);

  const auto is_virtual = [](const DumpedThread& dumped) { return dumped.is_virtual; };
  for (auto other = series.rbegin(); other != series.rend() && !lists_virtual; ++other) {
    if (std::none_of((*other)->threads.begin(), (*other)->threads.end(), is_virtual)) continue;
    for (const DumpedThread& dumped : (*other)->threads) {
      if (dumped.is_virtual) add(**other, dumped);
    }
    break;
  }
  return entries;
}

// same_calls, worked out once for each pair of stacks.
class StackComparisons {
 public:
  bool have_same_calls(Stack in_heap, const DumpedThread& dumped) {
    const auto [entry, is_new] = known_.try_emplace({in_heap.data(), dumped.stack.data(), dumped.stack_is_cut});
    if (is_new) entry->second = same_calls(in_heap, dumped.stack, dumped.stack_is_cut);
    return entry->second;
  }

 private:
  std::map<std::tuple<const Frame*, const Frame*, bool>, bool> known_;
};

void merge_into(Thread& thread, const Entry& entry, StackComparisons& stacks) {
  const DumpedThread& dumped = *entry.dumped;
  thread.dump = entry.dump;
  thread.dumped = &dumped;
  thread.is_carrier = thread.is_carrier || dumped.carried_id;
  if (!thread.id) thread.id = dumped.id;
  if (!thread.is_daemon) thread.is_daemon = entry.is_daemon();
  if (thread.name != entry.name) {
    std::string name = without_personal_data(entry.name);
    // heap.json has only the stem of a name.
    if (thread.name.empty() || thread.name == thread_name_stem(name)) thread.name = std::move(name);
  }
  if (thread.stack.empty()) {
    thread.stack = dumped.stack;
  } else if (!thread.is_carrier) {
    const bool states_differ =
        thread.state != dumped.state && thread.state != ThreadState::Unknown && dumped.state != ThreadState::Unknown;
    thread.moved = states_differ || !stacks.have_same_calls(thread.stack, dumped);
    thread.history.seen_twice = !thread.moved;
  }
  if (thread.state == ThreadState::Unknown && !thread.moved) thread.state = dumped.state;
}

// For each entry, its thread among the heap's.
std::vector<std::optional<ThreadIndex>> find_partners(std::span<const Thread> in_heap, std::span<const Entry> entries) {
  ThreadFinder finder(in_heap.size());
  for (std::size_t index = 0; index < in_heap.size(); ++index) {
    const Thread& thread = in_heap[index];
    const std::int64_t vm_address = thread.is_virtual ? 0 : thread.object["eetop"].integer().value_or(0);
    finder.add({thread.id, static_cast<std::uint64_t>(vm_address), thread.name}, index);
  }
  std::vector<std::optional<ThreadIndex>> partners;
  partners.reserve(entries.size());
  for (const auto& [dump, dumped, shown_name] : entries) {
    std::optional<std::size_t> partner = finder.find({dumped->id, dumped->vm_address});
    if (!partner) {
      const std::string name = without_personal_data(shown_name);
      partner = finder.find({dumped->id, 0, name});
      if (!partner) partner = finder.find({dumped->id, 0, thread_name_stem(name)});
    }
    partners.emplace_back(partner);
  }
  return partners;
}

// Leaves those that `order` names, in that order. In place, since threads may take much of the memory.
void rearrange(std::vector<Thread>& threads, std::vector<ThreadIndex> order) {
  const std::size_t kept = order.size();
  std::vector<bool> is_kept(threads.size());
  for (const ThreadIndex index : order) is_kept[index] = true;
  for (ThreadIndex index = 0; index < threads.size(); ++index) {
    if (!is_kept[index]) order.push_back(index);
  }
  for (ThreadIndex start = 0; start < order.size(); ++start) {
    if (order[start] == start) continue;
    Thread first = std::move(threads[start]);
    ThreadIndex at = start;
    for (; order[at] != start; at = std::exchange(order[at], at)) threads[at] = std::move(threads[order[at]]);
    threads[order[at] = at] = std::move(first);
  }
  threads.resize(kept);
}

// The heap's threads with their entries in the dump, in the dump's order.
std::vector<Thread> merge(const Scene& scene, std::span<const Entry> entries) {
  std::vector<Thread> threads = read_heap_threads(scene);
  const std::vector<std::optional<ThreadIndex>> partners = find_partners(threads, entries);
  std::vector<int> claims(threads.size());
  for (const auto& partner : partners) {
    if (partner) ++claims[*partner];
  }

  const bool lists_all = scene.heap_is_whole();
  std::vector<ThreadIndex> order;
  StackComparisons stacks;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    if (partners[index] && claims[*partners[index]] == 1) {
      merge_into(threads[order.emplace_back(*partners[index])], entries[index], stacks);
    } else if (!lists_all || entries[index].dumped->stack.empty()) {
      // Otherwise it had ended, or not begun, when the heap was written.
      order.push_back(threads.size());
      threads.push_back(from_dump(entries[index]));
    }
  }
  for (ThreadIndex index = 0; index < claims.size(); ++index) {
    // Without an id it may be one of the dump's threads, and must not count twice.
    const bool is_another = scene.dump == nullptr || (claims[index] == 0 && threads[index].id);
    if (claims[index] != 1 && (is_another || lists_all)) order.push_back(index);
  }
  rearrange(threads, std::move(order));
  return threads;
}

std::vector<Thread> threads_of(const Scene& scene, std::span<const ThreadDump* const> series) {
  const std::vector<Entry> entries = scene.dump != nullptr ? list_entries(*scene.dump, series) : std::vector<Entry>();
  if (scene.heap != nullptr) return merge(scene, entries);
  std::vector<Thread> threads;
  reserve_large(threads, entries.size());
  for (const Entry& entry : entries) threads.push_back(from_dump(entry));
  return threads;
}

// jstack and ThreadMXBean list no virtual threads, and these threads exist only where there are some.
bool hides_virtual_threads(const Scene& scene, std::span<const ThreadDump* const> series) {
  const auto lists_them = [](const ThreadDump* dump) { return dump->dialect.starts_with("jcmd-"); };
  const auto serves_them = [](const Thread& thread) {
    return thread.is_carrier || thread.name.starts_with("VirtualThread-");
  };
  return !scene.heap_is_whole() && std::ranges::none_of(series, lists_them) &&
         std::ranges::any_of(scene.threads, serves_them);
}

// Only a summary that is written by hand may leave out both stacks and locals.
bool has_locals(const Heap& heap) {
  const auto has_stack = [](const HeapThread& thread) { return !thread.stack.empty(); };
  const auto has_both = [&](const HeapThread& thread) { return has_stack(thread) && !thread.locals.empty(); };
  return std::ranges::any_of(heap.threads(), has_both) ||
         (heap.source().format != "hprof" && std::ranges::none_of(heap.threads(), has_stack));
}

}  // namespace

const ThreadDump* main_dump(std::span<const ThreadDump* const> series) {
  const auto worth = [](const ThreadDump* dump) {
    return std::tuple(!dump->is_selection, dump->shows_monitors, !dump->is_cut,
                      !dump->is_snapshot && has_virtual_threads_at_monitors(*dump), dump->is_snapshot,
                      dump->shows_synchronizers);
  };
  const auto best = std::max_element(series.rbegin(), series.rend(),
                                     [&](const ThreadDump* a, const ThreadDump* b) { return worth(a) < worth(b); });
  return best == series.rend() ? nullptr : *best;
}

Scene join_captures(const Captures& captures) {
  Scene scene{.catalogue = captures.catalogue,
              .dump = main_dump(captures.series),
              .heap = captures.heap,
              .sieve = captures.sieve,
              .heap_has_locals = captures.heap != nullptr && has_locals(*captures.heap)};
  scene.threads = threads_of(scene, captures.series);
  scene.thread_by_object = IdMap<ThreadIndex>(scene.heap != nullptr ? scene.threads.size() : 0);
  for (ThreadIndex index = 0; index < scene.threads.size(); ++index) {
    scene.thread_by_object.add(scene.threads[index].object.id(), index);
  }

  StackReader reader(*scene.catalogue);
  read_threads(reader, scene);
  find_application(scene);
  survey_surroundings(scene);
  find_families(scene);
  compare_with_series(captures.series, reader, scene);
  settle_dispositions(captures.samples, scene);
  scene.hides_virtual_threads = hides_virtual_threads(scene, captures.series);
  return scene;
}

}  // namespace dumpsleuth
