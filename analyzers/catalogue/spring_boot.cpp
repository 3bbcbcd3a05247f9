#include "analyzers/catalogue/spring_boot.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace dumpsleuth {
namespace {

struct BootProperties {
  std::string_view mark;  // Part of the name of a class in the waiter's stack.
  std::string_view prefix;
  std::string_view size;
  std::string_view wait_limit;
};

constexpr std::string_view kRedisPrefix = "spring.data.redis.";

constexpr auto kBootProperties = std::to_array<BootProperties>({
    {"springframework.data.redis.connection.jedis.", kRedisPrefix, "jedis.pool.max-active", "jedis.pool.max-wait=2s"},
    {"springframework.data.redis.connection.lettuce.", kRedisPrefix, "lettuce.pool.max-active",
     "lettuce.pool.max-wait=2s"},
    {"com.zaxxer.hikari.", "spring.datasource.hikari.", "maximum-pool-size", "connection-timeout=2000"},
    {"org.apache.tomcat.jdbc.pool.", "spring.datasource.tomcat.", "max-active", "max-wait=2000"},
    {"org.apache.commons.dbcp2.", "spring.datasource.dbcp2.", "max-total", "max-wait-millis=2000"},
    {"com.alibaba.druid.", "spring.datasource.druid.", "max-active", "max-wait=2000"},
});

}  // namespace

void name_spring_boot_properties(Stack waiter, PoolSettings& settings) {
  // Only the calls below the application's own are about this pool.
  const Stack borrowing(waiter.begin(), std::find_if(waiter.begin(), waiter.end(), is_application_frame));
  const auto* boot = std::find_if(kBootProperties.begin(), kBootProperties.end(),
                                  [&](const BootProperties& known) { return has_class_with(borrowing, known.mark); });
  if (boot == kBootProperties.end() || !has_class_with(waiter, "org.springframework.")) return;

  // Boot 3 renamed the Redis properties, and moved from javax to jakarta.
  const bool is_redis = boot->prefix == kRedisPrefix;
  const bool is_boot2 = is_redis && has_class_with(waiter, "javax.servlet.");
  const std::string_view release = !is_redis ? "" : is_boot2 ? " 2" : " 3 and later";
  const std::string_view prefix = is_boot2 ? "spring.redis." : boot->prefix;
  settings.size += fmt::format(" (in Spring Boot{}, {}{})", release, prefix, boot->size);
  settings.wait_limit += fmt::format(" (in Spring Boot{}, {}{})", release, prefix, boot->wait_limit);
}

}  // namespace dumpsleuth
