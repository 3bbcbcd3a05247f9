#pragma once

#include "analyzers/model/pool.h"

// What pools of JDBC connections have in common.
namespace dumpsleuth {

// `wrappers` is part of the names of the classes through which a borrower calls the driver.
PoolFlavour jdbc_flavour(std::string_view type, PoolSettings settings, std::string_view wrappers);

// The URL, without its parameters, of a data source or a configuration; else the text of `name`.
std::optional<std::string> jdbc_endpoint(const JavaObject& source, const JavaObject& name = {});

}  // namespace dumpsleuth
