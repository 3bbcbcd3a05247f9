#pragma once

#include "parsers/mat/facts.h"
#include "parsers/mat/query_result.h"

namespace dumpsleuth::mat {

// Works out the part that each object of a row plays, and gives its columns the start for that part: the subject, the
// thread, or the key or value of an entry. What remains keeps its alias.
void assign_parts(QueryResult& result, const Facts& facts);

}  // namespace dumpsleuth::mat
