#pragma once

#include "analyzers/model/pool.h"

// Client libraries that are built on commons-pool. Each knows its endpoint and its own names for the settings.
namespace dumpsleuth {

struct PoolClient {
  std::string_view mark;  // Part of the name of a class through which its borrowers call the pool.
  // Fills in endpoint and flavour if the pool, whose `object` is the commons-pool object, is this client's.
  bool (*adopt)(const Scene& scene, const JavaObject& factory, Pool& pool);
  PoolFlavour (*flavour_of)(Stack stack);
};

// Each is defined in a file of its own.
extern const PoolClient kDbcp;
extern const PoolClient kJedis;
extern const PoolClient kLettuce;

// Lets the client that made the pool describe it. Without one, the endpoint is the address that `factory` has.
void adopt_by_client(const Scene& scene, const JavaObject& factory, Pool& pool);

// The flavour of the client that the stack shows, if any.
std::optional<PoolFlavour> client_flavour(Stack stack);

}  // namespace dumpsleuth
