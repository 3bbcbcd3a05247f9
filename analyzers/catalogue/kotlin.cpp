#include <array>

#include "analyzers/catalogue/libraries.h"

namespace dumpsleuth {
namespace {

constexpr auto kKotlinPackages = std::to_array<std::string_view>({"kotlin.", "kotlinx."});

constexpr auto kKotlinMarks = std::to_array<Mark>({
    {Meaning::AwaitsWork, {"CoroutineScheduler$Worker", "park"}},
    {Meaning::RunsTask, {"CoroutineScheduler", "runSafely"}},
    {Meaning::AwaitsResult, {"BlockingCoroutine", "joinBlocking"}},
    {Meaning::HasNoDeadline, {"BlockingCoroutine", "joinBlocking"}},
});

}  // namespace

constexpr Library kKotlin{.name = "Kotlin", .packages = kKotlinPackages, .marks = kKotlinMarks};

}  // namespace dumpsleuth
