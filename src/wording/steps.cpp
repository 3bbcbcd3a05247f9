#include <fmt/core.h>

#include <set>
#include <tuple>

#include "analyzers/java/names.h"
#include "src/wording/activities.h"
#include "src/wording/narration.h"

namespace dumpsleuth {
namespace {

std::string typed_address(const JavaObject& object, std::string_view usual_type) {
  std::string_view type = object.type() != nullptr ? simple_name(object.class_name()) : usual_type;
  if (type.ends_with("$ConditionObject")) type = "ConditionObject";
  return is_address(object.id()) ? fmt::format("{} {:#x}", type, object.id()) : std::string(type);
}

// One line becomes the step's text; several become its details, under `heading`.
void add_step(std::string topic, const std::string& heading, std::vector<std::string> lines, const Citation& citation,
              ReportFinding& finding) {
  if (lines.empty()) return;
  if (lines.size() == 1) {
    finding.evidence.push_back({std::move(topic), lines.front() + ".", {}, citation});
  } else {
    finding.evidence.push_back({std::move(topic), heading, std::move(lines), citation});
  }
}

std::tuple<std::string_view, std::string_view, int> place_key(const Thread& thread) {
  const Frame frame = thread.place.value_or(Frame{});
  return {frame.class_name, frame.method, frame.line};
}

}  // namespace

void Narration::tell_who_waits(ReportFinding& finding) const {
  const auto wait_of = [&](ThreadIndex thread) {
    const Wait* active = graph.active_wait(thread);
    return active != nullptr ? *active : graph.waits[thread].front();
  };
  const auto groups = grouped(std::span(found.waiters), [&](ThreadIndex thread) {
    const Wait wait = wait_of(thread);
    return std::tuple(graph.resources[wait.resource].kind, wait.timed, wait.is_passive,
                      place_key(scene.threads[thread]));
  });
  std::vector<std::string> lines;
  for (const std::vector<ThreadIndex>& group : groups) {
    std::vector<ResourceIndex> awaited;
    awaited.reserve(group.size());
    for (const ThreadIndex thread : group) awaited.push_back(wait_of(thread).resource);
    sort_unique(awaited);
    const Wait wait = wait_of(group.front());
    const Pool* pool = graph.resources[wait.resource].pool;
    std::string limit = wait.timed ? " with a timeout" : " with no timeout";
    if (wait.timed && pool != nullptr && pool->max_wait_ms > 0)
      limit = " for up to " + span_of_time(*pool->max_wait_ms);
    const std::string place = place_of(group.front());
    const bool is_alike = is_signal(graph.resources[wait.resource].kind) && graph.resources[wait.resource].site;
    lines.push_back(fmt::format("{} {} {}{}{}", who(group),
                                wait.is_passive ? "cannot wake up without" : verb(group.size(), "wait") + " for",
                                is_alike ? type_of(graph.resources[wait.resource]) : name_of(awaited),
                                wait.is_passive ? "" : limit, place.empty() ? "" : ", at " + place));
  }
  if (groups.empty()) return;
  add_step("Who waits", counted(found.waiters.size(), "thread") + " wait:", std::move(lines), cite(scene, groups[0][0]),
           finding);
}

void Narration::tell_lock_to_pool(ReportFinding& finding) const {
  Step step{.topic = "From lock to pool"};
  bool has_moved = false;
  for (const ResourceIndex index : found.resources) {
    const Resource& resource = graph.resources[index];
    if (resource.pool == nullptr || resource.pool->chain.empty() || resource.waiters.empty()) continue;
    const std::vector<ChainLink>& chain = resource.pool->chain;
    std::vector<std::string> types;
    std::vector<std::string> addresses;
    for (const ChainLink& link : chain) {
      const std::string typed = typed_address(link.object, link.usual_type);
      const std::string type = typed.substr(0, typed.find(' '));
      types.push_back(link.field.empty() ? "a " + type : fmt::format("the {} of a {}", link.field, type));
      addresses.push_back(is_address(link.object.id()) ? fmt::format("{:#x}", link.object.id()) : "?");
    }
    if (step.details.empty()) {
      step.text = "Each waits on " + joined(types, ", which is ") + ".";
      step.citation.object = is_address(resource.object) ? resource.object : 0;
    }
    std::string line = fmt::format("{} = {}", joined(addresses, " → "), label(resource));
    if (resource.in_use && resource.capacity >= 0)
      line += fmt::format(", {} of {} lent", *resource.in_use, *resource.capacity);
    step.details.push_back(std::move(line));
    const Thread& waiter = scene.threads[resource.waiters.front()];
    has_moved =
        has_moved || (waiter.blocker && waiter.dumped_wait() != nullptr && waiter.dump->lock_ids_are_addresses &&
                      waiter.dumped_wait()->lock.id != waiter.blocker.id());
  }
  if (has_moved) step.text += " A collection has moved these since the thread dump, so each was found by its thread.";
  if (!step.details.empty()) finding.evidence.push_back(std::move(step));
}

void Narration::tell_how_held(ReportFinding& finding) const {
  std::vector<std::pair<std::string, const Hold*>> holds;
  std::set<const Custody*> seen;  // A loan of a route is also one of all routes.
  for (const ResourceIndex index : found.resources) {
    for (const Hold& hold : graph.resources[index].holds) {
      if (hold.custody != nullptr && seen.insert(hold.custody).second)
        holds.emplace_back(route_of(hold.custody->path), &hold);
    }
  }
  const auto groups = grouped(std::span(std::as_const(holds)), [](const auto& hold) { return hold.first; });
  if (groups.empty()) return;
  const Resource* pool = root_pool();
  std::vector<std::string> lines;
  for (const auto& group : groups) {
    std::vector<ThreadIndex> threads;
    threads.reserve(group.size());
    for (const auto& [route, hold] : group) threads.push_back(hold->thread);
    sort_unique(threads);
    lines.push_back(
        fmt::format("{} {} {} through {}", threads.size() == 1 ? who(threads) : counted(threads.size(), "thread"),
                    verb(threads.size(), "hold"),
                    counted(group.size(), pool != nullptr ? pool->pool->flavour.unit : "loan"), group.front().first));
  }

  const Hold& example = *groups[0][0].second;
  const std::vector<Reference>& path = example.custody->path;
  const ObjectId root = path.front().to;
  add_step("Who holds", "Each loan is reached from one thread alone:", std::move(lines),
           {.object = is_address(root) ? root : 0, .thread = example.thread}, finding);
  std::vector<std::string> objects{scene.threads[example.thread].name};
  for (const Reference& step : path) {
    const JavaObject object = scene.object(step.to);
    const bool is_end = &step == &path.front() || &step == &path.back();
    if (is_address(step.to) && is_end) {
      objects.push_back(typed_address(object, "object"));
    }
  }
  finding.evidence.back().details.push_back((holds.size() == 1 ? "" : "for example ") + joined(objects, " → "));
}

void Narration::tell_activities(std::string topic, std::span<const ThreadIndex> threads, ReportFinding& finding) const {
  const auto groups = grouped(threads, [&](ThreadIndex index) {
    const Thread& thread = scene.threads[index];
    return std::tuple(thread.activity(), thread.socket.limit, thread.socket.peer, place_key(thread));
  });
  std::vector<std::string> lines;
  for (const std::vector<ThreadIndex>& group : groups) {
    const Thread& thread = scene.threads[group.front()];
    const std::string place = place_of(group.front());
    lines.push_back(fmt::format("{} {} {}{}", who(group), verb(group.size(), "are"), activity_of(thread),
                                place.empty() ? "" : ", at " + place));
  }
  if (groups.empty()) return;
  Citation citation = cite(scene, groups[0][0]);
  if (const ObjectId socket = scene.threads[groups[0][0]].socket.socket; is_address(socket)) citation.object = socket;
  add_step(std::move(topic), "By the place in the application:", std::move(lines), citation, finding);
}

void Narration::tell_duration(ReportFinding& finding) const {
  const std::vector<ThreadIndex>& threads = found.culprits.empty() ? found.waiters : found.culprits;
  std::vector<ThreadIndex> still;
  std::vector<ThreadIndex> moving;
  double seconds = 0;
  for (const ThreadIndex index : threads) {
    const Thread& thread = scene.threads[index];
    if (thread.history.has_moved()) moving.push_back(index);
    if (!thread.history.lasts() || thread.history.seconds == 0) continue;
    seconds = still.empty() ? thread.history.seconds : std::min(seconds, thread.history.seconds);
    still.push_back(index);
  }
  if (!still.empty()) {
    constexpr double kLongest = 1e12;
    finding.evidence.push_back(
        {"How long",
         fmt::format("The thread dumps show {} at the same place{} for at least {}.", who(still),
                     scene.threads[still.front()].dumped->cpu_ms &&
                             scene.threads[still.front()].history.motion == Motion::Still &&
                             !scene.threads[still.front()].reading.timed
                         ? ", using no CPU,"
                         : "",
                     span_of_time(static_cast<std::int64_t>(std::min(seconds, kLongest) * 1000))),
         {},
         cite(scene, still.front())});
  } else if (!moving.empty()) {
    finding.evidence.push_back({"How long",
                                fmt::format("Between the thread dumps, {} moved or used CPU.", who(moving)),
                                {},
                                cite(scene, moving.front())});
  }
}

void Narration::advise_wait_limit(ReportFinding& finding) const {
  const Resource* pool = root_pool();
  if (pool == nullptr || pool->pool->flavour.settings.wait_limit.empty()) return;
  const bool waits_for_ever = std::any_of(pool->waiters.begin(), pool->waiters.end(),
                                          [&](ThreadIndex thread) { return !graph.active_wait(thread)->timed; });
  if (!waits_for_ever) return;
  if (finding.permanence.empty())
    finding.permanence = fmt::format("The {} has no limit on how long a borrower waits.", pool->type);
  finding.advice.push_back({fmt::format("Bound the wait with {}, so that requests fail instead of hanging.",
                                        pool->pool->flavour.settings.wait_limit),
                            false});
}

}  // namespace dumpsleuth
