#include "src/reports/diagram.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "analyzers/java/frames.h"
#include "src/output/escape.h"
#include "src/reports/phrases.h"
#include "src/reports/thread_groups.h"
#include "src/wording/resources.h"

namespace dumpsleuth {
namespace {

constexpr std::size_t kLikeResourcesApart = 3;  // More of one type share a box.
constexpr std::size_t kResourceBoxes = 6;
constexpr std::size_t kThreadBoxes = 12;
constexpr std::size_t kGaugesInBox = 6;
constexpr std::size_t kBoxWidth = 44;  // In characters, as the next two are.
constexpr std::size_t kTitleWidth = 34;
constexpr std::size_t kGaugeLabelWidth = 26;

using Column = Diagram::Column;

std::string fitted(std::string_view text, std::size_t width = kBoxWidth) { return shortened(inert(text), width); }

std::string short_location(const Frame& frame) {
  return fmt::format("in {}{}", method_name(frame), frame.line > 0 ? fmt::format(":{}", frame.line) : "");
}

Diagram::Gauge gauge_of(const ReportResource& resource) {
  Diagram::Gauge gauge{.value = occupancy(resource)};
  gauge.label = fitted(resource.endpoint.value_or(resource.label), gauge.value.empty() ? kBoxWidth : kGaugeLabelWidth);
  if (resource.in_use && resource.capacity > 0) {
    gauge.full = std::clamp(static_cast<double>(*resource.in_use) / static_cast<double>(*resource.capacity), 0.0, 1.0);
  }
  return gauge;
}

class DiagramBuilder {
 public:
  explicit DiagramBuilder(const Document& document)
      : document_(document), report_(document.report), ties_(report_.threads.size()) {}

  Diagram build() {
    const std::vector<std::vector<ResourceIndex>> bundles = bundle_resources();
    const std::size_t shown = shown_count(document_, bundles.size(), kResourceBoxes);
    std::for_each_n(bundles.begin(), shown, [&](const auto& bundle) { add_resources(bundle); });
    for (const ReportFinding& finding : report_.findings) tie_culprits(finding);
    const std::size_t groups_left_out = add_threads();
    for (std::size_t box = 0; box < shown; ++box) add_leak(box, bundles[box]);
    mark_cycles();
    if (const std::size_t missing = bundles.size() - shown + groups_left_out; missing > 0) {
      graph_.left_out = fmt::format("Not drawn: {} of threads or resources.", counted(missing, "more group"));
    }
    return std::move(graph_);
  }

 private:
  // The boxes of resources that a thread is connected to.
  struct Ties {
    std::optional<std::size_t> awaited;
    std::map<std::size_t, int> held;  // With the number of units; 0 for a culprit that holds none.
  };

  std::vector<std::vector<ResourceIndex>> bundle_resources() const {
    std::vector<std::vector<ResourceIndex>> bundles;
    std::set<ResourceIndex> seen;
    for (const ReportFinding& finding : report_.findings) {
      std::map<std::pair<ResourceKind, std::string_view>, std::vector<ResourceIndex>> alike;
      for (const ResourceIndex index : with_awaited(finding)) {
        const ReportResource& resource = report_.resources[index];
        if (seen.insert(index).second) alike[{resource.kind, resource.type}].push_back(index);
      }
      for (const auto& [type, members] : alike) {
        if (members.size() > kLikeResourcesApart && !document_.verbose) {
          bundles.push_back(members);
        } else {
          for (const ResourceIndex index : members) bundles.push_back({index});
        }
      }
    }
    return bundles;
  }

  std::set<ResourceIndex> with_awaited(const ReportFinding& finding) const {
    std::set<ResourceIndex> resources(finding.resources.begin(), finding.resources.end());
    for (const auto* threads : {&finding.culprits, &finding.victims}) {
      for (const ThreadIndex index : *threads) {
        if (const auto awaited = report_.threads[index].waits_for) resources.insert(*awaited);
      }
    }
    return resources;
  }

  void add_resources(const std::vector<ResourceIndex>& bundle) {
    const std::size_t place = graph_.boxes.size();
    for (const ResourceIndex index : bundle) {
      const ReportResource& resource = report_.resources[index];
      box_of_[index] = place;
      for (const ThreadIndex waiter : resource.waiters) ties_[waiter].awaited = place;
      if (!resource.holders) continue;
      for (const Holding& holding : *resource.holders) ties_[holding.thread].held[place] += holding.count;
    }
    graph_.boxes.push_back(resource_box(bundle));
    is_countable_.push_back(report_.resources[bundle.front()].capacity > 1 || bundle.size() > 1);
  }

  Diagram::Box resource_box(const std::vector<ResourceIndex>& bundle) const {
    const ReportResource& first = report_.resources[bundle.front()];
    Diagram::Box box{.column = Column::Resources, .look = "resource"};
    if (bundle.size() > 1) {
      box.title = fitted(fmt::format("{} ({})", counted_resources(first.kind, bundle.size()), first.type), kTitleWidth);
      const std::size_t shown = shown_count(document_, bundle.size(), kGaugesInBox);
      std::for_each_n(bundle.begin(), shown,
                      [&](auto index) { box.gauges.push_back(gauge_of(report_.resources[index])); });
      if (shown < bundle.size()) box.gauges.push_back({fmt::format("and {} more", with_commas(bundle.size() - shown))});
      return box;
    }
    const std::string label = inert(first.label);
    for (const std::string_view part : wrapped(label, kTitleWidth)) {
      if (!box.title.empty() && box.lines.size() < 2) box.lines.push_back(fitted(part));
      if (box.title.empty()) box.title = fitted(part, kTitleWidth);
    }
    if (first.kind == ResourceKind::Pool || first.capacity > 1) {
      Diagram::Gauge gauge = gauge_of(first);
      gauge.label = "in use";
      if (!gauge.value.empty()) box.gauges.push_back(std::move(gauge));
    }
    return box;
  }

