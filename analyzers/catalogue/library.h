#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "analyzers/model/pool.h"

namespace dumpsleuth {

// What a frame says of its thread, where the shape of the stack would not show it.
enum class Meaning : std::uint8_t {
  AwaitsWork,           // The thread is between tasks, unless the application's code is above this.
  TakesFromQueue,       // The same, whoever's code is above this: that is only its kind of queue.
  AwaitsMessages,       // A call that is meant to wait until something arrives, such as BLPOP.
  RunsTask,             // A task starts above this.
  RunsPeriodicTask,     // A scheduler repeats it.
  ServesRequest,        // Somebody outside waits for what is above this.
  RunsEventLoop,        // One thread does the I/O or the callbacks of many.
  RunsUserInterface,    //
  AwaitsUserInterface,  // It hands that thread a task, and waits until it is done.
  AwaitsResult,         // The library's own kind of future.
  AwaitsRoom,           // In its own kind of bounded queue.
  Polls,                // It wakes by itself to look again, in the same call.
  HasNoDeadline,        // It parks with a time, and has no timeout.
  Exits,                // The JVM is shutting down.
  RunsTransaction,      //
  SuspendsTransaction,  // To begin another, on a second connection.
  KeepsLoans,           // It keeps what it has borrowed while it borrows more, as a pipeline does.
  RunsStatement,        // A database driver sends a statement and reads the answer.
};

struct Mark {
  Meaning meaning;
  Call call;
};

// A client library that is built on commons-pool. It knows its endpoint and its own names for the settings.
struct PoolClient {
  std::string_view mark;  // Part of the name of a class through which its borrowers call the pool.
  // Fills in endpoint and flavour if the pool, whose `object` is the commons-pool object, is this client's.
  bool (*adopt)(const Scene& scene, const JavaObject& factory, Pool& pool);
  PoolFlavour (*flavour_of)(Stack stack);
};

// Spring Boot's names for a pool's settings.
struct BootProperties {
  std::string_view mark;  // Part of the name of a class in a waiter's stack.
  std::string_view prefix;
  std::string_view size;
  std::string_view wait_limit;
  std::string_view prefix_in_boot2;  // Empty when it is the same.
};

// What Eclipse MAT must be asked for a pool.
struct MatRecipe {
  std::string_view name;  // For the command line.
  std::string_view description;
  std::string_view from;                        // The query's FROM clause, without its variable.
  std::string_view pool;                        // The path from a result, p, to the GenericObjectPool.
  std::span<const std::string_view> endpoints;  // Paths from the factory to a HostAndPort, which vary by version.
  std::string_view loan_pool;                   // The path from an entry of the holder's map to the pool.
};

// All that is known of one library. Every part is optional.
struct Library {
  std::string_view name;
  // Its classes' packages, each ending in a dot. They match anywhere in a name, since libraries get relocated.
  std::span<const std::string_view> packages;
  std::span<const Mark> marks;
  const PoolLibrary* pool = nullptr;
  const PoolClient* client = nullptr;
  const BootProperties* boot = nullptr;
  std::span<const MatRecipe> mat;
  bool is_database_driver = false;
  // A field that only the server channels of its native transport have, since those are not the JDK's.
  std::string_view server_channel_field;
};

}  // namespace dumpsleuth
