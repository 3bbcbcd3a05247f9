#include "src/wording/mat_oql.h"

#include <fmt/core.h>

#include <vector>

#include "analyzers/catalogue/catalogue.h"

// A path through a field that the class lacks gives null, so one query can list the paths of several versions.
// toHex fails on null, so it is used only where all versions agree.
namespace dumpsleuth::mat {

std::span<const MatRecipe> recipes() {
  static const std::vector<MatRecipe> all = [] {
    // A client's come before those of the pool that it is built on.
    std::vector<MatRecipe> found;
    for (const Library* library : Catalogue::full().libraries())
      found.insert(found.begin(), library->mat.begin(), library->mat.end());
    return found;
  }();
  return all;
}

std::string pools_query(const MatRecipe& library) {
  std::string query = "SELECT toHex(p.@objectAddress) AS pool, ";
  if (library.pool != "p") query += fmt::format("toHex({}.@objectAddress) AS internalPool, ", library.pool);
  query += fmt::format(
      "toHex({0}.idleObjects.@objectAddress) AS idleObjects, "
      "toHex({0}.idleObjects.notEmpty.@objectAddress) AS notEmpty, {0}.maxTotal AS maxTotal, "
      "{0}.maxWaitMillis AS maxWaitMillis, {0}.maxWaitDuration.seconds AS maxWaitSeconds, "
      "{0}.maxWaitDuration.nanos AS maxWaitNanos, {0}.blockWhenExhausted AS blockWhenExhausted, "
      "{0}.allObjects[0:-1].size() AS allObjects, {0}.idleObjects.count AS idle, "
      "{0}.abandonedConfig.removeAbandonedOnBorrow AS removeAbandonedOnBorrow, "
      "{0}.abandonedConfig.removeAbandonedOnMaintenance AS removeAbandonedOnMaintenance, "
      "{0}.evictor.@objectAddress AS evictor, {0}.minIdle AS minIdle",
      library.pool);
  for (std::size_t index = 0; index < library.endpoints.size(); ++index) {
    query += fmt::format(", toString({0}.factory.{1}.host) AS host{2}, {0}.factory.{1}.port AS port{2}", library.pool,
                         library.endpoints[index], index == 0 ? "" : std::to_string(index + 1));
  }
  return fmt::format("{} FROM {} p", query, library.from);
}

std::string loans_query(const MatRecipe& library, const Holder& holder) {
  return fmt::format(
      "SELECT toHex(t.p.@objectAddress) AS holder, toHex(t.e.{2}.@objectAddress) AS pool, "
      "toHex(t.e.getValue().@objectAddress) AS connection "
      "FROM OBJECTS (SELECT p AS p, p.{1}[0:-1] AS e FROM {0} p WHERE p.{1}[0:-1].size() > 0) t",
      holder.class_name, holder.field, library.loan_pool);
}

std::string holders_query(const Holder& holder) {
  return fmt::format("SELECT toString(dominatorof(p).name) AS thread, toHex(p.@objectAddress) AS holder FROM {} p",
                     holder.class_name);
}

std::string waits_query() {
  return "SELECT toString(t.name) AS thread, toHex(t.@objectAddress) AS address, "
         "toHex(t.parkBlocker.@objectAddress) AS parkBlocker FROM INSTANCEOF java.lang.Thread t "
         "WHERE t.parkBlocker != null";
}

}  // namespace dumpsleuth::mat
