#pragma once

#include <optional>
#include <string>

#include "parsers/process/process_sample.h"
#include "src/capture/clock.h"
#include "src/capture/jvm.h"

namespace dumpsleuth::capture {

// A JVM at one moment. The dumps have no secrets.
struct Snapshot {
  ProcessSample sample;
  std::string threads;          // Empty when the JVM did not answer.
  std::string virtual_threads;  // JSON; empty when there are none, or they were not asked for.
};

// What the process shows without the JVM's help. `previous` may be null.
ProcessSample take_sample(const Jvm& jvm, const ProcessSample* previous);

// Adds the thread dump to the sample, which was just taken. Each of these throws NoAnswer or CaptureError.
void add_thread_dump(const Jvm& jvm, Snapshot& snapshot, Seconds patience);
void add_virtual_threads(const Jvm& jvm, Snapshot& snapshot, Seconds patience);

// An hprof, in a file that no longer has a name. `place` is as for DropBox.
Bytes take_heap(const Jvm& jvm, const std::string& place, Seconds patience);

}  // namespace dumpsleuth::capture
