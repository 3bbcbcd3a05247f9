#include "src/commands/mat_queries.h"

#include <array>

#include "parsers/mat/read_mat_exports.h"
#include "testing/catch.h"

namespace dumpsleuth {
namespace {

// The header that MAT writes for a query whose columns all have aliases.
std::vector<std::string> aliases_of(std::string_view query) {
  query = query.substr(0, query.find(" FROM "));
  std::vector<std::string> aliases;
  for (std::size_t at = query.find(" AS "); at != std::string_view::npos; at = query.find(" AS ", at + 1)) {
    aliases.emplace_back(query.substr(at + 4, query.find(',', at) - at - 4));
  }
  return aliases;
}

}  // namespace

TEST_CASE("mat-queries names the holder, and quotes it for the shell") {
  const std::string text = mat_queries_text(
      {.library = &mat::recipes().front(), .holder = {"a.Outer$Batch", "open"}, .heap = "my dumps/app.hprof"});
  CHECK_THAT(text, ContainsSubstring("p.open[0:-1] AS e FROM a.Outer$Batch p"));
  CHECK_THAT(text, ContainsSubstring("ParseHeapDump.sh 'my dumps/app.hprof' '-command=oql \"SELECT "));
  CHECK_THAT(text, ContainsSubstring("mv 'my dumps/app_Query.zip' pools.zip"));
  CHECK_THAT(text, !ContainsSubstring("HOLDER") && !ContainsSubstring("jedis4"));
  CHECK_THROWS_WITH(mat_queries_text({.holder = {"a.B\"; rm", "open"}}), ContainsSubstring("--holder-class"));
}

TEST_CASE("every column of the printed pool queries is understood") {
  for (const MatRecipe& library : mat::recipes()) {
    std::string header;
    std::string row;
    for (const std::string& alias : aliases_of(mat::pools_query(library))) {
      const bool is_object =
          alias == "pool" || alias == "internalPool" || alias == "idleObjects" || alias == "notEmpty";
      header += alias + ",";
      row += is_object ? "0x" + std::to_string(header.size()) + "," : "1,";
    }
    const std::array<MatExport, 1> exports = {{{"pools.csv", Bytes::copy_of(header.append("\n").append(row))}}};
    std::vector<std::string> notes;
    const auto heap = read_mat_exports(exports, notes);
    CHECK(notes.empty());
    CHECK(heap->objects_with(std::array<std::string_view, 2>{"idleObjects", "maxTotal"}).items.size() == 1);
  }
}

}  // namespace dumpsleuth
