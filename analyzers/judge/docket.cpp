#include "analyzers/judge/docket.h"

#include <algorithm>
#include <map>

#include "analyzers/grouping.h"

namespace dumpsleuth {

Docket::Docket(const Investigation& investigation)
    : scene(investigation.scene),
      graph(investigation.graph),
      nodes(graph),
      prospects(assess_prospects(scene, graph, nodes)),
      is_explained_(scene.threads.size()) {
  for (const Prospect prospect : {Prospect::Never, Prospect::Timeout, Prospect::Stalled, Prospect::Queued}) {
    std::vector<bool> chosen(nodes.size());
    for (Node node = 0; node < nodes.size(); ++node) chosen[node] = prospects.of_node[node] == prospect;
    for (std::vector<Node>& members : nodes.components(chosen)) add_part(prospect, std::move(members));
  }
  merge_parts_stuck_alike();
}

void Docket::add_part(Prospect prospect, std::vector<Node> members) {
  Part& part = parts_.emplace_back(Part{prospect, std::move(members)});
  for (const Node node : part.nodes) {
    if (!nodes.is_thread(node)) {
      part.resources.push_back(nodes.resource_of(node));
      continue;
    }
    if (!prospects.stalled[node]) part.waiters.push_back(node);
    const Resource* awaited = graph.awaited_by(node);
    if (prospects.stalled[node] || (awaited != nullptr && awaited->is_stranded && is_signal(awaited->kind))) {
      part.stuck.push_back(node);
    }
  }
}

void Docket::merge_parts_stuck_alike() {
  std::map<std::tuple<Activity, Disposition, std::string_view, std::string_view, int>, std::size_t> places;
  std::vector<Part> merged;
  for (Part& part : parts_) {
    std::size_t place = merged.size();
    if (part.prospect == Prospect::Stalled && !part.stuck.empty()) {
      const Thread& first = scene.threads[part.stuck.front()];
      const Frame frame = first.place.value_or(Frame{});
      // A loop is at another line each time.
      const int line = first.disposition == Disposition::Spinning ? 0 : frame.line;
      place = places.try_emplace({first.activity(), first.disposition, frame.class_name, frame.method, line}, place)
                  .first->second;
    }
    if (place == merged.size()) {
      merged.push_back(std::move(part));
      continue;
    }
    for (const auto list : {&Part::nodes, &Part::waiters, &Part::resources, &Part::stuck})
      append(merged[place].*list, part.*list);
  }
  parts_ = std::move(merged);
  for (Part& part : parts_) {
    for (const auto list : {&Part::waiters, &Part::resources, &Part::stuck}) sort_unique(part.*list);
  }
}

std::vector<Part*> Docket::open_parts(std::initializer_list<Prospect> wanted) {
  std::vector<Part*> open;
  for (Part& part : parts_) {
    if (!part.finding && std::ranges::count(wanted, part.prospect) > 0) open.push_back(&part);
  }
  return open;
}

Finding Docket::blame(const Part& part, FindingKind kind, std::vector<ThreadIndex> culprits) const {
  Finding finding{.kind = kind, .culprits = std::move(culprits), .waiters = part.waiters, .resources = part.resources};
  sort_unique(finding.culprits);
  const auto is_culprit = [&](ThreadIndex thread) { return std::ranges::binary_search(finding.culprits, thread); };
  finding.roots = filtered(part.resources, [&](ResourceIndex index) {
    return std::ranges::any_of(graph.resources[index].holds, is_culprit, &Hold::thread);
  });
  if (finding.roots.empty())
    finding.roots = filtered(part.resources, [&](ResourceIndex index) { return graph.resources[index].is_stranded; });
  if (finding.roots.empty()) finding.roots = part.resources;
  return finding;
}

std::vector<ThreadIndex> Docket::last_holders(const Part& part, bool creators_only) const {
  std::vector<ThreadIndex> holders;
  for (const ResourceIndex index : part.resources) {
    for (const Hold& hold : graph.resources[index].holds) {
      const Resource* awaited = graph.awaited_by(hold.thread);
      const bool is_last = awaited == nullptr || (awaited->is_stranded && is_signal(awaited->kind));
      if (is_last && (hold.is_creating || !creators_only)) holders.push_back(hold.thread);
    }
  }
  sort_unique(holders);
  return holders;
}

void Docket::add(Finding finding, Part* explained) {
  if (explained != nullptr) {
    explained->finding = findings_.size();
    for (const ThreadIndex thread : explained->stuck) is_explained_[thread] = true;
  }
  for (const ThreadIndex thread : finding.culprits) is_explained_[thread] = true;
  for (const ThreadIndex thread : finding.waiters) is_explained_[thread] = true;
  findings_.push_back(std::move(finding));
}

void Docket::add_followers() {
  std::vector<std::optional<std::size_t>> finding_of(nodes.size());
  for (Part& part : parts_) {
    const bool has_own_cause = !part.stuck.empty() || part.prospect == Prospect::Queued;
    for (const Node node : part.finding || has_own_cause ? std::span<const Node>() : part.nodes) {
      for (const Node next : nodes.successors(node)) {
        if (!part.finding) part.finding = finding_of[next];
      }
      if (!part.finding) continue;
      append(findings_[*part.finding].waiters, part.waiters);
      append(findings_[*part.finding].resources, part.resources);
      for (const ThreadIndex thread : part.waiters) is_explained_[thread] = true;
      break;
    }
    for (const Node node : part.nodes) finding_of[node] = part.finding;
  }
}

}  // namespace dumpsleuth
