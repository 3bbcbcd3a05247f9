#include <fmt/core.h>

#include <algorithm>

#include "analyzers/java/frames.h"
#include "src/wording/kinds.h"
#include "src/wording/memory_owner.h"
#include "src/wording/memory_terms.h"

namespace dumpsleuth {
namespace {

using TroubleKind = MemoryTrouble::Kind;

class MemoryWriter {
 public:
  MemoryWriter(const Narration& story, ReportFinding& finding)
      : story_(story),
        trouble_(*story.found.memory->trouble),
        account_(story.found.memory->account),
        owner_(trouble_.owner),
        finding_(finding) {}

  void write() {
    switch (trouble_.kind) {
      case TroubleKind::FullHeap:
        full_heap();
        break;
      case TroubleKind::LargeAllocation:
        large_allocation();
        break;
      case TroubleKind::DirectMemory:
        direct_memory();
        break;
      case TroubleKind::ClassLoaders:
        class_loaders();
        break;
      case TroubleKind::Finalizer:
        finalizer();
        break;
      case TroubleKind::NativeThreads:
        native_threads();
        break;
      case TroubleKind::Growth:
        growth();
        break;
      case TroubleKind::BusyCollector:
        busy_collector();
        break;
      case TroubleKind::PastError:
        past_error();
        break;
    }
    add_evidence();
    if (!account_) relieve("Start the JVM with -XX:+HeapDumpOnOutOfMemoryError, so that the next error leaves a heap.");
  }

 private:
  const FailedAllocation* failure() const { return trouble_.failures.empty() ? nullptr : &trouble_.failures.front(); }
  void cure(std::string text) { finding_.advice.push_back({std::move(text), true}); }
  void relieve(std::string text) { finding_.advice.push_back({std::move(text), false}); }

  // " (61.5 MB of 64.0 MB in use)"
  std::string occupancy() const {
    if (!trouble_.used_bytes) return "";
    return fmt::format(" ({}{} in use)", bytes_text(*trouble_.used_bytes),
                       trouble_.max_bytes ? " of " + bytes_text(*trouble_.max_bytes) : "");
  }

  std::optional<Frame> users_frame() const {
    const bool is_known =
        trouble_.user && static_cast<std::size_t>(owner_->used_at->frame) < trouble_.user->stack.size();
    return is_known ? std::optional(trouble_.user->stack[owner_->used_at->frame]) : std::nullopt;
  }

  std::string subject() const {
    std::string name = owner_name(*owner_);
    if (owner_->keeper.kind != Keeper::Kind::Local || trouble_.culprits.empty()) return name;
    if (trouble_.culprits.size() == 1) return fmt::format("{}, on thread {},", name, trouble_.culprits.front().name);
    return fmt::format("{}, on {},", name,
                       counted(std::max<std::uint64_t>(trouble_.culprits.size(), owner_->containers), "thread"));
  }

  std::string path_sentence() const { return fmt::format(" Path: {}.", path_text(owner_->path)); }

  // "X keeps 45.3 MB, 90% of what is alive: 10,450 entries (Quote) in its HashMap. Path: ..."
  std::string owner_sentences(std::uint64_t bytes, std::uint64_t whole, std::string_view of_what) const {
    return fmt::format("{} keeps {}, {} of {}: {}.{}{}", capitalised(subject()), bytes_text(bytes),
                       share_text(bytes, whole), of_what, pile_text(*owner_), pile_remarks(*owner_), path_sentence());
  }

  std::string growth_sentence() const {
    const OwnerChange& change = *trouble_.growth;
    std::string text = "grew by " + bytes_text(change.more_bytes()) +
                       (trouble_.growth_ms ? " in " + span_of_time(*trouble_.growth_ms) : "");
    if (change.after.entries <= change.entries_before) return text;
    return fmt::format("{}, from {} to {}", text, with_commas(change.entries_before),
                       counted(change.after.entries, "entry", "entries"));
  }

  // Whether the thread that threw is to blame.
  std::string thrower_sentence() const {
    if (failure() == nullptr) return "";
    const MemoryThread& thread = failure()->thread;
    const std::string who = fmt::format(
        "The {} {}", failure()->has_thrown ? "error was thrown on" : "memory was wanted by", thread_at(thread));
    if (!account_ || thread.object == 0) return who + ", which may only have been the next to allocate.";
    if (std::ranges::count(trouble_.culprits, thread.object, &MemoryThread::object) > 0)
      return who + ", which itself keeps that memory.";
    if (trouble_.user && trouble_.user->object == thread.object)
      return who + ", which was using that owner and may be what fills it.";
    return who + ", which keeps none of that memory and was only the next to allocate.";
  }

