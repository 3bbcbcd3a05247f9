#pragma once

#include "analyzers/pools/pool.h"

// Client libraries that are built on commons-pool. Each knows its endpoint and its own names for the settings.
namespace dumpsleuth {

struct PoolClient {
  std::string_view package;  // Part of the names of its classes.
  // Fills in endpoint and flavour if the pool, whose `object` is the commons-pool object, is this client's.
  bool (*adopt)(Pool& pool);
  PoolFlavour (*flavour_of)(Stack stack);
};

// Lets the client that made the pool describe it. Returns whether there is one.
bool adopt_by_client(Pool& pool);

// The flavour of the client that the stack shows, if any.
std::optional<PoolFlavour> client_flavour(Stack stack);

}  // namespace dumpsleuth
