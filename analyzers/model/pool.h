#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analyzers/java/frames.h"
#include "analyzers/model/gap.h"
#include "analyzers/model/scene.h"

namespace dumpsleuth {

inline constexpr std::int64_t kNoTimeout = -1;

// The settings to name in advice, as the user would write them. Empty where the library has none.
struct PoolSettings {
  std::string size;            // "maxTotal"
  std::string wait_limit;      // A call or property with a sensible value: "JedisPoolConfig.setMaxWaitMillis(2000)".
  std::string find_leak;       // What makes the library log where an object was borrowed.
  std::string io_timeout;      // What limits connecting and reading.
  std::string tunnel_timeout;  // What limits the wait for a proxy's tunnel, where `io_timeout` does not.
};

// What a pool is to its user, whose client library may wrap it: a JedisPool, a BasicDataSource.
struct PoolFlavour {
  std::string type;
  PoolSettings settings;
  std::vector<std::string_view> client_packages;  // Parts of class names in the stack of a thread that uses a loan.
  std::string_view unit = "connection";
  bool is_jdbc = false;
  std::string_view subscriber;  // Part of a class's name in the stack of a thread that keeps its loan for good.

  bool is_subscriber(const Thread& thread) const {
    return !subscriber.empty() && thread.reading.reason == Reason::ReadsMessages &&
           has_class_with(thread.stack, subscriber);
  }
};

// A frame of a stack that a pool has kept. An exception that was never printed gives only the class.
struct RecordedCall {
  std::string class_name;
  std::string method;
  std::string file;
  int line = Frame::kUnknownLine;

  Frame frame() const { return {class_name, method, file, line}; }
};

// One object that the pool has lent.
struct Loan {
  // What the borrower was given, or something that only it leads to. A thread that reaches one holds the loan.
  std::vector<ObjectId> handles;
  // The pool's own objects that point at the handles. The search for holders never enters them, and they count as held
  // only in a thread's frame, while the pool hands the loan over or takes it back.
  std::vector<ObjectId> records;
  std::optional<std::int64_t> borrowed_at_ms;  // Since the epoch.
  // The driver's own connection. An application that has unwrapped it may keep that and drop the handles.
  ObjectId inner = 0;
  bool is_collected = false;  // The garbage collector has taken the handles.
  JavaObject borrow_trace;    // The pool's record of the borrower's stack, in any form that recorded_calls reads.
  std::vector<RecordedCall> borrowed_in;  // The application's innermost frames of that.
};

// Why a pool's last attempt to connect failed. Never the message, which may quote a login.
struct PoolError {
  std::string type;
  std::optional<std::string> sql_state;
};

// Why a pool lends nothing, whatever room it has.
enum class PoolStop : std::uint8_t { None, Suspended, Closed };

// One step from the object that a waiter parks on to the pool: `object` has the previous one in `field`.
struct ChainLink {
  JavaObject object;
  std::string_view field;       // Empty in the first link.
  std::string_view usual_type;  // For evidence that gives no class.
};

// A release in the evidence that loses loans by itself.
struct KnownFault {
  std::string jar;
  std::string_view trigger;  // When it happens, as the library's own notes have it.
  std::string_view fixed_in;
};

struct PoolLibrary;

// A pool, or one route or key of it. What the evidence does not show is left empty.
struct Pool {
  const PoolLibrary* library = nullptr;
  PoolFlavour flavour;
  JavaObject object;  // Nothing when only stacks show the pool.
  std::optional<std::string> endpoint;

  std::optional<std::int64_t> capacity;  // -1 when unlimited.
  std::optional<std::int64_t> in_use;    // Lent or on its way back: not idle, nor being created.
  std::optional<std::int64_t> idle;
  std::optional<std::int64_t> max_wait_ms;  // kNoTimeout for ever, whatever the library's own way to say so.
  bool reclaims_loans = false;              // It takes back what was borrowed too long ago.
  bool reclaims_on_borrow = false;          // The same, but only when a new borrower comes.
  bool refills = false;                     // A timer keeps a minimum of idle objects.
  bool upkeep_unstated = false;             // The evidence lacks some of those three settings, which count as off.
  bool creator_is_parked = false;           // Its creating thread waits to be told that there is demand.
  PoolStop stop = PoolStop::None;
  std::optional<PoolError> last_error;
  std::optional<std::string> version;  // Of the library. Read only where advice depends on it.

  // Routes or keys of one pool have the same `group`, and may share a limit.
  ObjectId group = 0;
  std::optional<std::int64_t> group_capacity;

  std::vector<Loan> loans;  // May be fewer than `in_use`, when the pool keeps no list and lost ones were collected.
  int reserved = 0;         // Of `in_use`, those that a library keeps for good. They are not among the loans.
  bool is_read_by_shape = false;  // Its library is unknown, so its figures and loans are only the likeliest.
  bool is_drained = false;        // Of such a pool: all that it can lend is out, however many that is.
  bool loans_inferred = false;    // The loans are only objects seen beside the pool, so their number must be checked.

  std::vector<ChainLink> chain;
  std::vector<ObjectId> wait_objects;  // A thread parked on one of these waits for this pool.
  // The pool and its parts. The search for holders never enters them, and in a frame they tell which pool it is about.
  std::vector<ObjectId> internals;

  // A library fills these only where it knows better than `wait_objects` and `internals` can tell.
  std::vector<ThreadIndex> waiters;
  std::vector<ThreadIndex> creators;   // Threads that are opening a connection for it.
  std::vector<ThreadIndex> returners;  // Threads that reset, test or destroy one, which takes a place meanwhile.

  Gaps gaps;  // Why nothing about this pool is proven.
  std::optional<KnownFault> known_fault;

  bool is_full() const { return capacity && in_use && *capacity >= 0 && *in_use >= *capacity; }
};

struct PoolLibrary {
  std::string_view name;
  // Every pool of the library in the scene's heap. Found by structure, so that relocated copies count.
  std::vector<Pool> (*read)(const Scene& scene);
  // Whether a suspended thread waits for a loan. `callers` starts at the innermost frame outside the JDK.
  bool (*is_waiting)(Stack callers);
  // What the stack of a waiter or creator alone says the pool is.
  PoolFlavour (*flavour_of)(Stack stack);
  std::string_view wakes_waiters_from;  // The release that fixed its last known lost wake-up; may be empty.
  std::string_view jar;                 // How the name of its jar starts, up to the version.
  std::span<const Call> creating;       // A thread under one of these opens a connection, unless it is waiting.
  std::span<const Call> backing_off;    // A thread that sleeps in one of these is between attempts to open one.
  std::span<const Call> returning;      // A thread under one of these is a returner.
  std::span<const Call> suspended;      // A waiter in one of these has found the pool suspended.
  // Whether a sleeping thread polls for a loan. May be null.
  bool (*is_polling)(Stack callers) = nullptr;

  bool counts_returns = false;         // `in_use`, as it is read, includes what the returners have.
  bool is_known_by_name_only = false;  // Nothing is known of its fields, or of how its loans are used.
  bool one_lock_per_pool = false;      // Waiters that park on different objects wait for different pools.
  bool always_timed = false;           // Waiters are in a timed wait even when the timeout is off.
  bool creates_in_background = false;  // Waiters never open a connection themselves.
};

}  // namespace dumpsleuth
