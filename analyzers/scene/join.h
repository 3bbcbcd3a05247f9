#pragma once

#include <span>

#include "analyzers/catalogue/catalogue.h"

namespace dumpsleuth {

// What is known of one run of a JVM, or the part of it that is to be looked at.
struct Captures {
  std::span<const ThreadDump* const> series;  // In order of time.
  const Heap* heap = nullptr;
  const Heap* sieve = nullptr;  // See Scene.
  std::span<const ProcessSample> samples;
  const Catalogue* catalogue = &Catalogue::full();
};

// The latest of the dumps that show most. Beside a heap, the one nearest to it would do no better: a hang lasts.
const ThreadDump* main_dump(std::span<const ThreadDump* const> series);

// Matches the threads of the dumps and of the heap, and gives each its disposition.
Scene join_captures(const Captures& captures);

}  // namespace dumpsleuth
