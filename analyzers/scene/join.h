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

// Matches the threads of the dumps and of the heap, and gives each its disposition.
Scene join_captures(const Captures& captures);

}  // namespace dumpsleuth
