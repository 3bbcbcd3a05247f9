#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analyzers/model/memory.h"
#include "analyzers/model/pool.h"
#include "analyzers/model/verdict.h"
#include "analyzers/model/wait_graph.h"
#include "parsers/evidence.h"

// The analysis in words; every report format renders this. Its text has no secrets, but is otherwise as the dump
// had it, so each writer escapes it. A report refers to the frames of its Evidence and must not outlive it.
namespace dumpsleuth {

// A thread's disposition, or what the wait graph shows to be final for it.
enum class Role : std::uint8_t { Deadlocked, Blocked, Spinning, Waiting, Outside, Unknown, Working, Idle };

std::string_view to_string(Role role);

// Where a statement can be checked: a line of a thread dump, an object of the heap, or both.
struct Citation {
  std::string file;                   // The thread dump; empty when no line is cited.
  std::uint32_t line = 0;             // From 1.
  ObjectId object = 0;                // An address in the heap; 0 when none is cited.
  std::optional<ThreadIndex> thread;  // Whose stack shows it.
};

struct ReportThread {
  std::string name;
  std::optional<std::int64_t> id;
  ThreadState state = ThreadState::Unknown;
  Role role = Role::Idle;
  Disposition disposition = Disposition::Idle;
  Reason reason = Reason::NoJavaCode;
  bool is_virtual = false;
  Stack stack;
  FrameRef application_frame;  // The innermost frame outside the JDK and known libraries.
  std::optional<ResourceIndex> waits_for;
  Citation citation;
};

struct Holding {
  ThreadIndex thread = 0;
  int count = 1;
};

// Something that threads hold and wait for. Every pool is listed; anything else only when a thread waits for it.
struct ReportResource {
  ResourceKind kind = ResourceKind::Pool;
  std::string type;                     // "JedisPool", "ReentrantLock", the class of a monitor.
  std::optional<std::string> endpoint;  // Where a pool connects to, or else its name.
  std::string label;                    // How findings call it: "JedisPool 127.0.0.1:7002".
  ObjectId object = 0;
  std::optional<std::int64_t> capacity;  // -1 when unlimited.
  std::optional<std::int64_t> in_use;
  std::optional<std::int64_t> leaked;
  std::optional<std::int64_t> max_wait_ms;
  std::vector<ThreadIndex> waiters;
  std::optional<std::vector<Holding>> holders;  // Nothing when the evidence shows none and cannot rule them out.
};

// One statement of a proof.
struct Step {
  std::string topic;                 // A few words: "Who waits", "The cycle".
  std::string text;                  // One or two sentences, on one line.
  std::vector<std::string> details;  // Lines to list under it: the links of a chain, the hops of a cycle.
  Citation citation;
};

struct Advice {
  std::string text;
  bool cures_cause = true;  // Otherwise it limits the damage, or helps to find the cause.
};

struct MissingEvidence {
  std::string what;
  std::string how_to_get;  // Commands or queries, one a line. Empty when no further capture would help.
};

struct ReportFinding {
  FindingKind kind = FindingKind::UnexplainedWait;
  Severity severity = Severity::Error;
  Certainty certainty = Certainty::Likely;
  std::string fingerprint;           // "v2-" and 16 hex digits; equal for the same bug on any host and run.
  std::vector<std::string> aliases;  // Other fingerprints by which a baseline may know it.
  std::string title;                 // Free of counts, hosts and thread names, so it can head a cluster of incidents.
  std::string summary;     // One sentence with the counts: "100 threads deadlock ..., with 300 threads blocked on ..."
  std::string cause;       // The root cause, in a sentence or two.
  std::string permanence;  // What keeps it from clearing by itself; may be empty.
  std::vector<ThreadIndex> culprits;
  std::vector<ThreadIndex> victims;  // The other threads that wait because of it.
  std::vector<ResourceIndex> resources;
  std::vector<Step> evidence;
  std::vector<Advice> advice;
  std::vector<MissingEvidence> missing;  // Why it is only likely.
};

struct DumpSummary {
  std::string file;
  std::string dialect;
  std::string time;  // As printed; empty when unknown.
  std::optional<double> seconds_after_first;
  int java_threads = 0;
  std::optional<int> jvm_reported_deadlocked;
  std::uint32_t unread_lines = 0;
  // For the timeline, by the look of each stack. Together they make java_threads.
  int waiting = 0;
  int working = 0;
  int idle = 0;
};

struct Report {
  Verdict verdict = Verdict::Healthy;
  Certainty certainty = Certainty::Likely;
  std::string summary;                  // The first finding's, or "No hang here: ...".
  std::vector<std::string> symptoms;    // "All 400 Dubbo handler threads are taken, so ..."
  std::vector<ReportFinding> findings;  // Root cause first.
  std::vector<ReportThread> threads;    // Every thread of the incident, once.
  std::vector<ReportResource> resources;
  std::vector<DumpSummary> dumps;  // In order of time.
  std::optional<HeapSource> heap;
  std::shared_ptr<const MemoryDiagnosis> memory;  // Null unless a heap was searched for its owners.
  std::vector<std::string> notes;                 // What was lost, unread or left out.
};

struct Analysis;

Report word_report(const Evidence& evidence, const Analysis& analysis);
// Analyses the evidence, and puts the result into words. Throws InputError when the files are from different JVMs.
Report report_on(const Evidence& evidence);

}  // namespace dumpsleuth
