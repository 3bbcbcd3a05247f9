#include "analyzers/catalogue/clients.h"

#include <array>

#include "analyzers/java/values.h"

namespace dumpsleuth {

namespace {

constexpr std::array kClients{&kDbcp, &kJedis, &kLettuce};

}  // namespace

void adopt_by_client(const Scene& scene, const JavaObject& factory, Pool& pool) {
  for (const PoolClient* client : kClients) {
    if (client->adopt(scene, factory, pool)) return;
  }
  pool.endpoint = host_and_port(factory);
}

std::optional<PoolFlavour> client_flavour(Stack stack) {
  for (std::size_t index = 0; index < stack.size() && !is_application_frame(stack[index]); ++index) {
    for (const PoolClient* client : kClients) {
      if (has_class_with(stack.subspan(index, 1), client->mark)) return client->flavour_of(stack);
    }
  }
  return std::nullopt;
}

}  // namespace dumpsleuth
