#include <fmt/core.h>

#include "analyzers/java/names.h"
#include "src/wording/kinds.h"

namespace dumpsleuth {
namespace {

std::string with_waiters(const Narration& story, const std::string& fact) {
  const std::size_t waiters = story.found.waiters.size();
  if (waiters == 0) return fact + "; nothing waits yet.";
  return fmt::format("{}, and {} {} for {}.", fact, counted(waiters, "thread"), verb(waiters, "wait"),
                     story.root_pool() != nullptr ? "one" : "it");
}

std::string what_refers_to(const Narration& story, const Custody& custody) {
  if (custody.kind == Custody::Kind::Kept) return "kept by " + story.route_of(custody.path);
  if (custody.path.empty()) {
    return custody.kind == Custody::Kind::Lost ? "referred to by nothing but the pool" : "reached by no thread";
  }
  const Reference& stale = custody.path.front();
  return fmt::format(
      "referred to by {}{}{}{}", without_generated_parts(simple_name(story.scene.object(stale.from).class_name())),
      stale.field.empty() ? "" : ".", stale.field,
      custody.kind == Custody::Kind::Lost ? ", which no thread or static field reaches" : ", and reached by no thread");
}

void tell_lost_loans(const Narration& story, std::string_view unit, ReportFinding& finding) {
  std::vector<std::pair<std::string, const Custody*>> loans;
  std::vector<std::int64_t> ages;
  std::int64_t collected = 0;
  const std::optional<std::int64_t> now = story.scene.heap->source().time_ms;
  for (const ResourceIndex index : story.found.roots) {
    const Resource& pool = story.graph.resources[index];
    if (!pool.pool->loans_inferred) collected += pool.lost - std::ssize(pool.unheld);
    for (const Custody* custody : pool.unheld) {
      if (custody->loan->is_collected && custody->kind == Custody::Kind::Lost) {
        ++collected;
        continue;
      }
      loans.emplace_back(what_refers_to(story, *custody), custody);
      const std::optional<std::int64_t> borrowed = custody->loan->borrowed_at_ms;
      if (now && borrowed > 0 && borrowed <= now) ages.push_back(*now - *borrowed);
    }
  }

  Step step{.topic = "The lost loans",
            .text = "The pool counts them as lent, but no thread or queued task has them:",
            .citation = {.object = story.root_pool()->object}};
  for (const auto& group : grouped(std::span(std::as_const(loans)), [](const auto& loan) { return loan.first; })) {
    const std::vector<ObjectId>& handles = group.front().second->loan->handles;
    step.details.push_back(fmt::format("{} {}", counted(group.size(), unit), group.front().first));
    if (handles.empty()) continue;
    step.details.back() += fmt::format(" (such as {:#x})", handles.front());
    if (step.details.size() == 1) step.citation.object = handles.front();
  }
  if (loans.empty() && collected == 0)
    step.text = "The pool has none left, and no thread is seen with one or in the code that uses them.";
  if (collected > 0) step.details.push_back(counted(collected, unit) + " that the garbage collector has already taken");
  if (!ages.empty()) {
    const auto [youngest, oldest] = std::minmax_element(ages.begin(), ages.end());
    const std::string from = span_of_time(*youngest);
    const std::string to = span_of_time(*oldest);
    step.details.push_back(fmt::format("borrowed {} before the heap dump", from == to ? from : from + " to " + to));
  }
  finding.evidence.push_back(std::move(step));
}

// Where the pool has recorded that the lost loans were borrowed, commonest first.
void tell_borrowers(const Narration& story, std::string_view unit, ReportFinding& finding) {
  std::vector<std::string> sites;
  for (const ResourceIndex index : story.found.roots) {
    for (const Custody* custody : story.graph.resources[index].unheld) {
      std::vector<std::string> calls;
      for (const RecordedCall& call : custody->loan->borrowed_in)
        calls.push_back(call.method.empty() ? call.class_name : to_string(call.frame()));
      if (!calls.empty()) sites.push_back(joined(calls, ", from "));
    }
  }
  auto groups = grouped(std::span(std::as_const(sites)), [](const std::string& site) { return site; });
  if (groups.empty()) return;
  std::ranges::stable_sort(groups, [](const auto& a, const auto& b) { return a.size() > b.size(); });
  Step step{.topic = "Borrowed at", .text = "The pool has recorded each borrower's stack:"};
  for (const auto& group : groups)
    step.details.push_back(fmt::format("{} in {}", counted(group.size(), unit), group.front()));
  finding.cause = fmt::format("A path borrows from the pool and never gives back. The pool has recorded it: {}.",
                              groups.front().front());
  finding.evidence.push_back(std::move(step));
}

void describe_pool_leak(const Narration& story, const Resource& pool, ReportFinding& finding) {
  const PoolFlavour& flavour = pool.pool->flavour;
  const std::string pools = story.name_of(story.found.roots);
  finding.title = fmt::format("Leak of {} {}s", pool.type, flavour.unit);
  finding.cause =
      "Some path borrows from the pool and never gives back. No dump records which, but it may be among those that "
      "wait now.";
  story.tell_who_waits(finding);
  story.tell_lock_to_pool(finding);
  if (!story.found.culprits.empty()) {
    finding.summary = with_waiters(story, fmt::format("Idle threads keep the {}s of {}", flavour.unit, pools));
    finding.cause = fmt::format("Workers finished their tasks without returning their {}s.", flavour.unit);
    story.tell_activities("What the holders do", story.found.culprits, finding);
  } else {
    std::int64_t lost = 0;
    std::int64_t lent = 0;
    for (const ResourceIndex index : story.found.roots) {
      lost += story.graph.resources[index].lost;
      lent += story.graph.resources[index].in_use.value_or(0);
    }
    const std::string loans = lent > 0 ? counted(lent, flavour.unit) : fmt::format("{}s", flavour.unit);
    finding.summary = with_waiters(story, fmt::format("No thread has {} of the {} lent by {}",
                                                      lost >= lent ? "any" : with_commas(lost), loans, pools));
    tell_lost_loans(story, flavour.unit, finding);
    tell_borrowers(story, flavour.unit, finding);
  }
  story.tell_how_held(finding);

  if (const std::optional<KnownFault>& fault = pool.pool->known_fault) {
    finding.advice.push_back(
        {fmt::format("The JVM has {} open. That release loses connections when {}; upgrade to {} or later.", fault->jar,
                     fault->trigger, fault->fixed_in)});
  }
  finding.advice.push_back(
      {fmt::format("Give every {} back on every path, with try-with-resources or finally. A larger "
                   "pool only delays the hang.",
                   flavour.unit)});
  const bool is_recorded =
      std::ranges::any_of(pool.unheld, [](const Custody* lost) { return !lost->loan->borrowed_in.empty(); });
  if (!flavour.settings.find_leak.empty() && !is_recorded) {
    finding.advice.push_back({fmt::format("To find the path that leaks: {}.", flavour.settings.find_leak), false});
  }
  story.advise_wait_limit(finding);
}

void describe_lock_leak(const Narration& story, ReportFinding& finding) {
  const Resource& lock = story.first_root();
  const bool owner_lives = !story.found.culprits.empty();
  const std::string owner = owner_lives ? story.who(story.found.culprits) : lock.dead_owner.value_or("a reader");
  finding.title = fmt::format("{} never unlocked{}", story.root_types(), story.in_method(story.found.waiters));
  finding.summary = with_waiters(story, fmt::format("{} is held by {}, which {}", story.name_of(story.found.roots),
                                                    owner, owner_lives ? "is idle" : "has ended"));
  finding.cause =
      "Some path takes the lock and leaves without unlocking it, usually by an exception or an early return.";
  finding.permanence = "Only the owner can unlock it.";
  story.tell_who_waits(finding);
  if (owner_lives) {
    story.tell_activities("What the holder does", story.found.culprits, finding);
  } else {
    finding.evidence.push_back(
        {"The owner",
         fmt::format("The lock is recorded as held by {}, which is not among the live threads.", owner),
         {},
         {.object = lock.object}});
  }
  finding.advice.push_back({"Follow each lock() with try { ... } finally { unlock(); }."});
}

}  // namespace

void describe_leak(const Narration& story, ReportFinding& finding) {
  if (const Resource* pool = story.root_pool()) {
    describe_pool_leak(story, *pool, finding);
  } else {
    describe_lock_leak(story, finding);
  }
  story.tell_duration(finding);
}

}  // namespace dumpsleuth
