#include "src/wording/overview.h"

#include <fmt/core.h>

#include "analyzers/judge/lingering_threads.h"
#include "src/wording/narration.h"

namespace dumpsleuth {
namespace {

constexpr std::string_view kAddThreadDump = "Add a thread dump: jstack -l PID > jstack.txt";
constexpr std::string_view kAddVirtualThreads = "Add them: jcmd PID Thread.dump_to_file -format=json $PWD/threads.json";

void note_moment(const Analysis& analysis, std::vector<std::string>& notes) {
  const Scene& scene = analysis.scene();
  if (analysis.jvms > 1)
    notes.push_back(fmt::format("The dumps are from {} JVMs; this is the one that is worst off.", analysis.jvms));
  if (analysis.unused_heap != nullptr) {
    notes.push_back(
        fmt::format("The heap {} and does not show this, so it was not used.",
                    analysis.unused_heap->source().losses.empty() ? "was taken at another moment" : "is damaged"));
  }
  const std::size_t moved = std::ranges::count(scene.threads, true, &Thread::moved);
  if (moved > 0 && !analysis.findings.empty()) {
    notes.push_back(fmt::format("{} moved on between the thread dump and the heap; the heap's stacks were used.",
                                counted(moved, "thread")));
  }
}

void note_unseen(const Analysis& analysis, std::vector<std::string>& notes) {
  const Scene& scene = analysis.scene();
  if (scene.hides_virtual_threads && !analysis.findings.empty()) {
    notes.push_back(fmt::format("This JVM has virtual threads, which this dump does not list. {}", kAddVirtualThreads));
  }
  if (scene.heap != nullptr && scene.dump == nullptr) {
    notes.emplace_back("A heap does not show who holds a monitor or initialises a class. Add a thread dump for those.");
  }
  const std::vector<ThreadIndex> keepers =
      analysis.findings.empty() ? lingering_threads(scene) : std::vector<ThreadIndex>();
  if (!keepers.empty())
    notes.push_back(fmt::format("`main` has ended, and only {} keep the JVM from exiting.", names_of(scene, keepers)));
}

void note_losses(const Evidence& evidence, std::vector<std::string>& notes) {
  std::uint64_t unread = 0;
  const ThreadDump* first_unread = nullptr;
  const ThreadDump* cut = nullptr;
  for (const ThreadDump& dump : evidence.dumps) {
    if (dump.is_cut) cut = &dump;
    if (dump.unread_lines > 0 && first_unread == nullptr) first_unread = &dump;
    unread += dump.unread_lines;
  }
  if (cut != nullptr) {
    notes.push_back(fmt::format("The thread dump in {} is cut short after {}; any others are lost.", cut->file,
                                counted(cut->threads.size(), "thread")));
  }
  if (first_unread != nullptr) {
    notes.push_back(fmt::format("{} inside the thread dumps could not be read, the first at {}:{}.",
                                counted(unread, "line"), first_unread->file, first_unread->first_unread_line));
  }
  for (const std::unique_ptr<Heap>& heap : evidence.heaps) append(notes, heap->source().losses);
}

}  // namespace

std::string summary_without_findings(const Analysis& analysis) {
  switch (analysis.unseen) {
    case Unseen::LostEvidence:
      return "No hang in what could be read, but the evidence is cut short or partly unread, so that is no proof of "
             "health.";
    case Unseen::NoThreads:
      return fmt::format("This heap evidence does not show what the threads are doing. {}", kAddThreadDump);
    case Unseen::SomeThreads:
      return fmt::format("No hang among the threads that are shown, but this form lists only some. {}", kAddThreadDump);
    case Unseen::VirtualThreads:
      return fmt::format(
          "No hang among the platform threads, but this JVM has virtual threads, which this dump does not list. {}",
          kAddVirtualThreads);
    case Unseen::ClassInitialisation:
      return fmt::format("A thread is in a static initialiser, and a heap does not show whether it waits there. {}",
                         kAddThreadDump);
    case Unseen::LaterMoments:
      return "No hang in the dumps that the JVM gave, but then it stopped answering.";
    case Unseen::Nothing:
      break;
  }
  const auto waits = [](const Thread& t) {
    return t.disposition == Disposition::Waiting || t.disposition == Disposition::Outside;
  };
  return std::ranges::any_of(analysis.scene().threads, waits)
             ? "No hang here: every thread is idle, at work, or in a wait that passes."
             : "No hang here: every thread is idle or at work.";
}

std::vector<std::string> symptoms_of(const Analysis& analysis) {
  const Scene& scene = analysis.scene();
  std::vector<std::string> symptoms;
  if (const ThreadDump* clear = analysis.clear_again) {
    symptoms.push_back(fmt::format("This had ended by the later dump in {}{}.", clear->file,
                                   clear->time.empty() ? "" : ", at " + clear->time));
  }
  if (!analysis.has_error() || !scene.shows_every_thread()) return symptoms;
  std::vector<bool> is_caught(scene.threads.size());
  for (const Finding& finding : analysis.findings) {
    for (const ThreadIndex thread : finding.culprits) is_caught[thread] = true;
    for (const ThreadIndex thread : finding.waiters) is_caught[thread] = true;
  }
  for (const Family& family : scene.families) {
    if (family.server == nullptr || family.members.size() < 2 ||
        !std::ranges::all_of(family.members, [&](ThreadIndex t) { return bool{is_caught[t]}; }))
      continue;
    symptoms.push_back(
        fmt::format("All {} {} workers ({}) are caught in this, so none is free for a request. That is the symptom, "
                    "not the cause: more workers would wait too.",
                    with_commas(family.members.size()), family.server->name, names_of(scene, family.members)));
  }
  return symptoms;
}

std::vector<std::string> notes_on(const Evidence& evidence, const Analysis& analysis) {
  std::vector<std::string> notes;
  note_moment(analysis, notes);
  note_unseen(analysis, notes);
  note_losses(evidence, notes);
  append(notes, evidence.notes);
  return notes;
}

}  // namespace dumpsleuth
