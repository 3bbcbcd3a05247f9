#pragma once

#include <span>

#include "analyzers/waits/investigation.h"

// Who can end a wait, with no knowledge of the library: whoever can reach the object that is waited on.
namespace dumpsleuth {

struct Awaited {
  ThreadIndex waiter = 0;
  std::vector<ObjectId> objects;
  bool is_exact = true;  // Otherwise they are only the waiter's innermost locals.
};

struct Wakers {
  ObjectId object = 0;
  std::vector<ThreadIndex> producers;  // Their current task has it close by.
  std::vector<std::size_t> executors;  // A queued task of theirs has.
  std::vector<ThreadIndex> servers;    // It is in a queue or a table of the loop that they run.
  std::vector<Reference> way;          // From the nearest of these to the object.

  bool has_timer = false;       // A task of its own is scheduled for it.
  bool may_have_timer = false;  // A scheduled task reaches it through what others share.
  bool is_on_socket = false;    // Its server is an idle I/O loop or reader, so it waits for a peer.
  std::optional<std::string> peer;

  bool is_exhausted = false;   // All that leads to it was seen, and none of it can run, but for a timer.
  bool is_unrecorded = false;  // The evidence does not list what refers to it.
};

enum class SearchDepth : std::uint8_t { Near, Far };

// Follows referrers backwards, for all waiters in the same passes over the heap. Those that are left out get an
// empty result, and only count as fellow waiters.
std::vector<Wakers> search_wakers(const Investigation& investigation, std::span<const Awaited> awaited,
                                  SearchDepth depth, const std::vector<bool>& is_left_out = {});

}  // namespace dumpsleuth
