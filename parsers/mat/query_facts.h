#pragma once

#include "parsers/mat/facts.h"
#include "parsers/mat/query_result.h"

namespace dumpsleuth::mat {

// An alias does not say how the objects of a row are related, so this also goes by what `facts` already knows of
// them. Read pools and threads first. Throws InputError.
void read_query_result(QueryResult result, Facts& facts);

}  // namespace dumpsleuth::mat
