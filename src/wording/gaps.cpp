#include "src/wording/gaps.h"

#include <fmt/core.h>

#include "src/wording/mat_oql.h"

namespace dumpsleuth {
namespace {

struct GapWording {
  std::string_view what;
  Capture capture = Capture::Nothing;
};

GapWording wording_of(Gap gap) {  // NOLINT(readability-function-size): a table, which the compiler checks to be whole.
  switch (gap) {
    case Gap::HeapDamaged:
      return {"Part of the heap is cut off or damaged.", Capture::LaterHeap};
    case Gap::HeapWithoutLocals:
      return {"This heap records no local variables, so it cannot show who has a loan.", Capture::LaterHeap};
    case Gap::VirtualLocalsHidden:
      return {"A heap from before JDK 22 does not show what unmounted virtual threads hold.", Capture::VirtualThreads};
    case Gap::SearchCutShort:
      return {"The search for who has each loan reached its limit of 4,000,000 references.", Capture::LiveHeap};
    case Gap::CycleOnlyReported:
      return {"The dump reports a deadlock, but does not show the locks to follow it by.", Capture::ThreadDump};
    case Gap::PoolNeedsHeap:
      return {"A thread dump does not show a pool's size or who has borrowed from it.", Capture::Pools};
    case Gap::PoolLayoutUnknown:
      return {"This pool is in no layout that dumpsleuth can read from a heap.", Capture::Series};
    case Gap::PoolReadByShape:
      return {
          "This pool is of no library that dumpsleuth knows, so its size and loans are inferred from its structure.",
          Capture::Series};
    case Gap::PoolNotInHeapEvidence:
      return {
          "Threads wait on addresses that belong to no pool in the heap evidence. Either the pools are missing from "
          "it, or a collection moved them between the captures.",
          Capture::Pools};
    case Gap::PoolFiguresMissing:
      return {
          "The pool's size or its number of loans is not in the evidence, or not in a layout that dumpsleuth knows.",
          Capture::Pools};
    case Gap::LoansNotListed:
      return {"This pool counts its loans but does not list them, so no dump shows who has them.", Capture::Series};
    case Gap::LoansMiscounted:
      return {"More objects look like loans than the pool has lent.", Capture::Holders};
    case Gap::LoanHoldersUnknown:
      return {"The evidence does not show who has each of the loans.", Capture::Holders};
    case Gap::LoanBehindSharedObject:
      return {"Several threads reach the object through which a loan is held.", Capture::Series};
    case Gap::LoanHasRivals:
      return {"Other threads can reach some of the loans too, and might be the ones that have them.", Capture::Series};
    case Gap::LoanStillKept:
      return {
          "Something that threads share still refers to the loans, and might yet return them. Leaked loans keep their "
          "age in a later heap.",
          Capture::LaterHeap};
    case Gap::LoanUntraced:
      return {
          "Too much refers to the loans, or too little is known of it, to show that it is all garbage within the "
          "search's limit.",
          Capture::LiveHeap};
    case Gap::LoanJustMade:
      return {"A loan that nothing refers to was made just before the heap dump.", Capture::LaterHeap};
    case Gap::LoanMayBeInRegisters:
      return {"A waiter's stack suggests that it has a loan, which compiled code could hide from the heap dump.",
              Capture::Series};
    case Gap::LockOwnerUnknown:
      return {"The thread dump does not show who holds the lock.", Capture::Waits};
    case Gap::MonitorOwnerUnknown:
      return {"The evidence does not show who holds the monitor.", Capture::ThreadDump};
    case Gap::OwnerNotRecorded:
      return {"This kind of lock or semaphore does not record who holds it.", Capture::Series};
    case Gap::LockOwnerAmbiguous:
      return {"The dump does not tell which of several threads holds the lock.", Capture::ThreadDump};
    case Gap::LockOwnerMoved:
      return {"The holder of a lock moved on between the thread dump and the heap.", Capture::Series};
    case Gap::ReaderInFlight:
      return {"A reader may have been just taking the lock.", Capture::Series};
    case Gap::InitialiserUnknown:
      return {"The dump does not show which thread is initialising the class that is awaited.", Capture::Series};
    case Gap::NotOneInstant:
      return {"This kind of dump looks at one thread after another, so it may show waits that never coincided.",
              Capture::ThreadDump};
    case Gap::WakerNeedsHeap:
      return {"A thread dump does not show who is to end this wait. A heap shows who can.", Capture::Waits};
    case Gap::WakerNotInHeap:
      return {"Within the search's limits, the heap shows no thread or queued task that is at work for this wait.",
              Capture::Series};
    case Gap::WakerInferred:
      return {"No dump records who is to end this wait. That is inferred from who can reach what is waited on.",
              Capture::Series};
    case Gap::CarrierQueueUnknown:
      return {"A thread dump does not show which virtual threads wait for a carrier.", Capture::Waits};
    case Gap::CarriedThreadsUnlisted:
      return {"This dump does not show what the virtual threads on the carriers do.", Capture::VirtualThreads};
    case Gap::DatabaseLocksUnseen:
      return {
          "Only the database shows which session waits for which: see pg_stat_activity, sys.innodb_lock_waits or the "
          "like."};
    case Gap::BacklogUnknown:
      return {"The evidence does not show whether requests are waiting for a worker.", Capture::Heap};
    case Gap::RestsOnGuess:
      return {"Part of it rests on the look of the stacks.", Capture::Holders};
    case Gap::OtherWakers:
      return {"A scheduled task or a thread at work can reach the future too, and might complete it.", Capture::Series};
    case Gap::PoolReclaimsOnBorrow:
      return {"The pool takes back abandoned loans when the next borrower comes, which would free the waiters.",
              Capture::Series};
    case Gap::PoolRefills:
      return {"The pool's evictor keeps a minimum of idle objects, so its next run may free the waiters.",
              Capture::Series};
    case Gap::PoolMayResume:
      return {"Whoever suspended the pool may yet resume it.", Capture::Series};
    case Gap::ExecutorMayGrow:
      return {"The executor might yet add a worker.", Capture::Series};
    case Gap::HolderMayReturn:
      return {"No dump can rule out that later work ends the wait.", Capture::Series};
    case Gap::PeerMayAnswer:
      return {"No dump can show that the other end will never answer. Ask it what it is doing."};
    case Gap::LoopMayEnd:
      return {"A long computation looks the same as an endless loop.", Capture::Series};
    case Gap::ThreadsMayEnd:
      return {"The threads may be wanted, or may end later.", Capture::Series};
    case Gap::MayBeByDesign:
      return {"The program may be meant to stay up.", Capture::Series};
    case Gap::MemoryNeedsHeap:
      return {"Only a whole heap dump, or its heap.json, shows who keeps the memory.", Capture::MemoryHeap};
    case Gap::GrowthUnseen:
      return {"One heap shows what is largest, not what grows. Two, some minutes apart, show both.",
              Capture::MemoryHeap};
    case Gap::GrowthMayEnd:
      return {"Growth between heaps may yet end: a cache that is warming up grows too.", Capture::MemoryHeap};
    case Gap::RequestedSizeUnknown:
      return {"A heap dump does not record the size that was asked for."};
    case Gap::OtherPins:
      return {"Something else may pin the loaders too; only the most direct path is given."};
    case Gap::NativeLimitUnknown:
      return {"No dump shows which limit of the system was reached."};
    case Gap::ErrorIsPast:
      return {"Only a heap from the moment of the error would show what took the memory."};
    case Gap::TooBrief:
      return {"Only thread dumps over at least 30 s tell a wait that is stuck from one that is slow.", Capture::Series};
    case Gap::SameCallUnconfirmed:
      return {"These dumps have no CPU times, so the same stack may be another call each time.", Capture::Cpu};
    case Gap::CpuUnknown:
      return {"These dumps have no CPU times.", Capture::Cpu};
    case Gap::BetweenSteps:
      return {"One capture may have caught the pool between two steps.", Capture::Series};
    case Gap::ProgressNotShown:
      return {"The evidence does not show whether these threads get on.", Capture::Series};
  }
  return {};
}

std::string in_mat(Capture capture) {
  const MatRecipe& recipe = mat::recipes().front();
  std::string waits = "In MAT, export the result of this OQL query as CSV: " + mat::waits_query();
  if (capture == Capture::Waits) return waits;
  if (capture == Capture::Pools) {
    return fmt::format(
        "In MAT, export the result of this OQL query as CSV (`dumpsleuth mat-queries` has it for other libraries): "
        "{}\n{}",
        mat::pools_query(recipe), waits);
  }
  return fmt::format(
      "In MAT, export the results of these two OQL queries as CSV, with the class that keeps the connections and its "
      "map in place of the capitals: {} ; {}",
      mat::loans_query(recipe, {}), mat::holders_query({}));
}

std::string with_alternative(std::string_view options, std::string_view by_hand) {
  return fmt::format("dumpsleuth capture PID{}\n# or: {}", options, by_hand);
}

std::string from_heap(const Scene& scene, Capture capture) {
  if (scene.heap == nullptr) return with_alternative(" --heap", "jmap -dump:format=b,file=heap.hprof PID");
  const HeapSource& source = scene.heap->source();
  if (source.format == "mat" && capture != Capture::Heap) return in_mat(capture);
  return source.threads_complete || source.format == "hprof" ? "" : "dumpsleuth analyze THREAD-DUMP HEAP.hprof";
}

}  // namespace

std::string how_to_get(const Scene& scene, Capture capture) {
  switch (capture) {
    case Capture::Nothing:
      return {};
    case Capture::ThreadDump: {
      const bool is_given = scene.dump_is_whole() && scene.dump->shows_synchronizers && scene.dump->is_snapshot;
      return is_given ? how_to_get(scene, Capture::Series) : with_alternative("", "jstack -l PID > jstack.txt");
    }
    case Capture::Series:
      if (scene.seconds >= kHungSeconds) return {};
      return with_alternative(" --dumps 3 --interval 20",
                              "for n in 1 2 3; do jstack -l PID > jstack-$n.txt; sleep 20; done");
    case Capture::VirtualThreads: {
      const bool is_given = std::ranges::any_of(
          scene.threads, [](const Thread& t) { return t.is_virtual && t.dump != nullptr && !t.dump->is_snapshot; });
      return is_given ? "" : with_alternative("", "jcmd PID Thread.dump_to_file -format=json $PWD/threads.json");
    }
    case Capture::LaterHeap:
      return "jmap -dump:format=b,file=another.hprof PID";
    case Capture::MemoryHeap:
      return "dumpsleuth capture PID --heap";
    case Capture::LiveHeap:
      return "jmap -dump:live,format=b,file=live.hprof PID";
    case Capture::Cpu:
      return with_alternative("", "top -H -b -n 2 -p PID > top.txt");
    default:
      return from_heap(scene, capture);
  }
}

std::vector<MissingEvidence> word_gaps(const Scene& scene, const Gaps& gaps) {
  constexpr std::size_t kMostGaps = 4;
  std::vector<MissingEvidence> missing;
  std::set<std::string> asked;
  for (const Gap gap : gaps) {
    // These two go without saying beside any other.
    if ((gap == Gap::RestsOnGuess || gap == Gap::HolderMayReturn) && !missing.empty()) continue;
    const GapWording wording = wording_of(gap);
    std::string how = how_to_get(scene, wording.capture);
    if (!asked.insert(how).second) how.clear();
    if (missing.size() < kMostGaps || !how.empty()) missing.push_back({std::string(wording.what), std::move(how)});
  }
  return missing;
}

}  // namespace dumpsleuth
