#pragma once

namespace dumpsleuth {

// Has malloc start in huge pages, and keep what is freed. Faults on small pages take a fifth of a short run.
void prepare_allocator();

}  // namespace dumpsleuth
