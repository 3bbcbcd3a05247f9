#include <array>

#include "analyzers/catalogue/libraries.h"

namespace dumpsleuth {
namespace {

constexpr auto kSpringPackages = std::to_array<std::string_view>({"org.springframework."});

constexpr auto kSpringMarks = std::to_array<Mark>({
    {Meaning::RunsTransaction, {"TransactionAspectSupport", "invokeWithinTransaction"}},
    {Meaning::RunsTransaction, {"TransactionTemplate", "execute"}},
    {Meaning::SuspendsTransaction, {"AbstractPlatformTransactionManager", "handleExistingTransaction"}},
});

}  // namespace

constexpr Library kSpring{.name = "Spring", .packages = kSpringPackages, .marks = kSpringMarks};

}  // namespace dumpsleuth
