#include <array>

#include "analyzers/catalogue/libraries.h"

namespace dumpsleuth {
namespace {

constexpr auto kJettyPackages = std::to_array<std::string_view>({"org.eclipse.jetty."});

constexpr auto kJettyMarks = std::to_array<Mark>({
    {Meaning::AwaitsWork, {"QueuedThreadPool", "idleJobPoll"}},
    {Meaning::AwaitsWork, {"QueuedThreadPool$Runner", "idleJobPoll"}},
    {Meaning::AwaitsWork, {"ReservedThreadExecutor$ReservedThread", "reservedWait"}},
    {Meaning::AwaitsWork, {"ReservedThreadExecutor$ReservedThread", "waitForTask"}},
    {Meaning::RunsTask, {"QueuedThreadPool", "runJob"}},
    {Meaning::ServesRequest, {"jetty.server.Server", "handle"}},
});

}  // namespace

constexpr Library kJetty{.name = "Jetty", .packages = kJettyPackages, .marks = kJettyMarks};

}  // namespace dumpsleuth
