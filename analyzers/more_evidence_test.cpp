#include <algorithm>
#include <bit>
#include <random>

#include "testing/catch.h"
#include "testing/incidents.h"
#include "testing/outcome.h"

// More evidence never makes the answer worse: a property of all subsets of an incident's captures, in any order.
namespace dumpsleuth::testing {
namespace {

struct Answer {
  std::string text;
  bool is_error = false;
  bool is_firm = false;  // An error that is proven, or has lasted.
  Verdict verdict = Verdict::Inconclusive;
  bool is_proven = false;
};

// Bit 0 of `subset` is the first dump, and the bit after the last dump's is the heap.
Answer answer_from(Evidence& all, unsigned subset, std::mt19937* shuffler) {
  Evidence some;
  for (std::size_t dump = 0; dump < all.dumps.size(); ++dump) {
    if ((subset >> dump & 1) != 0) some.dumps.push_back(all.dumps[dump]);
  }
  if (shuffler != nullptr) {
    std::ranges::reverse(some.dumps);
    if (some.dumps.size() > 2) std::swap(some.dumps[0], some.dumps[(*shuffler)() % some.dumps.size()]);
  }
  const bool has_heap = subset >> all.dumps.size() != 0;
  if (has_heap) some.heaps.swap(all.heaps);
  const Analysis analysis = analyze(some);
  Answer answer{outcome(analysis), analysis.has_error()};
  answer.verdict = analysis.verdict;
  answer.is_proven = analysis.certainty == Certainty::Proven;
  for (const Finding& finding : analysis.findings) answer.text += " " + finding.fingerprint;
  if (answer.is_error) {
    const Sign sign = analysis.findings.front().sign;
    answer.is_firm = answer.is_proven || sign == Sign::Lasted || sign == Sign::LastedWithOthersBehind;
  }
  if (has_heap) some.heaps.swap(all.heaps);
  return answer;
}

// Returns how many subsets gave a firm error.
template <typename MayProve>
int check_subsets(Evidence evidence, std::mt19937& random, MayProve may_prove) {
  const std::size_t files = evidence.dumps.size() + evidence.heaps.size();
  std::vector<Answer> answers(1);
  for (unsigned subset = 1; subset < 1U << files; ++subset) {
    const Answer answer = answer_from(evidence, subset, nullptr);
    INFO("files " << fmt::format("{:b}", subset) << ": " << answer.text);
    if (answer.is_proven) CHECK(may_prove(answer.verdict));
    if (std::popcount(subset % (1U << evidence.dumps.size())) > 1) {
      CHECK(answer_from(evidence, subset, &random).text == answer.text);
    }
    for (std::size_t file = 0; file < files; ++file) {
      if ((subset >> file & 1) == 0) continue;
      const Answer& fewer = answers[subset ^ 1U << file];
      INFO("without file " << file << ": " << fewer.text);
      // Dumps may not show who has a pool's loans, and the heap that they are at work.
      const bool finds_holders_at_work = file == evidence.dumps.size() && fewer.verdict == Verdict::Inconclusive &&
                                         answer.verdict == Verdict::Starvation;
      if (fewer.is_firm && !finds_holders_at_work) CHECK(answer.is_error);
    }
    answers.push_back(answer);
  }
  return std::ranges::count_if(answers, &Answer::is_firm);
}

TEST_CASE("no choice or order of an incident's files takes back a firm error, or proves what is not so") {
  std::mt19937 random(2027);
  int firm = 0;
  for (const std::string_view collection : {"hangs", "incidents"}) {
    for (const std::string& folder : incident_folders(collection)) {
      // The lab's incidents are many and much alike, and have one dump each.
      if (collection == "incidents" && random() % 5 != 0) continue;
      INFO(folder);
      const std::string truth = truth_in(folder)["verdict"];
      firm += check_subsets(open_evidence(captures_of(folder)), random,
                            [&](Verdict verdict) { return to_string(verdict) == truth; });
    }
  }
  CHECK(firm > 50);
}

struct Plot {
  Cast hung;
  std::string objects;
  bool is_for_good = false;
};

std::vector<Plot> plots() {
  const Actor waiter = Actor("web", kEntersMonitor, "shop.Rates.of", kInRequest).on("rates");
  const Actor holder = Actor("reload", kReadsSocket, "shop.Rates.fetch", kInExecutor).holds("rates");
  const Actor other = Actor("reload", kEntersMonitor, "shop.Stock.move", kInExecutor).on("stock").holds("rates");
  return {{holder},
          {holder + many(3, waiter)},
          {many(4, Actor("web", kAwaitsLatch, "shop.Prices.of", kInRequest))},
          {other + waiter.holds("stock"), "", true},
          {Actor("web", kBorrows, "shop.Orders.place(connection)", kInRequest), pool_lending({"connection"}, 1), true}};
}

TEST_CASE("the same holds wherever in a series a hang begins and ends, and whenever the heap is taken") {
  std::mt19937 random(2027);
  const std::vector<Plot> all = plots();
  int firm = 0;
  for (std::size_t round = 0; round < 30; ++round) {
    const Plot& plot = all[round % all.size()];
    const int step = random() % 2 == 0 ? 6 : 31;
    const int begin = step * static_cast<int>(random() % 3);
    const int end = plot.is_for_good ? INT32_MAX : begin + step * static_cast<int>(1 + random() % 4);
    const int heap_second = step * static_cast<int>(random() % 5) - 1;
    const auto is_hung_at = [&](int second) { return second >= begin && second < end; };
    const auto cast_at = [&](int second) {
      Cast cast;
      for (const Actor& actor : plot.hung.actors) {
        const Actor rests = Actor(actor.name(), kAwaitsTask, "", kInExecutor).has_used(second < begin ? 10 : 90);
        cast.actors.push_back(is_hung_at(second) ? actor : rests);
      }
      return cast;
    };
    StagedJvm jvm = StagedJvm().heap_at(heap_second, cast_at(heap_second), is_hung_at(heap_second) ? plot.objects : "");
    for (int look = 0; look < 4; ++look) jvm = jvm.then(look * step, cast_at(look * step));
    INFO("plot " << round % all.size() << ", dumps every " << step << " s, hung from " << begin << " to " << end
                 << ", heap at " << heap_second);
    firm += check_subsets(jvm.evidence(), random, [&](Verdict verdict) {
      return verdict == Verdict::Healthy || (plot.is_for_good && verdict == Verdict::Deadlock);
    });
  }
  CHECK(firm > 200);
}

}  // namespace
}  // namespace dumpsleuth::testing
