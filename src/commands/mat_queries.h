#pragma once

#include <string>

#include "src/wording/mat_oql.h"

namespace dumpsleuth {

struct MatQueriesOptions {
  const MatRecipe* library = nullptr;  // Null for all.
  mat::Holder holder;
  std::string heap = "heap.hprof";
  std::string output;
};

// Throws std::invalid_argument when the holder's class or field is no Java name.
std::string mat_queries_text(const MatQueriesOptions& options);

int run_mat_queries(const MatQueriesOptions& options);

}  // namespace dumpsleuth
