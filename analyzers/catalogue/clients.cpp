#include "analyzers/catalogue/clients.h"

#include "analyzers/catalogue/catalogue.h"
#include "analyzers/java/values.h"

namespace dumpsleuth {

void adopt_by_client(const Scene& scene, const JavaObject& factory, Pool& pool) {
  for (const Library* library : Catalogue::full().libraries()) {
    if (library->client != nullptr && library->client->adopt(scene, factory, pool)) return;
  }
  pool.endpoint = host_and_port(factory);
}

std::optional<PoolFlavour> client_flavour(Stack stack) {
  const Catalogue& catalogue = Catalogue::full();
  for (std::size_t index = 0; index < stack.size() && !catalogue.may_be_application(stack[index]); ++index) {
    for (const Library* library : catalogue.libraries()) {
      const PoolClient* client = library->client;
      if (client != nullptr && has_class_with(stack.subspan(index, 1), client->mark)) return client->flavour_of(stack);
    }
  }
  return std::nullopt;
}

}  // namespace dumpsleuth
