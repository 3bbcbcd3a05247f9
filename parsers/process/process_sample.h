#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace dumpsleuth {

// The socket, pipe or file of the system call in which a thread sleeps.
struct BlockedOn {
  enum class Kind : std::uint8_t { Socket, Pipe, File };
  enum class Direction : std::uint8_t { Read, Write, Other };  // Other: accept, connect, a lock on a file, ...
  enum class Stream : std::uint8_t { None, Stdout, Stderr };

  Kind kind = Kind::File;
  Direction direction = Direction::Other;
  std::string peer;                                  // "host:port"; empty unless it is a connected TCP or UDP socket.
  std::optional<std::uint64_t> receive_queue_bytes;  // Arrived and not read. For a pipe, what it holds.
  std::optional<std::uint64_t> send_queue_bytes;     // Written, and not acknowledged by the peer.
  bool is_full = false;                              // A pipe that takes no more.
  Stream stream = Stream::None;

  bool operator==(const BlockedOn&) const = default;
};

// A thread as the operating system sees it. The JVM's own threads, such as the collector's, are among them.
struct SampledThread {
  std::int64_t native_id = 0;  // HotSpot's nid: the id in the JVM's own pid namespace, unless `top` ran outside it.
  std::string name;            // The system keeps 15 bytes, and on JDK 8 calls every thread "java".
  char state = '?';            // R running, S sleeping, D in uninterruptible I/O, T stopped, ...
  std::optional<double> cpu_seconds;  // Since the thread started.
  std::optional<double> cpu_percent;  // Of one core, over the moments before the sample.
  std::optional<BlockedOn> blocked_on;

  bool operator==(const SampledThread&) const = default;
};

// What `jstat` shows. Counts and times are since the JVM started, and include only collections that have ended.
struct CollectorCounters {
  std::string collector;  // "Serial", "Parallel", "CMS", "G1", "Z" or "Shenandoah"; empty when unknown.
  std::uint64_t young_collections = 0;
  double young_seconds = 0;
  // Z and Shenandoah collect while the application runs: for them, these are the pauses of ordinary cycles.
  std::uint64_t full_collections = 0;
  double full_seconds = 0;
  std::optional<double> seconds_in_current_collection;  // Set while one is under way.
  std::optional<std::uint64_t> old_used_bytes;
  std::optional<std::uint64_t> old_max_bytes;  // With G1, Z and Shenandoah, the whole heap's maximum.
  std::optional<std::uint64_t> metaspace_used_bytes;
  std::optional<std::uint64_t> metaspace_max_bytes;  // Only where -XX:MaxMetaspaceSize is set.

  bool operator==(const CollectorCounters&) const = default;
};

// A JVM's process at one moment, from `dumpsleuth capture` or from one screen of `top -H`.
struct ProcessSample {
  std::string file;
  std::uint32_t line = 0;  // Of top's header; 0 in JSON.
  std::string dump_file;   // The thread dump that was taken with it, without its folder; empty when unknown.
  std::optional<std::int64_t> pid;
  std::optional<double> epoch_seconds;   // True UTC, whereas HotSpot prints a dump's time in the JVM's zone.
  std::optional<double> seconds_of_day;  // top prints a local time and no date.
  std::optional<double> uptime_seconds;  // Since the process started.
  bool jvm_did_not_answer = false;       // A thread dump was asked for at this moment, and none came.
  // From top, only the busiest threads may be listed, and those of other processes too.
  std::vector<SampledThread> threads;
  std::optional<CollectorCounters> collector;

  bool operator==(const ProcessSample&) const = default;
};

}  // namespace dumpsleuth
