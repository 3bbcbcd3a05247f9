#include <fmt/core.h>

#include <set>

#include "src/wording/activities.h"
#include "src/wording/kinds.h"
#include "src/wording/pinning.h"

// Waits for a socket, a pipe, a process or native code.
namespace dumpsleuth {
namespace {

struct Diagnosis {
  std::string stuck;  // "stuck in I/O with db:5432"
  std::string cause;
};

Diagnosis diagnose_pipe(const Thread& thread, ReportFinding& finding) {
  if (writes_to_console(thread)) {
    finding.advice.push_back(
        {"Find what reads the JVM's standard output (a log shipper, a parent process, a terminal), and why it has "
         "stopped."});
    finding.advice.push_back(
        {"Log to a file, or through an asynchronous appender that drops lines when it is full.", false});
    return {"stuck writing to standard output",
            "Whatever reads the JVM's standard output has stopped, and the pipe is full."};
  }
  finding.advice.push_back(
      {"If this is a child process, read its output and its errors on threads of their own while you write to it, and "
       "close its input when you are done. If it is a file, check its file system."});
  return {thread.reading.writes ? "stuck writing to a pipe or file" : "stuck reading from a pipe or file",
          "The other end of the pipe has stopped. A child process does so when one of its other pipes is full, or when "
          "it waits for input."};
}

Diagnosis diagnose(const Narration& story, ReportFinding& finding) {
  const Thread& thread = story.first_culprit();
  switch (thread.activity()) {
    case Activity::Pipe:
      return diagnose_pipe(thread, finding);
    case Activity::Process:
      finding.advice.push_back(
          {"Read the child's output and errors before or while waiting for it, or redirect them "
           "(ProcessBuilder.redirectOutput, inheritIO)."});
      finding.advice.push_back({"Give waitFor a timeout, and destroy the process when it passes.", false});
      return {"waiting for a child process that does not end",
              "No thread is draining the child's output. Once it has filled the pipe, the child waits for the JVM "
              "while the JVM waits for it."};
    case Activity::Carrying:
      finding.advice.push_back(
          {"List the virtual threads to see where they are pinned. Replace synchronized around the wait with a "
           "ReentrantLock, or move to JDK 24 or later."});
      return {"pinned by virtual threads that use no CPU",
              "Virtual threads wait while they are pinned to their carriers, so other virtual threads cannot run."};
    case Activity::Native:
    case Activity::Running:
      finding.advice.push_back(
          {"Look at the native side: `jhsdb jstack --mixed --pid PID`, or the driver or device that the call uses."});
      return {"stuck in native code", "A native call does not return."};
    default:
      break;
  }
  if (thread.reading.in_database) {
    finding.advice.push_back(
        {"Ask the database what the statement waits for (pg_stat_activity, sys.innodb_lock_waits). It "
         "is often a lock, and its holder may be another connection of this JVM."});
  }
  advise_on_peer(story, finding);
  const std::string client = client_of(story.scene, thread);
  if (thread.reading.writes)
    return {
        "stuck in I/O" + peers_after("with", story),
        fmt::format("The other end{} has stopped reading, and the socket's buffer is full.", peers_after("at", story))};
  return {"stuck in I/O" + peers_after("with", story),
          fmt::format("{} an answer{} that does not come.",
                      client.empty() ? "The code waits for" : "A call through " + client + " waits for",
                      peers_after("from", story))};
}

// What makes one slow call everybody's problem.
void explain_spread(const Narration& story, ReportFinding& finding) {
  const Thread& thread = story.first_culprit();
  const auto say = [&](std::string_view cause, std::string advice) {
    finding.cause.append(" ").append(cause);
    finding.advice.push_back({std::move(advice)});
  };
  const Family* family = story.scene.family_of(thread);
  if (story.root(ResourceKind::DatabaseLock) != nullptr) {
    say("Its transaction stays open meanwhile, and other statements seem to wait for its row locks.",
        "Make the call outside the transaction.");
  } else if (story.root(ResourceKind::Carriers) != nullptr && thread.is_virtual) {
    say("The virtual threads are pinned to their carriers meanwhile, so no other can run.",
        std::string(pinning_of(story).remedy));
  } else if (thread.reading.loop != Loop::None) {
    const bool is_ui = thread.reading.loop == Loop::UserInterface;
    say(is_ui ? "It is made on the user interface's thread, which is frozen meanwhile."
              : "It is made on an event loop, which serves nothing else meanwhile.",
        "Make the call on another thread.");
  } else if (thread.reading.is_periodic && family != nullptr && family->idle == 0) {
    finding.cause += " It has the scheduler's only free thread, so no other scheduled task runs.";
  } else if (!story.found.roots.empty() && is_lock(story.first_root().kind)) {
    finding.advice.push_back({"Do the I/O outside the lock.", false});
  }
}

}  // namespace

std::string peers_after(std::string_view preposition, const Narration& story) {
  std::set<std::string> peers;
  for (const ThreadIndex thread : story.found.culprits) {
    const Resource* awaited = story.graph.awaited_by(thread);
    const auto& peer = awaited != nullptr ? awaited->peer : story.scene.threads[thread].socket.peer;
    if (peer) peers.insert(*peer);
  }
  if (peers.empty()) return {};
  return fmt::format(" {} ", preposition) +
         (peers.size() <= 2 ? listed(std::vector(peers.begin(), peers.end())) : counted(peers.size(), "peer"));
}

bool lack_timeouts(const Narration& story) {
  return !story.found.culprits.empty() && story.scene.all(story.found.culprits, [](const Thread& t) {
    return t.socket.limit == SocketWait::Limit::None;
  });
}

void advise_on_peer(const Narration& story, ReportFinding& finding) {
  const Resource* pool = story.root_pool();
  std::string setting = pool != nullptr ? pool->pool->flavour.settings.io_timeout : "";
  if (story.scene.any(story.found.culprits, [](const Thread& t) {
        return has_call(t.stack, {{"", "startHandshake"}});
      })) {
    setting = "a connect timeout does not cover the TLS handshake, so it takes the socket's read timeout";
  }
  const auto awaits_tunnel = [](const Thread& t) { return has_call(t.stack, {{"", "createTunnelToTarget"}}); };
  if (pool != nullptr && !pool->pool->flavour.settings.tunnel_timeout.empty() &&
      story.scene.any(story.found.culprits, awaits_tunnel)) {
    setting = pool->pool->flavour.settings.tunnel_timeout;
  }
  finding.advice.push_back({fmt::format(
      "Check why the other end{} does not answer: its load, its locks, and any firewall or proxy on the way.",
      peers_after("at", story))});
  finding.advice.push_back(
      {fmt::format("Set a timeout for connecting and reading{}.", setting.empty() ? "" : ": " + setting)});
}

void describe_outside(const Narration& story, ReportFinding& finding) {
  const Finding& found = story.found;
  const Diagnosis diagnosis = diagnose(story, finding);
  const std::string method = story.in_method(found.culprits);
  finding.cause = diagnosis.cause;
  if (found.kind == FindingKind::StuckHolders) {
    finding.title = fmt::format("Holders of {} stuck in I/O{}", story.root_types(), method);
    finding.summary =
        fmt::format("{}, behind {} {}{}.", story.waiting_clause(), story.who(found.culprits), diagnosis.stuck, method);
  } else {
    finding.title = "Stuck in I/O" + method;
    finding.summary = fmt::format("{} {} {}{}{}.", story.who(found.culprits), verb(found.culprits.size(), "are"),
                                  diagnosis.stuck, method, story.victims_clause());
  }
  explain_spread(story, finding);
  if (lack_timeouts(story)) finding.permanence = "The wait on the socket has no timeout.";
  if (!story.victims().empty()) story.tell_who_waits(finding);
  story.tell_lock_to_pool(finding);
  story.tell_how_held(finding);
  story.tell_activities(found.kind == FindingKind::StuckHolders ? "What the holders do" : "Who is stuck",
                        found.culprits, finding);
  story.tell_who_could_wake(finding);
  story.tell_where_stuck(finding);
  story.tell_why_it_is_a_hang(finding);
  story.advise_wait_limit(finding);
}

}  // namespace dumpsleuth