  void set_cause(const std::string& cause) {
    const std::string thrower = thrower_sentence();
    finding_.cause = cause + (cause.empty() || thrower.empty() ? "" : " ") + thrower;
  }

  void blame_owner() {
    std::string cause = fmt::format("{} {}", capitalised(keeper_name(owner_->keeper)),
                                    owner_->limit ? "may keep more than this memory holds."
                                                  : "keeps what is added to it, and has no limit that the heap shows.");
    if (owner_->keeper.kind == Keeper::Kind::Local)
      cause = capitalised(keeper_name(owner_->keeper)) + " gathers more at once than fits.";
    if (trouble_.growth && trouble_.kind != TroubleKind::Growth) cause += fmt::format(" It {}.", growth_sentence());
    set_cause(cause);
    for (std::string& text : cures_for(*owner_)) cure(std::move(text));
  }

  void thread_crowd(const std::string& state) {
    const std::optional<Frame> place = place_in(trouble_.crowd->example);
    finding_.title = "The heap is filled by threads" + (place ? " in " + method_name(*place) : "");
    finding_.summary = fmt::format("{} {} have piled up{}.", state, counted(trouble_.crowd->threads, "thread"),
                                   place ? " in " + frame_text(*place) : "");
    set_cause(
        "Threads are started faster than they end. Each keeps its task's data, and a virtual thread also keeps its "
        "stack in the heap, which the dump does not count.");
    cure("Limit the work before a thread is started for it: take the permit first, or use a bounded queue.");
  }

  void full_heap() {
    std::string state = trouble_.has_run_out ? "The Java heap ran out"
                        : trouble_.is_error  ? "The Java heap is full"
                                             : "The Java heap is nearly full";
    state += occupancy() + (trouble_.collector ? ", and " + collector_text(*trouble_.collector) : "") + ".";
    if (trouble_.crowd) return thread_crowd(state);
    if (!owner_) {
      finding_.title = trouble_.has_run_out ? "OutOfMemoryError" : "The heap is full";
      const bool is_kind_known = failure() == nullptr || failure()->kind == MemoryKind::Heap;
      finding_.summary = is_kind_known ? state : "The JVM threw an OutOfMemoryError, most likely for want of heap.";
      return set_cause("What fills it is not in this evidence.");
    }
    finding_.title = fmt::format("The heap is filled by {}", keeper_name(owner_->keeper));
    finding_.summary = state + " " + owner_sentences(owner_->bytes, account_->live_bytes, "what is alive");
    blame_owner();
    if (owner_->bytes * 4 < account_->live_bytes) {
      finding_.cause =
          "No one owner stands out, so the heap may simply be too small for this application. " + thrower_sentence();
      finding_.advice.insert(finding_.advice.begin(),
                             {"Raise -Xmx, and compare two heaps to see whether anything grows.", true});
    } else {
      relieve("Raising -Xmx helps only if that much is really needed; otherwise it puts the error off.");
    }
  }

  void large_allocation() {
    const MemoryThread& thread = failure()->thread;
    const std::optional<Frame> place = place_in(thread);
    finding_.title = "One huge allocation" + (place ? " in " + method_name(*place) : "");
    finding_.summary =
        fmt::format("{} asked for more memory at once than the heap could give{}, and got an OutOfMemoryError.",
                    capitalised(thread_at(thread)), occupancy());
    finding_.cause =
        "The heap has room, so the request itself was too large. A length that was read from input, or a buffer that "
        "doubles, is the usual source.";
    cure("Check the size against a maximum before allocating it, or stream the data.");
  }

