#pragma once

#include <span>
#include <string>

#include "analyzers/catalogue/library.h"

// The OQL queries whose results make a proof.
namespace dumpsleuth::mat {

// Those of every library in the catalogue, the commonest first.
std::span<const MatRecipe> recipes();

// The class that keeps borrowed connections, and its map of them.
struct Holder {
  std::string class_name = "HOLDER_CLASS";
  std::string field = "HOLDER_FIELD";
};

std::string pools_query(const MatRecipe& library);
// A row for each connection that a holder has.
std::string loans_query(const MatRecipe& library, const Holder& holder);
// A row for each holder, with the one thread that reaches it.
std::string holders_query(const Holder& holder);
// A row for each parked thread.
std::string waits_query();

}  // namespace dumpsleuth::mat
