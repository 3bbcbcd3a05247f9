#pragma once

#include <span>

#include "analyzers/catalogue/catalogue.h"

// Which moments of the evidence are worth judging, and their order.
namespace dumpsleuth {

// The number of dumps up to the last one in which most threads have been held up for longest. The whole series' size
// when that is its last, or there is none.
std::size_t end_of_worst_stretch(std::span<const ThreadDump* const> series, const Catalogue& catalogue);

// Whether the clocks show that the heap was taken within minutes after the dump, whatever the dump's time zone.
bool is_taken_after(const Heap& heap, const ThreadDump& dump);

}  // namespace dumpsleuth
