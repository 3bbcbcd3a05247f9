#include <fmt/core.h>

#include <algorithm>

#include "src/wording/activities.h"
#include "src/wording/kinds.h"
#include "src/wording/pinning.h"

namespace dumpsleuth {
namespace {

void tell_cycle(const Narration& story, ReportFinding& finding) {
  const std::vector<Hop>& cycle = story.found.cycle;
  Step step{.topic = "One cycle",
            .text = cycle.size() == 1 ? "A thread waits for what it holds itself:"
                                      : counted(cycle.size(), "thread") + " wait for each other:",
            .citation = cite(story.scene, cycle.front().thread)};
  for (std::size_t index = 0; index < cycle.size(); ++index) {
    const Hop& hop = cycle[index];
    const Resource& awaited = story.graph.resources[hop.resource];
    const Citation citation = cite(story.scene, hop.thread);
    step.details.push_back(fmt::format("{}{} waits for {}", story.who({&hop.thread, 1}),
                                       citation.line != 0 ? fmt::format(" (line {})", citation.line) : "",
                                       story.label(awaited)));
    if (awaited.kind == ResourceKind::ThreadExit && awaited.holds.size() == 1) continue;  // Its label names the thread.
    step.details.back() +=
        fmt::format(", {} {}", how_it_is_held(story.scene, awaited, story.graph.resources[hop.held_as]),
                    story.who({&cycle[(index + 1) % cycle.size()].thread, 1}));
  }
  finding.evidence.push_back(std::move(step));
}

std::string_view why_likely(const Narration& story) {
  if (story.root(ResourceKind::DatabaseLock) != nullptr) {
    return "Statements get no answer from the database while a thread that has a transaction open waits, in turn, for "
           "their threads.";
  }
  if (story.root_pool() != nullptr) {
    return "No thread is at work with a loan, and the stacks suggest that waiters have borrowed already: they are in "
           "a pipeline, a nested transaction or past an earlier borrow, or they block the threads that have.";
  }
  if (story.root(ResourceKind::Carriers) != nullptr)
    return "Every carrier is taken by a virtual thread that waits, and none is free for the others.";
  if (std::ranges::any_of(story.found.roots,
                          [&](ResourceIndex r) { return is_signal(story.graph.resources[r].kind); })) {
    return "No thread is at work for these waits, and by their stacks the threads that could end them are among the "
           "waiters.";
  }
  return "Every other thread in the code that takes these is waiting too.";
}

// A cycle alone proves nothing of a resource with many units.
void tell_why_none_finishes(const Narration& story, ReportFinding& finding) {
  std::int64_t units = 0;
  std::int64_t lost = 0;
  std::vector<ResourceIndex> shared;
  for (const ResourceIndex index : story.found.roots) {
    const Resource& resource = story.graph.resources[index];
    // Connections and workers do not add up, so pools are told of if there are any.
    if (!resource.capacity || (resource.pool == nullptr && story.root_pool() != nullptr)) continue;
    shared.push_back(index);
    units += resource.in_use.value_or(0);
    lost += resource.lost;
  }
  if (shared.empty() || story.is_guessed()) return;
  const Resource& first = story.graph.resources[shared.front()];
  const std::string_view unit = first.pool != nullptr                  ? first.pool->flavour.unit
                                : first.kind == ResourceKind::Carriers ? "carrier"
                                                                       : "worker";
  finding.evidence.push_back(
      {"Why no holder can finish",
       fmt::format("Nothing is free in {}: {} is {}taken by a thread that waits in turn{}.",
                   shared.size() == 1 && first.pool == nullptr ? "the " + type_of(first) : story.name_of(shared),
                   units == 1 ? fmt::format("its one {}", unit) : "each of the " + counted(units, unit),
                   lost > 0 ? "leaked or " : "",
                   story.found.kind == FindingKind::TimedDeadlock ? ", until a timeout" : ", with no timeout"),
       {},
       {.object = is_address(first.object) ? first.object : 0}});
}

const Thread* loop_that_waits_for_itself(const Narration& story) {
  for (const Hop& hop : story.found.cycle) {
    const Resource& awaited = story.graph.resources[hop.resource];
    const auto is_own = [&](const Hold& hold) { return hold.serves && hold.thread == hop.thread; };
    if (std::ranges::any_of(awaited.holds, is_own)) return &story.scene.threads[hop.thread];
  }
  return nullptr;
}

bool fills_own_queue(const Narration& story) {
  const auto puts = [](const Thread& thread) { return thread.activity() == Activity::Putting; };
  const auto takes_from_it = [&](const Hop& hop) {
    const std::vector<Hold>& takers = story.graph.resources[hop.resource].holds;
    return std::ranges::find(takers, hop.thread, &Hold::thread) != takers.end();
  };
  return story.scene.all(story.found.culprits, puts) && std::ranges::any_of(story.found.cycle, takes_from_it);
}

bool share_one_pool(const Narration& story) {
  const auto is_worker = [](const Thread& thread) {
    return thread.reading.runs_task && thread.reading.loop == Loop::None;
  };
  return story.found.culprits.size() > 1 && story.scene.all(story.found.culprits, is_worker);
}

void explain_others(const Narration& story, ReportFinding& finding) {
  const bool only_signals =
      std::ranges::all_of(story.found.roots, [&](ResourceIndex r) { return is_signal(story.graph.resources[r].kind); });
  const auto say = [&](std::string cause, std::string advice) {
    finding.cause = std::move(cause);
    finding.advice.push_back({std::move(advice)});
  };
  if (story.root(ResourceKind::Carriers) != nullptr) {
    const Pinning pinning = pinning_of(story);
    say(fmt::format("Virtual threads that wait inside {} stay pinned to their carriers. They have taken all of them, "
                    "so the virtual thread that they wait for cannot run.",
                    pinning.place),
        fmt::format("{} More carriers only delay it.", pinning.remedy));
  } else if (fills_own_queue(story)) {
    say("The consumers of a bounded queue add to that same queue. It is full, and only they can make room in it.",
        "Never let a consumer wait for room in its own queue: offer without waiting, or send such items to a queue of "
        "their own.");
  } else if (const Thread* loop = loop_that_waits_for_itself(story); loop != nullptr && !share_one_pool(story)) {
    say(fmt::format("This code is a callback on {}'s own thread, {}. It waits there for a result that only that thread "
                    "can deliver.",
                    owner_of_thread(story.scene, *loop), loop->name),
        "Do not block in the callback: continue asynchronously (thenCompose, flatMap, a listener), or hand the "
        "blocking work to an executor of your own.");
  } else if (story.root(ResourceKind::Executor) != nullptr || (loop != nullptr && share_one_pool(story)) ||
             (story.is_guessed() && story.found.roots.size() <= story.found.culprits.size() && only_signals &&
              story.scene.all(story.found.culprits, [](const Thread& t) { return t.reading.runs_task; }))) {
    say("Tasks wait for other tasks that are queued behind them, and every worker is taken by such a wait.",
        "Do not block a worker on a task that needs a worker of the same executor: compose the futures (thenCompose, "
        "thenCombine), or run the inner tasks on an executor of their own.");
  } else if (story.scene.any(story.found.culprits, [](const Thread& t) { return t.reading.is_exiting && t.place; })) {
    say("A thread has called System.exit and waits there for the shutdown hooks, while a hook waits for that thread or "
        "for a lock that it holds.",
        "Call System.exit from a new thread that holds no lock and that no hook waits for.");
  } else if (story.root(ResourceKind::ClassInit) != nullptr) {
    say("Static initialisers depend on each other, and different threads started them at once.",
        "Break the cycle between the static initialisers, or load these classes from one thread at start-up.");
  } else if (story.found.cycle.size() == 1 && story.root(ResourceKind::ReadWriteLock) != nullptr) {
    say("A thread asks for the write lock while it holds the read lock, which ReentrantReadWriteLock never grants.",
        "Release the read lock before taking the write lock, then check the condition again.");
  } else if (story.root(ResourceKind::Queue) != nullptr) {
    say("A thread waits on a bounded queue while the thread that should make room in it, or fill it, waits for that "
        "thread in turn.",
        "Let the consumer never wait for its own producers: offer with a timeout or drop, make the way back unbounded, "
        "or move that step to another thread.");
  } else if (story.root(ResourceKind::Signal) != nullptr && only_signals) {
    say("Each thread waits for a signal that another will give only after its own wait.",
        "Give each signal before waiting for the next, or start these in one fixed order.");
  } else if (story.root(ResourceKind::Signal) != nullptr || story.root(ResourceKind::Future) != nullptr ||
             story.root(ResourceKind::ThreadExit) != nullptr) {
    say("A thread waits for another thread's work while that thread, in turn, needs something from it.",
        "Release locks before waiting for a future or a thread, and never wait for work that waits for you.");
  } else {
    say("Threads take the same locks in different orders.",
        "Take these locks in one fixed order, or use a single lock.");
  }
}

void describe_reported_deadlock(const Narration& story, ReportFinding& finding) {
  finding.title = "Deadlock" + story.in_method(story.found.culprits);
  finding.summary = fmt::format("The thread dump itself reports a deadlock of {}.", story.who(story.found.culprits));
  finding.cause = "Threads take the same locks in different orders.";
  story.tell_activities("Who is named", story.found.culprits, finding);
  story.tell_where_stuck(finding);
  finding.advice.push_back({"Take these locks in one fixed order, or use a single lock."});
}

std::string cycle_summary(const Narration& story) {
  const Finding& found = story.found;
  const std::string_view until = found.kind == FindingKind::TimedDeadlock ? " until a timeout" : "";
  if (fills_own_queue(story)) {
    return fmt::format("A full queue's consumers wait{} for room in that same queue, which holds up {}.",
                       story.in_method(found.culprits), story.who(found.waiters));
  }
  if (const Thread* loop = loop_that_waits_for_itself(story); loop != nullptr && found.culprits.size() == 1) {
    return fmt::format("{} waits{} for a result that only it can deliver{}.", loop->name,
                       story.in_method(found.culprits), story.victims_clause());
  }
  if (story.is_guessed() && story.root_pool() != nullptr) {
    return fmt::format("{} {} on {}, and those that hold them seem to be among the waiters.",
                       counted(found.waiters.size(), "thread"), verb(found.waiters.size(), "wait"),
                       story.count_of(found.resources));
  }
  // Counts of locks say little where two threads and their methods can be named.
  if (found.culprits.size() == 2 && story.root_pool() == nullptr) {
    const auto named = [&](const ThreadIndex& thread) {
      return story.who({&thread, 1}) + story.in_method({&thread, 1});
    };
    return fmt::format("{} and {} wait for each other{}{}.", named(found.culprits[0]), named(found.culprits[1]), until,
                       story.victims_clause());
  }
  const std::string culprits = found.culprits.size() == 1
                                   ? fmt::format("1 thread waits for itself{}", until)
                                   : fmt::format("{} {}{}", counted(found.culprits.size(), "thread"),
                                                 until.empty() ? "deadlock each other" : "wait for each other", until);
  const std::size_t victims = story.victims().size();
  if (victims == 0) return fmt::format("{} on {}.", culprits, story.count_of(found.resources));
  return fmt::format("{}, leaving {} {} on {}.", culprits, counted(victims, "thread"),
                     until.empty() ? "blocked" : "queued", story.count_of(found.resources));
}

}  // namespace

void describe_cycle(const Narration& story, ReportFinding& finding) {
  const Finding& found = story.found;
  if (found.cycle.empty()) return describe_reported_deadlock(story, finding);
  const bool is_timed = found.kind == FindingKind::TimedDeadlock;
  finding.title = found.kind == FindingKind::PinnedCarriers
                      ? "Pinned virtual threads take every carrier"
                      : fmt::format("{} on {}", is_timed ? "Circular wait" : "Deadlock", story.root_types());
  finding.title += story.in_method(found.culprits);
  finding.summary = cycle_summary(story);

  story.tell_who_waits(finding);
  story.tell_lock_to_pool(finding);
  story.tell_how_held(finding);
  if (story.is_guessed()) {
    finding.evidence.push_back(
        {"Why a cycle", std::string(why_likely(story)), {}, cite(story.scene, found.cycle.front().thread)});
  }
  if (!story.is_guessed() || story.root_pool() == nullptr) tell_cycle(story, finding);
  story.tell_who_could_wake(finding);
  tell_why_none_finishes(story, finding);
  const Resource* pool = story.root_pool();
  if (pool != nullptr && story.root(ResourceKind::Carriers) == nullptr) {
    explain_pool_cycle(story, *pool, finding);
  } else {
    explain_others(story, finding);
  }
  story.tell_duration(finding);

  const auto shows_place = [&](const Hop& hop) { return story.scene.threads[hop.thread].place.has_value(); };
  const auto example = std::find_if(found.cycle.begin(), found.cycle.end(), shows_place);
  if (pool == nullptr) {
    story.tell_where_stuck(finding);
  } else if (example != found.cycle.end()) {
    story.tell_code_to_open(example->thread, finding);
  }
  if (story.scene.any(found.waiters, [](const Thread& t) { return t.reading.is_exiting; })) {
    finding.cause += " The JVM cannot exit until its hooks have ended.";
  }
  if (is_timed)
    finding.permanence = "A timeout breaks the cycle by failing a request, and under the same load it forms again.";
  if (!is_timed && found.certainty() == Certainty::Proven)
    finding.advice.push_back({"Restart the JVM to recover: it will not clear by itself.", false});
  story.advise_wait_limit(finding);
  const auto has_timeout = [&](const Hop& hop) {
    return std::ranges::any_of(story.graph.waits[hop.thread], &Wait::timed);
  };
  if (finding.permanence.empty()) {
    finding.permanence =
        std::ranges::any_of(found.cycle, has_timeout)
            ? "A wait on the cycle has a timeout, but that is long, is tried again, or only fails the call."
            : "None of these waits has a timeout.";
  }
}

}  // namespace dumpsleuth
