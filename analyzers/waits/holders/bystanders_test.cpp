#include "testing/catch.h"
#include "testing/outcome.h"

namespace dumpsleuth::testing {
namespace {

// Each borrower has a cart, and the last but one a box. `cart` gives the fields of each, with {0} for the next number.
StagedJvm crowd_of(int size, std::string_view cart, const std::string& more) {
  Cast cast = Actor("audit", kSleeps, "shop.Audit.check:9(report)", kInExecutor);
  std::string objects = pool_lending({"connection"}, 1) + "report shop.Report; box shop.Box;";
  for (int number = 0; number < size; ++number) {
    const bool is_odd_one = number == size - 2;
    cast.actors.emplace_back(fmt::format("{}-{}", is_odd_one ? "odd" : "web", number), kBorrows,
                             fmt::format("shop.Orders.place:30(cart{}{})", number, is_odd_one ? ",box" : ""),
                             kInRequest);
    objects += fmt::format("cart{} shop.Cart {};", number, fmt::format(fmt::runtime(cart), number + 1));
  }
  return StagedJvm(cast).heap(objects + more);
}

TEST_CASE("thousands of bystanders change no loan's holder") {
  const auto [cart, more, expected] = GENERATE(table<std::string, std::string, std::string>({
      {"size=0", "box open=inner; inner shop.Box open=connection", "deadlock proven [odd-*]"},
      {"next=cart{0}", "box open=connection", "deadlock proven [odd-*]"},
      {"size=0", "box open=connection; report of=a; a shop.Box in=connection", "saturation warning [audit]"},
      {"size=0", "box open=connection; static shop.Registry ALL=box", "leak error []"},
      {"shop=registry", "registry shop.Registry all=connection", "leak error []"},
      {"size=0", "", "leak proven []"},
  }));
  CAPTURE(cart, more);
  CHECK(outcome(crowd_of(20, cart, more)) == expected);
  CHECK(outcome(crowd_of(2'100, cart, more)) == expected);
}

}  // namespace
}  // namespace dumpsleuth::testing