  // A stuck creator of connections holds no unit, yet the pool waits for it.
  void tie_culprits(const ReportFinding& finding) {
    if (finding.resources.empty() || !box_of_.contains(finding.resources.front())) return;
    const std::size_t box = box_of_.at(finding.resources.front());
    for (const ThreadIndex index : finding.culprits) {
      if (ties_[index].held.empty() && !ties_[index].awaited) ties_[index].held[box] = 0;
    }
  }

  // Returns the number of groups that found no room.
  std::size_t add_threads() {
    std::vector<ThreadGroup> groups = group_threads(report_, [&](ThreadIndex index) {
      std::vector<std::size_t> held;
      for (const auto& [box, units] : ties_[index].held) held.push_back(box);
      return std::pair(ties_[index].awaited, held);
    });
    std::erase_if(groups,
                  [&](auto& group) { return !ties_[group.front()].awaited && ties_[group.front()].held.empty(); });
    std::stable_partition(groups.begin(), groups.end(),
                          [&](auto& group) { return !ties_[group.front()].held.empty(); });
    const std::size_t shown = shown_count(document_, groups.size(), kThreadBoxes);
    std::for_each_n(groups.begin(), shown, [&](const ThreadGroup& group) { add_group(group); });
    return groups.size() - shown;
  }

  void add_group(const ThreadGroup& group) {
    const ReportThread& first = report_.threads[group.front()];
    const Ties& ties = ties_[group.front()];
    const std::size_t place = graph_.boxes.size();
    Diagram::Box box{.column = ties.held.empty() ? Column::Waiters : Column::Holders,
                     .look = to_string(first.role),
                     .title = counted(group.size(), fmt::format("{} thread", to_string(first.role))),
                     .lines = {fitted(name_pattern(report_, group))},
                     .thread = group.front()};
    const bool share_location = std::all_of(group.begin(), group.end(), [&](ThreadIndex index) {
      return report_.threads[index].application_frame == first.application_frame;
    });
    if (share_location && first.application_frame)
      box.lines.push_back(fitted(short_location(*first.application_frame)));
    graph_.boxes.push_back(std::move(box));

    for (const auto& [resource, unused] : ties.held) {
      std::int64_t units = 0;
      for (const ThreadIndex index : group) units += ties_[index].held.at(resource);
      const std::string amount = is_countable_[resource] ? with_commas(units) + " " : "";
      graph_.arrows.push_back({resource, place, units == 0 ? "held up by" : amount + "held by"});
    }
    if (!ties.awaited) return;
    const std::string verb = group.size() == 1 ? "waits for" : "wait for";
    const bool wants_more = ties.held.contains(*ties.awaited) && is_countable_[*ties.awaited];
    graph_.arrows.push_back({place, *ties.awaited, wants_more ? verb + " more" : verb});
  }

  void add_leak(std::size_t box, const std::vector<ResourceIndex>& bundle) {
    std::int64_t leaked = 0;
    for (const ResourceIndex index : bundle) leaked += report_.resources[index].leaked.value_or(0);
    if (leaked <= 0) return;
    graph_.arrows.push_back({box, graph_.boxes.size(), "lent out"});
    graph_.boxes.push_back({.column = Column::Holders,
                            .look = "leaked",
                            .title = with_commas(leaked) + " leaked",
                            .lines = {"never returned, and held by no thread"}});
  }

  // An arrow is on a cycle when its start can be reached from its end.
  void mark_cycles() {
    std::vector<std::vector<std::size_t>> next(graph_.boxes.size());
    for (const auto& arrow : graph_.arrows) next[arrow.from].push_back(arrow.to);
    for (auto& arrow : graph_.arrows) {
      std::set<std::size_t> reached{arrow.to};
      for (std::vector<std::size_t> pending{arrow.to}; !pending.empty() && !reached.contains(arrow.from);) {
        const std::size_t box = pending.back();
        pending.pop_back();
        std::copy_if(next[box].begin(), next[box].end(), std::back_inserter(pending),
                     [&](std::size_t other) { return reached.insert(other).second; });
      }
      arrow.in_cycle = reached.contains(arrow.from);
    }
  }

  const Document& document_;
  const Report& report_;
  std::vector<Ties> ties_;  // By thread.
  std::map<ResourceIndex, std::size_t> box_of_;
  std::vector<bool> is_countable_;  // By box of resources: whether it has several units.
  Diagram graph_;
};

}  // namespace

Diagram diagram_of(const Document& document) { return DiagramBuilder(document).build(); }

std::vector<std::string> box_lines(const Diagram::Box& box) {
  std::vector<std::string> lines{box.title};
  lines.insert(lines.end(), box.lines.begin(), box.lines.end());
  for (const auto& gauge : box.gauges) lines.push_back(gauge.label + (gauge.value.empty() ? "" : ": ") + gauge.value);
  return lines;
}

BoxColours colours_of(std::string_view look) {
  if (look == "deadlocked" || look == "leaked") return {"#fde7e7", "#c62828"};
  if (look == "blocked" || look == "waiting") return {"#fff3dc", "#a86400"};
  if (look == "resource") return {"#e8f0fb", "#2f5fa8"};
  return {"#e6f4ea", "#22753c"};
}

}  // namespace dumpsleuth
