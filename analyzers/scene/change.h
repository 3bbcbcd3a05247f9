#pragma once

#include <span>

#include "analyzers/model/thread.h"

namespace dumpsleuth {

// One thread in one dump.
struct Sighting {
  const ThreadDump* dump = nullptr;
  const DumpedThread* thread = nullptr;
};

// What two dumps have in common as wholes.
struct Backdrop {
  bool cpu_is_coarse = false;    // Windows counts in ticks of 15.6 ms, so a thread can work without its cpu= changing.
  bool objects_moved = false;    // A collection has changed addresses.
  bool has_new_workers = false;  // Some thread that is at work is in no other dump.
};

// A wait with a time is often one step of a loop, so that it has run is no sign of a new call.
bool may_wake_by_itself(const StackReading& reading);

bool is_at_same_place(const DumpedThread& a, const DumpedThread& b);

// Nothing when the two have no common clock.
std::optional<double> seconds_between(const Sighting& a, const Sighting& b);

// For a virtual thread it is that of its carrier, if it has the same in both.
std::optional<double> cpu_ms_between(const Sighting& a, const Sighting& b);

// For a thread that waits at the same place in both: Moves, Recurs, Stays or Still.
// The same stack twice is not the same call.
Motion compare_calls(const Sighting& a, const Sighting& b, const StackReading& reading, const Backdrop& backdrop);

// Whether each of three looks or more finds it in Object.wait on another address. Two may differ by a collection.
bool waits_on_new_monitors(std::span<const Sighting> sightings);

// Whether the dump's CPU times are all whole ticks.
bool has_coarse_cpu(const ThreadDump& dump);

}  // namespace dumpsleuth
