#include "analyzers/catalogue/spring_boot.h"

#include <fmt/core.h>

#include <algorithm>

#include "analyzers/catalogue/catalogue.h"

namespace dumpsleuth {

void name_spring_boot_properties(Stack waiter, PoolSettings& settings) {
  if (!has_class_with(waiter, "org.springframework.")) return;
  const Catalogue& catalogue = Catalogue::full();
  // Only the calls below the application's own are about this pool.
  const Stack borrowing(waiter.begin(), std::ranges::find_if(waiter, [&](const Frame& frame) {
                          return catalogue.may_be_application(frame);
                        }));
  const auto library = std::ranges::find_if(catalogue.libraries(), [&](const Library* known) {
    return known->boot != nullptr && has_class_with(borrowing, known->boot->mark);
  });
  if (library == catalogue.libraries().end()) return;

  // Boot 3 renamed some properties, and moved from javax to jakarta.
  const BootProperties& boot = *(*library)->boot;
  const bool was_renamed = !boot.prefix_in_boot2.empty();
  const bool is_boot2 = was_renamed && has_class_with(waiter, "javax.servlet.");
  const std::string_view release = !was_renamed ? "" : is_boot2 ? " 2" : " 3 and later";
  const std::string_view prefix = is_boot2 ? boot.prefix_in_boot2 : boot.prefix;
  settings.size += fmt::format(" (in Spring Boot{}, {}{})", release, prefix, boot.size);
  settings.wait_limit += fmt::format(" (in Spring Boot{}, {}{})", release, prefix, boot.wait_limit);
}

}  // namespace dumpsleuth
