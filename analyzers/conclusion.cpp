#include "analyzers/conclusion.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analyzers/judge/findings.h"
#include "analyzers/judge/prospects.h"
#include "analyzers/words.h"

namespace dumpsleuth {
namespace {

std::optional<std::vector<Holding>> holdings_of(const WaitGraph& graph, const Resource& resource) {
  std::map<ThreadIndex, int> counts;
  for (const Hold& hold : resource.holds) {
    const bool is_shown = resource.pool != nullptr ? hold.custody != nullptr : !resource.is_guessed;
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

ReportResource report_on(const WaitGraph& graph, const Resource& resource, bool hangs) {
  ReportResource reported{.kind = resource.kind,
                          .type = resource.type,
                          .label = resource.label,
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
void add_resources(const WaitGraph& graph, Report& report) {
  std::vector<bool> in_finding(graph.resources.size());
  std::vector<bool> hangs(graph.resources.size());
  for (const Finding& finding : report.findings) {
    for (const ResourceIndex index : finding.resources) {
      in_finding[index] = true;
      if (severity_of(finding.kind) == Severity::Error) hangs[index] = true;
    }
  }
  std::vector<std::optional<ResourceIndex>> places(graph.resources.size());
  for (ResourceIndex index = 0; index < graph.resources.size(); ++index) {
    const Resource& resource = graph.resources[index];
    if (resource.pool == nullptr && resource.waiters.empty() && !in_finding[index]) continue;
    places[index] = report.resources.size();
    report.resources.push_back(report_on(graph, resource, hangs[index] || resource.counts_elsewhere));
  }
  for (Finding& finding : report.findings) {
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

void add_threads(const Scene& scene, const WaitGraph& graph, Report& report) {
  const std::vector<Role> roles = assign_roles(scene, graph);
  report.threads.reserve(scene.threads.size());
  for (ThreadIndex index = 0; index < scene.threads.size(); ++index) {
    const Thread& thread = scene.threads[index];
    report.threads.push_back({.name = thread.name,
                              .id = thread.id,
                              .state = thread.state,
                              .role = roles[index],
                              .is_virtual = thread.is_virtual,
                              .stack = thread.stack,
                              .application_frame = thread.in_application ? thread.place : std::nullopt,
                              .citation = scene.cite(index)});
  }
}

// Why finding nothing says nothing, if that is so.
std::optional<std::string> blind_spot(const Scene& scene) {
  const bool heap_is_cut = scene.heap != nullptr && !scene.heap->source().losses.empty();
  if (!scene.shows_every_thread() && (scene.dump == nullptr ? heap_is_cut : scene.dump->is_cut)) {
    return "No hang in what could be read, but the evidence is cut short, so that is no proof of health.";
  }
  if (scene.dump == nullptr && !scene.heap_is_whole()) {
    return "This heap evidence does not show what the threads are doing. Add a thread dump: " +
           std::string(kTakeThreadDump);
  }
  const auto may_await_class = [](const Thread& thread) {
    return !thread.stack.empty() && thread.stack.front().method == "<clinit>";
  };
  const bool lacks_dump = scene.dump == nullptr || scene.dump->is_cut;
  if (lacks_dump && std::any_of(scene.threads.begin(), scene.threads.end(), may_await_class)) {
    return "A thread is in a static initialiser, and a heap does not show whether it waits there. Add a thread dump: " +
           std::string(kTakeThreadDump);
  }
  // In such a dump a thread that waits for a monitor looks like one that runs.
  const auto may_be_blocked = [](const Thread& thread) {
    return thread.state == ThreadState::Unknown && thread.activity() == Activity::Running && thread.in_application &&
           thread.stack.front().line != Frame::kNative && !thread.progressing;
  };
  if (scene.heap == nullptr && !scene.dump->shows_monitors && !scene.dump->is_selection &&
      std::count_if(scene.threads.begin(), scene.threads.end(), may_be_blocked) >= 2) {
    return "No hang is visible, but this kind of dump shows no states or monitors. Take one that does: " +
           std::string(kTakeThreadDump);
  }
  return std::nullopt;
}

void conclude_without_findings(const Scene& scene, Report& report) {
  if (std::optional<std::string> reason = blind_spot(scene)) {
    report.verdict = Verdict::Inconclusive;
    report.summary = std::move(*reason);
    return;
  }
  const bool any_waits = std::any_of(report.threads.begin(), report.threads.end(),
                                     [](const ReportThread& t) { return t.role == Role::Waiting; });
  // A thread that is in a call may never come back from it, which only more dumps would show.
  const auto is_accounted_for = [](const Thread& thread) {
    return thread.is_idle() || thread.progressing || thread.moved;
  };
  const bool saw_everything =
      scene.heap_is_whole() && scene.dump != nullptr && !scene.dump->is_cut && !scene.dump->is_selection;
  report.certainty = saw_everything && std::all_of(scene.threads.begin(), scene.threads.end(), is_accounted_for)
                         ? Certainty::Proven
                         : Certainty::Likely;
  report.summary = scene.shows_every_thread() ? "No hang here: " : "No hang here, among the threads that are shown: ";
  report.summary += any_waits ? "what waiting there is looks ordinary." : "no thread waits for a pool or a lock.";
}

void add_notes(const Scene& scene, Report& report) {
  const auto moved = std::count_if(scene.threads.begin(), scene.threads.end(), [](const Thread& t) { return t.moved; });
  if (moved > 0 && !report.findings.empty()) {
    report.notes.push_back(fmt::format("{} moved on between the thread dump and the heap; the heap's stacks were used.",
                                       counted(moved, "thread")));
  }
  const auto serves_virtual = [](const Thread& t) { return t.is_carrier || t.name.starts_with("VirtualThread-"); };
  const auto lists_virtual = [](const Thread& t) { return t.is_virtual && !t.dump->is_snapshot; };
  if (scene.heap == nullptr && std::any_of(scene.threads.begin(), scene.threads.end(), serves_virtual) &&
      std::none_of(scene.threads.begin(), scene.threads.end(), lists_virtual) && scene.dump->is_snapshot) {
    report.notes.push_back("This JVM has virtual threads, which this dump does not list. Add them: " +
                           std::string(kListVirtualThreads));
  }
  if (scene.heap != nullptr && scene.dump == nullptr) {
    report.notes.emplace_back(
        "A heap does not show who holds a monitor or initialises a class. Add a thread dump for those.");
  }
}

}  // namespace

Report conclude(const Investigation& investigation) {
  const Scene& scene = investigation.scene;
  Report report{.findings = explain(scene, investigation.graph)};
  report.symptoms = find_symptoms(scene, report.findings);
  add_threads(scene, investigation.graph, report);
  add_resources(investigation.graph, report);
  add_notes(scene, report);
  if (report.findings.empty()) {
    conclude_without_findings(scene, report);
  } else {
    const Finding& first = report.findings.front();
    report.verdict = verdict_of(first.kind);
    report.certainty = first.certainty;
    report.summary = first.summary;
  }
  return report;
}

}  // namespace dumpsleuth
