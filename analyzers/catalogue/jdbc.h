#pragma once

#include "analyzers/model/pool.h"

// What pools of JDBC connections have in common.
namespace dumpsleuth {

// `wrappers` is part of the names of the classes through which a borrower calls the driver.
PoolFlavour jdbc_flavour(std::string_view type, PoolSettings settings, std::string_view wrappers);

// The URL, without its parameters, of a data source or a configuration; else the text of `name`.
std::optional<std::string> jdbc_endpoint(const JavaObject& source, const JavaObject& name = {});

// The driver's own connection, inside any wrappers of a pool's library.
ObjectId driver_connection(JavaObject connection);

// Advice to record borrowers' stacks, for a pool that does so only when it may also close their connections.
std::string record_borrowers_with(std::string_view settings);

}  // namespace dumpsleuth
