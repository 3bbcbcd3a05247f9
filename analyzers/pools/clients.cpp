#include "analyzers/pools/clients.h"

#include <algorithm>
#include <array>

namespace dumpsleuth {

extern const PoolClient kJedis;

namespace {

constexpr std::array kClients{
    &kJedis,
};

}  // namespace

bool adopt_by_client(Pool& pool) {
  return std::any_of(kClients.begin(), kClients.end(), [&](const PoolClient* client) { return client->adopt(pool); });
}

std::optional<PoolFlavour> client_flavour(Stack stack) {
  for (std::size_t index = 0; index < stack.size() && !is_application_frame(stack[index]); ++index) {
    for (const PoolClient* client : kClients) {
      if (has_class_with(stack.subspan(index, 1), client->package)) return client->flavour_of(stack);
    }
  }
  return std::nullopt;
}

}  // namespace dumpsleuth
