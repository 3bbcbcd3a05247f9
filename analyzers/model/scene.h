#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "analyzers/model/thread.h"
#include "parsers/id_map.h"

namespace dumpsleuth {

class Catalogue;

// The threads of one executor, server or group of loops, known by their names and by how their stacks start.
struct Family {
  std::vector<ThreadIndex> members;  // Without those that only accept or select for the others.
  bool takes_tasks = false;          // They are workers that share a queue.
  const Library* server = nullptr;   // Whose requests their stacks show.
  std::size_t idle = 0;
};

// With this many workers all in one call, it is no chance.
inline constexpr std::size_t kCrowd = 24;

// The idle threads that something can come through, though nothing is at work now.
struct Surroundings {
  bool has_io_loop = false;
  bool has_client_loop = false;  // One that is not plainly the front of a server.
  bool has_reader = false;
  bool has_timer = false;
  bool listens = false;     // For connections.
  bool may_listen = false;  // It has I/O loops, and the evidence does not show whether they are a server's.

  bool may_deliver() const { return has_io_loop || has_reader || has_timer; }
};

// The JVM at one moment: the heap's if there is a heap, else that of one thread dump.
struct Scene {
  const Catalogue* catalogue = nullptr;
  const ThreadDump* dump = nullptr;
  // What is read through `heap` goes into heap.json. `sieve` is the same heap, for sifting through many objects; read
  // what turns out to matter again through `heap`. Both are null without a heap.
  const Heap* heap = nullptr;
  const Heap* sieve = nullptr;
  bool heap_has_locals = false;  // jhsdb, for one, writes none.

  std::vector<Thread> threads;
  IdMap<ThreadIndex> thread_by_object;
  std::vector<Family> families;
  std::vector<std::string_view> home;  // The application's own top packages, where its main method shows them.

  Surroundings surroundings;

  const ThreadDump* first_dump = nullptr;  // Of those compared.
  std::size_t looks = 0;                   // Thread dumps that were compared, `dump` among them.
  double seconds = 0;                      // That they span.
  bool hides_virtual_threads = false;
  bool went_silent = false;  // The JVM was asked for a later dump, and did not answer.

  // If so, only one thread at a time may read through `heap`.
  bool is_recorded() const { return heap != sieve; }
  // Whether no platform thread can be missing from the heap, or from the thread dump.
  bool heap_is_whole() const {
    return heap != nullptr && heap->source().threads_complete && heap->source().losses.empty();
  }
  bool dump_is_whole() const { return dump != nullptr && !dump->is_selection && !dump_is_damaged(); }
  bool shows_every_thread() const { return heap_is_whole() || dump_is_whole(); }
  // Whether a holder that is not seen may be in a part of a file that was lost.
  bool is_damaged() const { return (heap != nullptr && !heap->source().losses.empty()) || dump_is_damaged(); }
  bool dump_is_damaged() const { return dump != nullptr && (dump->is_cut || dump->lost_lines > 0); }

  const Family* family_of(const Thread& thread) const {
    return thread.family != Thread::kNoFamily ? &families[thread.family] : nullptr;
  }
  JavaObject object(ObjectId id) const { return {*heap, id}; }
  std::optional<ThreadIndex> thread_of(const JavaObject& thread) const;
  // The objects in the thread's frames `first` to `last`, innermost first, and those of unknown frames.
  std::vector<JavaObject> locals(const Thread& thread, std::size_t first, std::size_t last) const;

  template <typename Predicate>
  std::vector<ThreadIndex> threads_where(Predicate is_wanted) const {
    std::vector<ThreadIndex> chosen;
    for (ThreadIndex index = 0; index < threads.size(); ++index) {
      if (is_wanted(threads[index])) chosen.push_back(index);
    }
    return chosen;
  }

  template <typename Predicate>
  std::vector<ThreadIndex> those(std::span<const ThreadIndex> among, Predicate is_wanted) const {
    std::vector<ThreadIndex> chosen;
    for (const ThreadIndex index : among) {
      if (is_wanted(threads[index])) chosen.push_back(index);
    }
    return chosen;
  }

  template <typename Predicate>
  bool any(std::span<const ThreadIndex> among, Predicate holds) const {
    return std::ranges::any_of(among, [&](ThreadIndex index) { return bool(holds(threads[index])); });
  }

  template <typename Predicate>
  bool all(std::span<const ThreadIndex> among, Predicate holds) const {
    return std::ranges::all_of(among, [&](ThreadIndex index) { return bool(holds(threads[index])); });
  }
};

}  // namespace dumpsleuth