  void direct_memory() {
    finding_.title = "Direct memory is " + (owner_ ? "filled by " + keeper_name(owner_->keeper) : "used up");
    finding_.summary = fmt::format("Direct (off-heap) memory {}{}.",
                                   trouble_.has_run_out || failure() != nullptr ? "ran out" : "is full", occupancy());
    if (owner_) {
      finding_.summary +=
          " " + owner_sentences(owner_->native_bytes, std::max(account_->live_native_bytes, owner_->native_bytes),
                                "the live direct buffers");
      blame_owner();
    } else {
      if (failure() != nullptr) {
        finding_.summary += fmt::format(" {} cannot get a buffer, such as {}.",
                                        counted(trouble_.failures.size(), "thread"), thread_at(failure()->thread));
      }
      finding_.cause =
          "A direct buffer's memory is freed only when the buffer is collected, and a collection freed too little.";
    }
    relieve("Raising -XX:MaxDirectMemorySize helps only if that much is really needed.");
  }

  void class_loaders() {
    const LoaderPile* pile = owner_ ? &*account_->loaders : nullptr;
    const std::string state = !trouble_.has_run_out ? ""
                              : trouble_.used_bytes ? "The Java heap ran out" + occupancy() + ". "
                                                    : "Metaspace, the memory for classes, ran out. ";
    if (pile == nullptr) {
      finding_.title = "Metaspace is used up";
      finding_.summary = state + (account_ ? "No class loaders pile up in the heap." : "");
      set_cause("The application has more classes than the limit allows, or keeps generating them.");
      return cure("Raise -XX:MaxMetaspaceSize; if the number of classes keeps rising, reuse what generates them.");
    }
    const std::string loaders = counted(pile->loaders, pile->are_stopped ? "stopped class loader" : "class loader");
    finding_.title = fmt::format("Class loaders are pinned by {}", keeper_name(owner_->keeper));
    finding_.summary =
        fmt::format("{}{} pins {} ({}), with {} and {} of heap.{}", state, capitalised(owner_name(*owner_)), loaders,
                    short_class_name(pile->loader_class), counted(pile->classes, "class", "classes"),
                    bytes_text(owner_->bytes), path_sentence());
    const std::string entry =
        owner_->entry_classes.empty() ? "object" : short_class_name(owner_->entry_classes.front().name);
    set_cause(
        fmt::format("It keeps an object ({}) that belongs to {}. One such object keeps the loader, all its classes and "
                    "their static fields.",
                    entry, pile->are_stopped ? "an application that was undeployed" : "each of those loaders"));
    cure(pile->are_stopped
             ? fmt::format("When the application stops, remove its objects from {}, and stop its threads.",
                           keeper_name(owner_->keeper))
             : fmt::format("Generate or compile each class once and reuse it, or clear {}.",
                           keeper_name(owner_->keeper)));
  }

  void finalizer() {
    std::vector<std::string> classes;
    for (const ClassShare& share : account_->finalizable) {
      if (share.objects * 100 >= account_->gauges.finalizer_queue)
        classes.push_back(with_commas(share.objects) + " " + short_class_name(share.name));
    }
    const Stack stack = trouble_.culprits.empty() ? Stack() : trouble_.culprits.front().stack;
    const std::optional<std::size_t> call = find_call(stack, std::array{Call{"", "finalize"}});
    std::string where = "The finalizer thread does not keep up.";
    if (call)
      where = fmt::format("The finalizer thread is held up in {}{}.", frame_text(stack[*call]),
                          *call > 0 ? ", at " + frame_text(stack.front()) : "");
    for (const ThreadIndex index : finding_.culprits) {
      const Thread& holder = story_.scene.threads[index];
      if (holder.name == trouble_.culprits.front().name) continue;
      where += fmt::format(" It waits for a lock that {} holds.", thread_at({holder.name}, holder.place));
    }
    finding_.title =
        call ? "The finalizer is held up in " + method_name(stack[*call]) : "Objects wait for the finalizer";
    finding_.summary = fmt::format(
        "The Java heap {}{}. Dead objects that wait to be finalized keep {}, {} of it ({}). {}",
        trouble_.has_run_out ? "ran out" : "is filling", occupancy(), bytes_text(account_->finalizable_bytes),
        share_text(account_->finalizable_bytes, *trouble_.used_bytes), listed(classes), where);
    set_cause(
        "One thread runs every finalize(), so while one call is slow or blocked, no object with such a method is "
        "freed.");
    cure(
        "Take no lock and do no I/O in finalize(). Better, drop it for close() with try-with-resources, or a Cleaner.");
  }

