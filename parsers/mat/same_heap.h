#pragma once

#include <span>

#include "parsers/mat/query_result.h"

namespace dumpsleuth::mat {

// Objects move between two heap dumps, so exports of both may share no address and never contradict each other
// outright. Throws InputError when results that should meet do not.
void check_same_heap(std::span<const QueryResult> results);

}  // namespace dumpsleuth::mat
