#include <fmt/core.h>

#include <set>

#include "analyzers/java/names.h"
#include "analyzers/scene/application.h"
#include "src/wording/narration.h"

// The steps that say where to look, and why it is a hang.
namespace dumpsleuth {
namespace {

// Where each library is entered and left, on the way from the application to the wait.
std::vector<std::string> outline_of(Stack client) {
  constexpr std::size_t kMostCalls = 6;
  std::vector<std::string> calls;
  for (std::size_t index = 0; index < client.size(); ++index) {
    const auto differs = [&](std::size_t other) {
      return other >= client.size() || party_of(client[other].class_name) != party_of(client[index].class_name);
    };
    const bool is_jdk = is_jdk_class(client[index].class_name);
    if (is_jdk ? index == 0 || (differs(index + 1) && index + 1 == client.size())
               : !may_be_hidden(client[index]) && (differs(index - 1) || differs(index + 1))) {
      calls.push_back(fmt::format("{}.{}", client[index].class_name, client[index].method));
    }
  }
  calls.erase(std::unique(calls.begin(), calls.end()), calls.end());
  if (calls.size() > kMostCalls) calls.erase(calls.begin() + kMostCalls - 2, calls.end() - 2);
  return calls;
}

std::string_view sign_in_words(Sign sign) {
  switch (sign) {
    case Sign::Reported:
      return "The tool that printed the dump says that the thread has not moved.";
    case Sign::LoopWaits:
      return "The thread is an event loop, which must never wait: nothing else that it serves gets on meanwhile.";
    case Sign::EveryWorker:
      return "Every worker is held up, so none is free for other work.";
    case Sign::Lifelong:
      return "The threads have used next to no CPU since they started, so they have been waiting all along.";
    case Sign::NobodyRuns:
      return "No thread is at work, and no timer or input from outside is likely to end the wait.";
    case Sign::NoTimeouts:
      return "The heap shows every holder in I/O with no timeout.";
    case Sign::NobodyReaches:
      return "In the heap, no thread that can run and no queued task can reach what is waited on.";
    case Sign::Cancelled:
      return "The heap shows that its task has been cancelled, and the code takes no notice of that.";
    case Sign::None:
    case Sign::Lasted:
    case Sign::LastedWithOthersBehind:
      break;  // tell_duration has these.
  }
  return {};
}

}  // namespace

void Narration::tell_why_it_is_a_hang(ReportFinding& finding) const {
  tell_duration(finding);
  if (const std::string_view sign = sign_in_words(found.sign); !sign.empty())
    finding.evidence.push_back({"Why a hang", std::string(sign)});
}

void Narration::tell_who_could_wake(ReportFinding& finding) const {
  std::set<std::string> lines;
  const Resource* first = nullptr;
  for (const ResourceIndex index : found.roots) {
    const Resource& signal = graph.resources[index];
    if (signal.way.empty()) continue;
    if (first == nullptr) first = &signal;
    std::string waker = "an idle I/O loop";
    if (!signal.holds.empty()) waker = who({&signal.holds.front().thread, 1});
    if (!signal.behind.empty()) waker = "a task that is queued for " + label(graph.resources[signal.behind.front()]);
    lines.insert(fmt::format("{} is reached by {}, through {}", label(signal), waker, route_of(signal.way)));
  }
  if (first == nullptr) return;
  finding.evidence.push_back({"Who can end the wait",
                              "Whoever can reach what is waited on:",
                              {lines.begin(), lines.end()},
                              {.object = is_address(first->object) ? first->object : 0}});
}

void Narration::tell_code_to_open(ThreadIndex thread, ReportFinding& finding) const {
  // The innermost frame is often only a helper, so its callers are listed too. A borrow has the most helpers.
  const Thread& culprit = scene.threads[thread];
  if (!culprit.place) return;
  constexpr std::size_t kCallers = 2;
  std::vector<Frame> callers = application_calls(scene, culprit.stack, kCallers + 1);
  if (culprit.reading.borrows_from == nullptr) {
    constexpr std::size_t kMostMethods = 5;
    const ApplicationFrames is_application(scene, culprit.stack);
    callers.clear();
    for (const Frame& frame : culprit.stack) {
      const bool is_told = has_call(callers, {{frame.class_name, frame.method}}) || frame.method.starts_with("access$");
      // What was taken for the application may be a library that the catalogue lacks.
      const bool is_new_party = !callers.empty() && party_of(frame.class_name) != party_of(callers.back().class_name);
      const bool has_room = callers.size() < (is_new_party ? kMostMethods + 2 : kMostMethods);
      if (has_room && !is_told && is_application(frame)) callers.push_back(frame);
    }
  }
  Step step{"Code to open", to_string(*culprit.place), {}, cite(scene, thread)};
  for (const Frame& frame : callers) {
    if (frame != *culprit.place) step.details.push_back("called from " + to_string(frame));
  }
  finding.evidence.push_back(std::move(step));
}

void Narration::tell_where_stuck(ReportFinding& finding) const {
  constexpr std::size_t kMostPlaces = 3;
  std::vector<ThreadIndex> threads = found.culprits;
  // A culprit that is idle, or a library's own thread, shows no code of the application's.
  const auto is_own = [&](const Thread& thread) { return is_at_home(scene, thread); };
  if (!scene.any(threads, is_own)) append(threads, scene.those(victims(), is_own));
  const bool has_own = scene.any(threads, is_own);
  if (threads.empty()) threads = found.waiters;
  const auto groups =
      grouped(std::span<const ThreadIndex>(threads), [&](ThreadIndex thread) { return place_of(thread); });
  for (const std::vector<ThreadIndex>& group : std::span(groups).first(std::min(groups.size(), kMostPlaces))) {
    const Thread& thread = scene.threads[group.front()];
    const bool is_in_graph = thread.reading.awaits_owner() && !found.cycle.empty();
    const std::vector<std::string> calls =
        is_in_graph || thread.is_idle() ? std::vector<std::string>() : outline_of(client_frames(thread));
    if (!calls.empty()) finding.evidence.push_back({"The call", joined(calls, " ← "), {}, cite(scene, group.front())});
    if (has_own ? is_own(thread) : thread.in_application && !thread.is_idle())
      tell_code_to_open(group.front(), finding);
  }
}

}  // namespace dumpsleuth
