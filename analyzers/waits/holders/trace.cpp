#include "analyzers/waits/holders/trace.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "analyzers/grouping.h"

namespace dumpsleuth {
namespace {

constexpr int kMostPasses = 16;
constexpr std::size_t kLeastReferences = 10'000;
constexpr std::size_t kReferencesPerGroup = 200;

struct Search {
  std::unordered_map<ObjectId, Reference> toward_start;  // `to` is 0 at the start.
  std::vector<ObjectId> waiting;                         // For their referrers.
  bool has_gap = false;
};

struct KnownReferrers {
  std::vector<Reference> references;
  bool complete = false;
};

using ReferrersByObject = std::unordered_map<ObjectId, KnownReferrers>;

// Goes as far as the referrers known so far allow.
template <typename Judge>
void advance(Search& search, Trace& trace, const ReferrersByObject& known, Judge judge) {
  std::vector<ObjectId> queue = std::exchange(search.waiting, {});
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const auto referrers = known.find(queue[next]);
    if (referrers == known.end()) {
      search.waiting.push_back(queue[next]);
      continue;
    }
    search.has_gap = search.has_gap || !referrers->second.complete;
    for (const Reference& reference : referrers->second.references) {
      const Referrer verdict = search.toward_start.contains(reference.from) ? Referrer::Ignore : judge(reference);
      if (verdict == Referrer::Ignore) continue;
      if (search.toward_start.at(reference.to).to == 0) trace.direct.push_back(reference);
      if (verdict == Referrer::Root) {
        for (Reference step = reference; step.to != 0; step = search.toward_start.at(step.to))
          trace.path.push_back(step);
        search = {.has_gap = true};
        return;
      }
      search.toward_start.emplace(reference.from, reference);
      queue.push_back(reference.from);
    }
  }
}

}  // namespace

std::vector<Trace> trace_backwards(const Heap& heap, std::span<const std::vector<ObjectId>> starts,
                                   const std::function<Referrer(std::size_t group, const Reference&)>& judge) {
  std::vector<Trace> traces(starts.size());
  std::vector<Search> searches(starts.size());
  for (std::size_t group = 0; group < starts.size(); ++group) {
    searches[group].waiting = starts[group];
    for (const ObjectId id : starts[group]) searches[group].toward_start.emplace(id, Reference{});
  }

  ReferrersByObject known;
  std::size_t room = kLeastReferences + kReferencesPerGroup * starts.size();
  for (int pass = 0; pass < kMostPasses; ++pass) {
    std::vector<ObjectId> wanted;
    for (const Search& search : searches) wanted.insert(wanted.end(), search.waiting.begin(), search.waiting.end());
    sort_unique(wanted);
    if (wanted.empty()) break;

    const Listing<Reference> found = heap.referrers(wanted, room);
    if (found.items.size() >= room) break;
    room -= found.items.size();
    for (const ObjectId id : wanted) known[id].complete = found.complete;
    for (const Reference& reference : found.items) known[reference.to].references.push_back(reference);
    for (std::size_t group = 0; group < starts.size(); ++group) {
      advance(searches[group], traces[group], known,
              [&](const Reference& reference) { return judge(group, reference); });
    }
  }
  for (std::size_t group = 0; group < starts.size(); ++group) {
    traces[group].exhausted = searches[group].waiting.empty() && !searches[group].has_gap;
  }
  return traces;
}

}  // namespace dumpsleuth
