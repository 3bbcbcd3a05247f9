#include "src/batch/jvm_groups.h"

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <unordered_set>

namespace dumpsleuth {
namespace {

// In containers, every host's JVM has the same small process id.
constexpr std::int64_t kLeastTellingPid = 100;
// Among more JVMs than this, being the only one that fits is too likely to be chance.
constexpr std::size_t kMostJvmsToChooseFrom = 16;

bool has_addresses(const Capture& capture) {
  const auto& threads = capture.identity.threads;
  return std::any_of(threads.begin(), threads.end(), [](const ThreadIdentity& one) { return one.vm_address != 0; });
}

bool share_most_names(const JvmIdentity& a, const JvmIdentity& b) {
  std::unordered_set<std::size_t> names;
  for (const ThreadIdentity& thread : a.threads) names.insert(thread.name_hash);
  const std::size_t shared = std::count_if(b.threads.begin(), b.threads.end(),
                                           [&](const ThreadIdentity& one) { return names.contains(one.name_hash); });
  return shared * 2 > std::min(a.threads.size(), b.threads.size());
}

bool could_be_one_jvm(const Capture& a, const Capture& b) {
  if (compare_jvms(a.identity, b.identity) == Kinship::Different) return false;
  return a.is_heap != b.is_heap || share_most_names(a.identity, b.identity);
}

class JvmSorter {
 public:
  explicit JvmSorter(const std::vector<Capture>& captures) : captures_(captures) {}

  std::vector<std::vector<std::size_t>> sort() {
    std::vector<std::size_t> vague;
    for (std::size_t index = 0; index < captures_.size(); ++index) {
      if (has_addresses(captures_[index])) {
        put(index, same_addresses(captures_[index]));
      } else {
        vague.push_back(index);
      }
    }
    for (const bool heaps : {false, true}) {
      const std::size_t candidates = groups_.size();
      for (const std::size_t index : vague) {
        if (captures_[index].is_heap != heaps) continue;
        const std::optional<std::size_t> group = same_pid(captures_[index]);
        put(index, group ? group : only_fit(captures_[index], candidates));
      }
    }
    return std::move(groups_);
  }

 private:
  const Capture& founder(std::size_t group) const { return captures_[groups_[group].front()]; }

  // The founder may say too little to tell two JVMs apart that both fit it.
  bool fits(const Capture& capture, std::size_t group) const {
    return could_be_one_jvm(capture, founder(group)) &&
           compare_jvms(capture.identity, captures_[groups_[group].back()].identity) != Kinship::Different;
  }

  std::optional<std::size_t> same_addresses(const Capture& capture) const {
    std::unordered_set<std::size_t> tried;
    for (const ThreadIdentity& thread : capture.identity.threads) {
      const auto known = by_address_.find(thread.vm_address);
      if (known == by_address_.end() || !tried.insert(known->second).second) continue;
      if (compare_jvms(capture.identity, founder(known->second).identity) == Kinship::Same) return known->second;
    }
    return std::nullopt;
  }

  std::optional<std::size_t> same_pid(const Capture& capture) const {
    const auto known = by_pid_.find(capture.identity.pid.value_or(0));
    if (known == by_pid_.end() || !fits(capture, known->second)) return std::nullopt;
    return known->second;
  }

  std::optional<std::size_t> only_fit(const Capture& capture, std::size_t candidates) const {
    if (candidates > kMostJvmsToChooseFrom) return std::nullopt;
    std::optional<std::size_t> fit;
    for (std::size_t group = 0; group < candidates; ++group) {
      if (!fits(capture, group)) continue;
      if (fit) return std::nullopt;
      fit = group;
    }
    return fit;
  }

  void put(std::size_t index, std::optional<std::size_t> group) {
    const JvmIdentity& identity = captures_[index].identity;
    if (!group) {
      group = groups_.size();
      groups_.emplace_back();
      for (const ThreadIdentity& thread : identity.threads) {
        if (thread.vm_address != 0) by_address_[thread.vm_address] = *group;
      }
    }
    groups_[*group].push_back(index);
    if (identity.pid >= kLeastTellingPid) by_pid_[*identity.pid] = *group;
  }

  const std::vector<Capture>& captures_;
  std::vector<std::vector<std::size_t>> groups_;
  std::unordered_map<std::uint64_t, std::size_t> by_address_;
  std::unordered_map<std::int64_t, std::size_t> by_pid_;
};

}  // namespace

std::vector<std::vector<std::size_t>> group_by_jvm(const std::vector<Capture>& captures) {
  return JvmSorter(captures).sort();
}

}  // namespace dumpsleuth
