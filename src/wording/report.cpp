#include "src/wording/report.h"

#include <algorithm>
#include <array>
#include <map>

#include "analyzers/analyze.h"
#include "analyzers/graph/prospects.h"
#include "analyzers/model/words_of.h"
#include "analyzers/scene/change.h"
#include "parsers/large_array.h"
#include "src/wording/kinds.h"
#include "src/wording/memory_owner.h"
#include "src/wording/overview.h"

namespace dumpsleuth {
namespace {

std::optional<std::vector<Holding>> holdings_of(const WaitGraph& graph, const Resource& resource) {
  std::map<ThreadIndex, int> counts;
  for (const Hold& hold : resource.holds) {
    const bool is_shown = resource.pool != nullptr ? hold.custody != nullptr : hold.basis != Basis::Guessed;
    if (is_shown) ++counts[hold.thread];
  }
  for (const ResourceIndex other : resource.behind) {
    if (resource.pool != nullptr) break;
    for (const Hold& hold : graph.resources[other].holds) counts.try_emplace(hold.thread, 1);
  }
  if (counts.empty() && resource.holders_unknown) return std::nullopt;
  std::vector<Holding> holdings;
  holdings.reserve(counts.size());
  for (const auto& [thread, count] : counts) holdings.push_back({thread, count});
  return holdings;
}

ReportResource report_resource(const Scene& scene, const WaitGraph& graph, const Resource& resource, bool hangs) {
  ReportResource reported{.kind = resource.kind,
                          .type = resource.type.empty() ? type_of(resource) : resource.type,
                          .label = label_of(scene, resource),
                          .object = is_address(resource.object) ? resource.object : 0,
                          .capacity = resource.capacity,
                          .in_use = resource.in_use,
                          .waiters = resource.waiters,
                          .holders = holdings_of(graph, resource)};
  const Pool* pool = resource.pool;
  if (pool == nullptr) return reported;
  reported.endpoint = resource.is_all_routes ? "all routes" : pool->endpoint;
  reported.max_wait_ms = pool->max_wait_ms;
  if (!resource.is_all_routes) reported.waiters = pool->waiters;
  // While the pool works, a loan in a shared field or queue is there on purpose as far as anyone can tell.
  if (!resource.holders_unknown) reported.leaked = resource.lost - (hangs ? 0 : resource.maybe_kept);
  const auto is_untimed = [&](ThreadIndex waiter) { return !graph.active_wait(waiter)->timed; };
  if (!reported.max_wait_ms && std::any_of(reported.waiters.begin(), reported.waiters.end(), is_untimed)) {
    reported.max_wait_ms = kNoTimeout;
  }
  return reported;
}

// Keeps the pools, and whatever is awaited or in a finding; renumbers what refers to them.
void add_resources(const Scene& scene, const WaitGraph& graph, Report& report) {
  std::vector<bool> in_finding(graph.resources.size());
  std::vector<bool> hangs(graph.resources.size());
  for (const ReportFinding& finding : report.findings) {
    for (const ResourceIndex index : finding.resources) {
      in_finding[index] = true;
      if (finding.severity == Severity::Error) hangs[index] = true;
    }
  }
  std::vector<std::optional<ResourceIndex>> places(graph.resources.size());
  for (ResourceIndex index = 0; index < graph.resources.size(); ++index) {
    const Resource& resource = graph.resources[index];
    if (resource.pool == nullptr && resource.waiters.empty() && !in_finding[index]) continue;
    places[index] = report.resources.size();
    report.resources.push_back(report_resource(scene, graph, resource, hangs[index] || resource.counts_elsewhere));
  }
  for (ReportFinding& finding : report.findings) {
    for (ResourceIndex& index : finding.resources) index = *places[index];
  }
  for (ThreadIndex index = 0; index < report.threads.size(); ++index) {
    ReportThread& thread = report.threads[index];
    if (const Wait* wait = graph.active_wait(index)) {
      thread.waits_for = places[wait->resource];
    } else if (thread.role == Role::Deadlocked || thread.role == Role::Blocked) {
      thread.waits_for = places[graph.waits[index].front().resource];
      if (thread.waits_for) report.resources[*thread.waits_for].waiters.push_back(index);
    }
  }
}

Role role_of(const Thread& thread, Fate fate) {
  if (fate != Fate::Open) return fate == Fate::Deadlocked ? Role::Deadlocked : Role::Blocked;
  // In the order of Disposition.
  constexpr std::array kRoles{Role::Idle, Role::Working, Role::Waiting, Role::Outside, Role::Spinning, Role::Unknown};
  return kRoles.at(static_cast<std::size_t>(thread.disposition));
}

void add_threads(const Scene& scene, const WaitGraph& graph, Report& report) {
  const std::vector<Fate> fates = find_fates(graph);
  reserve_large(report.threads, scene.threads.size());
  for (ThreadIndex index = 0; index < scene.threads.size(); ++index) {
    const Thread& thread = scene.threads[index];
    report.threads.push_back({.name = thread.name,
                              .id = thread.id,
                              .state = thread.state,
                              .role = role_of(thread, fates[index]),
                              .disposition = thread.disposition,
                              .reason = thread.reading.reason,
                              .is_virtual = thread.is_virtual,
                              .stack = thread.stack,
                              .application_frame = thread.in_application ? thread.place : FrameRef(),
                              .citation = cite(scene, index)});
  }
}

// A thread's age is a better clock than the dump's own, which follows summer time.
std::optional<double> seconds_after(const ThreadDump& first, const ThreadDump& dump) {
  const bool has_same_first =
      !first.threads.empty() && !dump.threads.empty() && first.threads[0].id == dump.threads[0].id;
  const DumpedThread none;
  return seconds_between({&first, has_same_first ? first.threads.data() : &none},
                         {&dump, has_same_first ? dump.threads.data() : &none});
}

DumpSummary summarize_dump(const Census& census, const ThreadDump& first) {
  const ThreadDump& dump = *census.dump;
  return {.file = dump.file,
          .dialect = dump.dialect,
          .time = dump.time,
          .seconds_after_first = seconds_after(first, dump),
          .java_threads = static_cast<int>(dump.threads.size()),
          .jvm_reported_deadlocked = dump.jvm_reported_deadlocked,
          .unread_lines = dump.unread_lines,
          .waiting = census.waiting,
          .working = census.working,
          .idle = census.idle};
}

}  // namespace

std::string_view to_string(Role role) {
  return word_for(role, {"deadlocked", "blocked", "spinning", "waiting", "outside", "unknown", "working", "idle"});
}

Report word_report(const Evidence& evidence, const Analysis& analysis) {
  const Scene& scene = analysis.scene();
  Report report{.verdict = analysis.verdict,
                .certainty = analysis.certainty,
                .symptoms = symptoms_of(analysis),
                .notes = notes_on(evidence, analysis)};
  for (const Finding& finding : analysis.findings)
    report.findings.push_back(describe({scene, analysis.graph(), finding}));
  report.summary = report.findings.empty() ? summary_without_findings(analysis) : report.findings.front().summary;
  if (analysis.memory && analysis.memory->account) {
    report.memory = analysis.memory;
    if (!report.memory->trouble) report.notes.push_back(memory_note(*report.memory->account));
  }
  add_threads(scene, analysis.graph(), report);
  add_resources(scene, analysis.graph(), report);
  for (const Census& census : analysis.timeline)
    report.dumps.push_back(summarize_dump(census, *analysis.timeline.front().dump));
  if (const Heap* heap = scene.heap != nullptr ? scene.heap : evidence.latest_heap()) report.heap = heap->source();
  return report;
}

Report report_on(const Evidence& evidence) { return word_report(evidence, analyze(evidence)); }

}  // namespace dumpsleuth
