#include "analyzers/scene/join.h"

#include <algorithm>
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

// The latest of the dumps that show most. Beside a heap, the one nearest to it would do no better: a hang lasts.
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

Thread from_dump(const ThreadDump& dump, const DumpedThread& dumped) {
  return {.name = without_personal_data(dumped.name),
          .id = dumped.id,
          .state = dumped.state,
          .stack = dumped.stack,
          .dump = &dump,
          .dumped = &dumped,
          .is_daemon = dump.shows_daemons ? std::optional(dumped.daemon) : std::nullopt,
          .is_virtual = dumped.is_virtual,
          .is_carrier = dumped.carried_id.has_value()};
}

// jstack lists no virtual threads, so they come from the latest dump that does.
std::vector<Thread> read_dumped_threads(const ThreadDump& main, std::span<const ThreadDump* const> series) {
  std::vector<Thread> threads;
  threads.reserve(main.threads.size() + main.threads.size() / 8);  // A heap may add some.
  std::unordered_map<std::int64_t, std::size_t> virtual_by_id;
  const auto add = [&](const ThreadDump& dump, const DumpedThread& dumped) {
    if (dumped.is_virtual && dumped.id) {
      const auto [entry, is_new] = virtual_by_id.try_emplace(*dumped.id, threads.size());
      if (!is_new) {
        if (threads[entry->second].name.empty()) threads[entry->second].name = without_personal_data(dumped.name);
        return;
      }
    }
    threads.push_back(from_dump(dump, dumped));
  };
  for (const DumpedThread& dumped : main.threads) add(main, dumped);
  const bool lists_virtual = !virtual_by_id.empty();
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
  return threads;
}

void merge_into(Thread& thread, const Thread& dumped) {
  thread.dump = dumped.dump;
  thread.dumped = dumped.dumped;
  thread.is_carrier = thread.is_carrier || dumped.is_carrier;
  if (!thread.id) thread.id = dumped.id;
  if (!thread.is_daemon) thread.is_daemon = dumped.is_daemon;
  // heap.json has only the stem of a name.
  if (thread.name.empty() || thread.name == thread_name_stem(dumped.name)) thread.name = dumped.name;
  if (thread.stack.empty()) {
    thread.stack = dumped.stack;
  } else if (!thread.is_carrier) {
    const bool states_differ =
        thread.state != dumped.state && thread.state != ThreadState::Unknown && dumped.state != ThreadState::Unknown;
    thread.moved = states_differ || !same_calls(thread.stack, dumped.stack, dumped.dumped->stack_is_cut);
    thread.history.seen_twice = !thread.moved;
  }
  if (thread.state == ThreadState::Unknown && !thread.moved) thread.state = dumped.state;
}

// The heap's threads with their entries in the dump, in the dump's order.
std::vector<Thread> merge(const Scene& scene, std::vector<Thread> threads) {
  std::vector<Thread> in_heap = read_heap_threads(scene);
  std::vector<std::optional<std::size_t>> partners;
  {
    ThreadFinder finder;
    for (std::size_t index = 0; index < in_heap.size(); ++index) {
      const Thread& thread = in_heap[index];
      finder.add({thread.id, static_cast<std::uint64_t>(thread.object["eetop"].integer().value_or(0)), thread.name},
                 index);
    }
    partners.reserve(threads.size());
    for (const Thread& thread : threads) {
      partners.push_back(finder.find({thread.id, thread.dumped->vm_address, thread.name}));
      if (!partners.back()) partners.back() = finder.find({thread.id, 0, thread_name_stem(thread.name)});
    }
  }
  std::vector<int> claims(in_heap.size());
  for (const auto& partner : partners) {
    if (partner) ++claims[*partner];
  }

  const bool lists_all = scene.heap_is_whole();
  std::size_t kept = 0;
  for (std::size_t index = 0; index < threads.size(); ++index) {
    Thread dumped = std::move(threads[index]);
    if (partners[index] && claims[*partners[index]] == 1) {
      merge_into(threads[kept++] = std::move(in_heap[*partners[index]]), dumped);
    } else if (!lists_all || dumped.stack.empty()) {
      // Otherwise it had ended, or not begun, when the heap was written.
      threads[kept++] = std::move(dumped);
    }
  }
  threads.resize(kept);
  for (std::size_t index = 0; index < in_heap.size(); ++index) {
    // Without an id it may be one of the dump's threads, and must not count twice.
    const bool is_another = scene.dump == nullptr || (claims[index] == 0 && in_heap[index].id);
    if (claims[index] != 1 && (is_another || lists_all)) threads.push_back(std::move(in_heap[index]));
  }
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

Scene join_captures(const Captures& captures) {
  Scene scene{.catalogue = captures.catalogue,
              .dump = main_dump(captures.series),
              .heap = captures.heap,
              .sieve = captures.sieve,
              .heap_has_locals = captures.heap != nullptr && has_locals(*captures.heap)};
  if (scene.dump != nullptr) scene.threads = read_dumped_threads(*scene.dump, captures.series);
  if (scene.heap != nullptr) scene.threads = merge(scene, std::move(scene.threads));
  for (ThreadIndex index = 0; index < scene.threads.size(); ++index) {
    if (scene.threads[index].object) scene.thread_by_object.emplace(scene.threads[index].object.id(), index);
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
