#include <array>

#include "analyzers/catalogue/libraries.h"

namespace dumpsleuth {
namespace {

constexpr auto kWebLogicPackages = std::to_array<std::string_view>({"weblogic."});

constexpr auto kWebLogicMarks = std::to_array<Mark>({
    {Meaning::AwaitsWork, {"ExecuteThread", "waitForRequest"}},
    {Meaning::RunsTask, {"ExecuteThread", "execute"}},
    {Meaning::ServesRequest, {"WebAppServletContext", "invokeServlet"}},
});

}  // namespace

constexpr Library kWebLogic{.name = "WebLogic", .packages = kWebLogicPackages, .marks = kWebLogicMarks};

}  // namespace dumpsleuth
