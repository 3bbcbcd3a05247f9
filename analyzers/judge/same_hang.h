#pragma once

#include "analyzers/judge/judgement.h"

namespace dumpsleuth {

// A hang must have one fingerprint whichever files were captured. So each finding takes that of the finding which its
// thread dump alone gives for the same threads, and keeps its own as an alias.
class NamesOfOneDump {
 public:
  NamesOfOneDump(const ThreadDump& dump, const Catalogue& catalogue);

  const ThreadDump* dump() const { return dump_; }
  void give_to(Judgement& judgement) const;

 private:
  const ThreadDump* dump_;
  std::vector<Finding> findings_;  // Only their names are of use, since their scene is gone.
  IdMap<const Finding*> by_entry_;
};

// `ready` is used if it is of the right dump.
void name_as_one_dump_would(Judgement& judgement, const std::optional<NamesOfOneDump>& ready);

}  // namespace dumpsleuth
