// libFuzzer's entry points. The environment variable FUZZ_TARGET names the target.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "fuzz/mutations.h"
#include "fuzz/targets.h"

namespace dumpsleuth::fuzz {
namespace {

const Target& chosen_target() {
  static const char* const name = std::getenv("FUZZ_TARGET");  // NOLINT(concurrency-mt-unsafe): nothing sets it.
  for (const Target& target : targets()) {
    if (name != nullptr && target.name == name) return target;
  }
  throw std::invalid_argument("FUZZ_TARGET must name a target of fuzz/targets.cpp");
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t capacity);

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  chosen_target().run({data, size});
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t capacity, unsigned seed) {
  constexpr unsigned kMostChanges = 8;  // A run costs far more than a change, and most changes hit nothing.
  std::minstd_rand random(seed);
  if (random() % 4 == 0) return LLVMFuzzerMutate(data, size, capacity);
  std::string input(data, size);
  const auto mutate = chosen_target().is_text ? mutate_text : mutate_binary;
  for (auto changes = 1 + random() % kMostChanges; changes > 0; --changes) mutate(input, random);
  return input.copy(data, capacity);
}
// NOLINTEND(readability-identifier-naming)

}  // namespace dumpsleuth::fuzz
