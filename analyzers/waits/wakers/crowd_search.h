#pragma once

#include "analyzers/waits/wakers/waker_search.h"

namespace dumpsleuth {

// As search_wakers, but of thousands of threads in one call only a sample is searched. If all of those wait for the
// same threads, or for none that is seen, so do the rest. That nobody can end a wait is never said on a sample.
std::vector<Wakers> search_wakers_of_crowds(const Investigation& investigation, std::span<const Awaited> awaited,
                                            SearchDepth depth);

}  // namespace dumpsleuth
