#pragma once

#include "parsers/mat/facts.h"
#include "parsers/mat/table.h"

// MAT's views of objects: the thread overview, list_objects, path2gc and merge_shortest_paths.
namespace dumpsleuth::mat {

// Whether the table is one of those, a histogram or a dominator tree, as opposed to the result of a query.
bool is_view(const Table& table);

// Whether the view shows threads or references. The others show sizes only.
bool view_has_facts(const Table& view);

// Throws InputError.
void read_view(const Table& view, Facts& facts);

}  // namespace dumpsleuth::mat