  void native_threads() {
    finding_.title = "No more threads can be started";
    finding_.summary = "The JVM threw an OutOfMemoryError because it could not create a native thread.";
    set_cause("The process has reached a limit on threads or on memory outside the heap.");
    cure(
        "Find who starts threads and never ends them (`dumpsleuth threads` groups them), and use one bounded "
        "executor.");
    relieve("Check `ulimit -u` and the container's limits on processes and memory.");
  }

  void growth() {
    finding_.title = capitalised(keeper_name(owner_->keeper)) + " keeps growing";
    finding_.summary =
        fmt::format("{} {}. It now keeps {}{}: {}.{}{} Memory has not run out yet{}.", capitalised(subject()),
                    growth_sentence(), bytes_text(owner_->bytes + owner_->native_bytes),
                    owner_->native_bytes > owner_->bytes ? ", mostly in direct buffers" : "", pile_text(*owner_),
                    pile_remarks(*owner_), path_sentence(), occupancy());
    blame_owner();
  }

  void busy_collector() {
    finding_.title = "The garbage collector takes the CPU";
    finding_.summary = capitalised(collector_text(*trouble_.collector)) + occupancy() + ".";
    if (owner_) finding_.summary += " " + owner_sentences(owner_->bytes, account_->live_bytes, "what is alive");
    finding_.cause =
        account_ && !owner_
            ? "The heap has room, so something allocates very fast or calls System.gc()."
            : "The heap is probably so full that each collection frees almost nothing, which slows every thread.";
    relieve("Watch the old generation with `jstat -gcutil PID 1s`: if it stays near 100%, the heap is full.");
  }

  void past_error() {
    finding_.title = "An OutOfMemoryError was thrown earlier";
    finding_.summary =
        fmt::format("The JVM threw an OutOfMemoryError some time before this dump, but has room now{}.", occupancy());
    finding_.cause = "What took the memory has been freed. The error may have ended a thread, or left work half done.";
    relieve("Search the log for OutOfMemoryError, and restart the JVM with -XX:+HeapDumpOnOutOfMemoryError.");
  }

  void add_other_owners() {
    constexpr std::size_t kMostOthers = 3;
    Step others{"What else", "The next largest owners in the heap:"};
    for (const MemoryOwner& other : account_->owners) {
      if (other.keeper == owner_->keeper || other.bytes * 20 < account_->live_bytes ||
          others.details.size() == kMostOthers)
        continue;
      others.details.push_back(
          fmt::format("{}: {}, {}", keeper_name(other.keeper), bytes_text(other.bytes), pile_text(other)));
    }
    if (!others.details.empty()) finding_.evidence.push_back(std::move(others));
  }

  void add_evidence() {
    if (failure() != nullptr) {
      Step step{"Who ran out",
                capitalised(thread_at(failure()->thread)) +
                    (failure()->has_thrown ? " got an OutOfMemoryError." : " waits for memory to be freed.")};
      step.citation.object = failure()->thread.object;
      finding_.evidence.push_back(std::move(step));
    }
    if (trouble_.collector)
      finding_.evidence.push_back({"The collector", capitalised(collector_text(*trouble_.collector)) + "."});
    if (!owner_) return;
    Step path{"Who keeps it", fmt::format("The path from a root to {}:", keeper_name(owner_->keeper)),
              path_lines(owner_->path)};
    path.citation.object = owner_->address;
    finding_.evidence.push_back(std::move(path));
    Step contents{"What is in it",
                  fmt::format("{} in {}, mostly:", bytes_text(owner_->bytes), counted(owner_->objects, "object"))};
    for (const auto& [name, objects, bytes] : owner_->contents) {
      contents.details.push_back(fmt::format("{}: {} in {}", name, bytes_text(bytes), counted(objects, "object")));
    }
    if (!contents.details.empty()) finding_.evidence.push_back(std::move(contents));
    add_other_owners();
    if (const std::optional<Frame> frame = users_frame()) {
      Step user{"Who uses it", capitalised(thread_at(*trouble_.user, frame)) + " had it at hand."};
      user.citation.object = trouble_.user->object;
      finding_.evidence.push_back(std::move(user));
    }
  }

  const Narration& story_;
  const MemoryTrouble& trouble_;
  const std::optional<MemoryAccount>& account_;
  const std::optional<MemoryOwner>& owner_;
  ReportFinding& finding_;
};

}  // namespace

void describe_memory(const Narration& story, ReportFinding& finding) { MemoryWriter(story, finding).write(); }

}  // namespace dumpsleuth
