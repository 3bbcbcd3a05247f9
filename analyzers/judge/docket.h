#pragma once

#include <vector>

#include "analyzers/graph/prospects.h"
#include "analyzers/waits/investigation.h"

namespace dumpsleuth {

// A connected part of the wait graph whose members have one prospect. Threads that are stuck alike are one part.
struct Part {
  Prospect prospect = Prospect::Queued;
  std::vector<Node> nodes;
  std::vector<ThreadIndex> waiters;
  std::vector<ResourceIndex> resources;
  std::vector<ThreadIndex> stuck;      // At the ends of its chains: stalled, or waiting for a signal that has no giver.
  std::optional<std::size_t> finding;  // That explains it.
};

// What the detectors work on, and what they have found so far.
class Docket {
 public:
  explicit Docket(const Investigation& investigation);

  const Scene& scene;
  const WaitGraph& graph;
  const NodeGraph nodes;
  const Prospects prospects;

  // Those that no finding explains yet.
  std::vector<Part*> open_parts(std::initializer_list<Prospect> wanted);
  // A finding of the part's members. Its roots are what the culprits hold or, failing that, wait for.
  Finding blame(const Part& part, FindingKind kind, std::vector<ThreadIndex> culprits) const;
  // The holders of the part's resources that wait for nothing themselves.
  std::vector<ThreadIndex> last_holders(const Part& part, bool creators_only) const;

  void add(Finding finding, Part* explained = nullptr);
  // Gives each open part that only waits behind an error to that error's finding.
  void add_followers();
  bool is_explained(ThreadIndex thread) const { return is_explained_[thread]; }
  const std::vector<Finding>& findings() const { return findings_; }
  std::vector<Finding> take_findings() { return std::move(findings_); }

 private:
  void add_part(Prospect prospect, std::vector<Node> members);
  void merge_parts_stuck_alike();

  std::vector<Part> parts_;
  std::vector<Finding> findings_;
  std::vector<bool> is_explained_;
};

}  // namespace dumpsleuth
