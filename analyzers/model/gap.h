#pragma once

#include <cstdint>
#include <set>

namespace dumpsleuth {

// Each reason why a finding is not proven. src/wording/gaps.cpp says each in words, with the capture that closes it.
// Reports list them in this order, so the most useful come first.
enum class Gap : std::uint8_t {
  // The evidence is not whole.
  HeapDamaged,
  HeapWithoutLocals,
  VirtualLocalsHidden,
  SearchCutShort,
  CycleOnlyReported,

  // A pool is not fully known.
  PoolNeedsHeap,
  PoolLayoutUnknown,
  PoolReadByShape,
  PoolNotInHeapEvidence,
  PoolFiguresMissing,
  LoansNotListed,
  LoansMiscounted,
  LoanHoldersUnknown,

  // Who has a loan can be read in another way.
  LoanBehindSharedObject,
  LoanHasRivals,
  LoanStillKept,
  LoanUntraced,
  LoanJustMade,
  LoanMayBeInRegisters,

  // Who has a lock is not known for sure.
  LockOwnerUnknown,
  MonitorOwnerUnknown,
  OwnerNotRecorded,
  LockOwnerAmbiguous,
  LockOwnerMoved,
  ReaderInFlight,
  InitialiserUnknown,
  NotOneInstant,

  // Who can end a wait is not known for sure.
  WakerNeedsHeap,
  WakerNotInHeap,
  WakerInferred,
  CarrierQueueUnknown,
  CarriedThreadsUnlisted,
  DatabaseLocksUnseen,
  BacklogUnknown,
  RestsOnGuess,

  // Something else may end the wait.
  OtherWakers,
  PoolReclaimsOnBorrow,
  PoolRefills,
  PoolMayResume,
  ExecutorMayGrow,
  HolderMayReturn,
  PeerMayAnswer,
  LoopMayEnd,
  ThreadsMayEnd,
  MayBeByDesign,

  // What is wrong with memory is not fully shown.
  MemoryNeedsHeap,
  GrowthUnseen,
  GrowthMayEnd,
  RequestedSizeUnknown,
  OtherPins,
  NativeLimitUnknown,
  ErrorIsPast,

  // Time is not shown.
  TooBrief,
  SameCallUnconfirmed,
  CpuUnknown,
  BetweenSteps,
  ProgressNotShown,
};

using Gaps = std::set<Gap>;

}  // namespace dumpsleuth
