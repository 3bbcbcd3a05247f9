#pragma once

#include "analyzers/catalogue/library.h"

// How commons-pool's readers consult the client libraries that are built on it.
namespace dumpsleuth {

// Lets the client that made the pool describe it. Without one, the endpoint is the address that `factory` has.
void adopt_by_client(const Scene& scene, const JavaObject& factory, Pool& pool);

// The flavour of the client that the stack shows, if any.
std::optional<PoolFlavour> client_flavour(Stack stack);

}  // namespace dumpsleuth
