#pragma once

#include <span>
#include <string>
#include <string_view>

// The OQL queries whose results make a proof.
namespace dumpsleuth::mat {

struct PoolLibrary {
  std::string_view name;  // For the command line.
  std::string_view description;
  std::string_view from;                        // The query's FROM clause, without its variable.
  std::string_view pool;                        // The path from a result, p, to the GenericObjectPool.
  std::span<const std::string_view> endpoints;  // Paths from the factory to a HostAndPort, which vary by version.
  std::string_view loan_pool;                   // The path from an entry of the holder's map to the pool.
};

std::span<const PoolLibrary> pool_libraries();

// The class that keeps borrowed connections, and its map of them.
struct Holder {
  std::string class_name = "HOLDER_CLASS";
  std::string field = "HOLDER_FIELD";
};

std::string pools_query(const PoolLibrary& library);
// A row for each connection that a holder has.
std::string loans_query(const PoolLibrary& library, const Holder& holder);
// A row for each holder, with the one thread that reaches it.
std::string holders_query(const Holder& holder);
// A row for each parked thread.
std::string waits_query();

}  // namespace dumpsleuth::mat
