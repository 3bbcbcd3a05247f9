#include "analyzers/scene/dump_order.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "analyzers/scene/same_jvm.h"

namespace dumpsleuth {
namespace {

struct Moment {
  const ThreadDump* dump = nullptr;
  JvmIdentity identity;
  std::optional<double> seconds;  // On a clock that the series shares.
};

// jstack prints local time and Thread.dump_to_file UTC. Zones differ by multiples of half an hour, and dumps that are
// given together are seldom a quarter of an hour apart, so that much is taken off the least gap between two dialects.
double zone_offset(const std::vector<double>& reference, const std::vector<double>& other) {
  constexpr double kHalfHour = 1800;
  const auto [first, last] = std::minmax_element(reference.begin(), reference.end());
  const auto [other_first, other_last] = std::minmax_element(other.begin(), other.end());
  const double gap = std::max(*other_first - *last, 0.0) - std::max(*first - *other_last, 0.0);
  return std::abs(gap) < 1.5 * kHalfHour ? 0 : std::round(gap / kHalfHour) * kHalfHour;
}

void read_clocks(std::vector<Moment>& moments) {
  std::map<std::string_view, std::vector<double>> by_dialect;
  for (const Moment& moment : moments) {
    if (moment.dump->epoch_seconds) by_dialect[moment.dump->dialect].push_back(*moment.dump->epoch_seconds);
  }
  std::map<std::string_view, double> offsets;
  for (const auto& [dialect, times] : by_dialect) offsets[dialect] = zone_offset(by_dialect.begin()->second, times);
  for (Moment& moment : moments) {
    if (moment.dump->epoch_seconds) moment.seconds = *moment.dump->epoch_seconds - offsets[moment.dump->dialect];
  }
}

// Those that have no clock keep their places.
void sort_by_clock(std::vector<Moment>& moments) {
  std::vector<std::size_t> places;
  std::vector<Moment> timed;
  for (std::size_t place = 0; place < moments.size(); ++place) {
    if (!moments[place].seconds) continue;
    places.push_back(place);
    timed.push_back(std::move(moments[place]));
  }
  std::stable_sort(timed.begin(), timed.end(), [](const Moment& a, const Moment& b) { return a.seconds < b.seconds; });
  for (std::size_t at = 0; at < timed.size(); ++at) moments[places[at]] = std::move(timed[at]);
}

// Moves each dump ahead of those that it precedes. Many pairs have no known order, so this is no ordinary sort.
template <typename Precedes>
void move_ahead(std::vector<Moment>& moments, const Precedes& precedes) {
  constexpr std::size_t kUndecidedPassed = 8;
  constexpr std::size_t kMostPlaces = 1000;
  for (std::size_t at = 1; at < moments.size(); ++at) {
    std::size_t place = at;
    for (std::size_t other = at; other-- > 0 && place - other <= kUndecidedPassed && at - other <= kMostPlaces;) {
      if (precedes(moments[other], moments[at])) break;
      if (precedes(moments[at], moments[other])) place = other;
    }
    std::rotate(moments.begin() + place, moments.begin() + at, moments.begin() + at + 1);
  }
}

}  // namespace

void put_in_order(std::vector<const ThreadDump*>& series) {
  if (series.size() < 2) return;
  std::vector<Moment> moments;
  moments.reserve(series.size());
  for (const ThreadDump* dump : series) moments.push_back({dump, identity_of(*dump)});
  read_clocks(moments);
  sort_by_clock(moments);
  move_ahead(moments, [](const Moment& a, const Moment& b) {
    if (was_taken_before(a.identity, b.identity)) return true;
    if (was_taken_before(b.identity, a.identity)) return false;
    if (a.seconds && b.seconds && a.seconds != b.seconds) return a.seconds < b.seconds;
    return seems_taken_before(a.identity, b.identity) && !seems_taken_before(b.identity, a.identity);
  });
  std::transform(moments.begin(), moments.end(), series.begin(), [](const Moment& moment) { return moment.dump; });
}

}  // namespace dumpsleuth
