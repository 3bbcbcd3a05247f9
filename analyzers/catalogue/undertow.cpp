#include <array>

#include "analyzers/catalogue/libraries.h"

namespace dumpsleuth {
namespace {

constexpr auto kUndertowPackages = std::to_array<std::string_view>({"io.undertow.", "org.xnio.", "org.jboss.threads."});

constexpr auto kUndertowMarks = std::to_array<Mark>({
    {Meaning::AwaitsWork, {"EnhancedQueueExecutor$PoolThreadNode", "park"}},
    {Meaning::RunsTask, {"EnhancedQueueExecutor", "safeRun"}},
    {Meaning::RunsTask, {"EnhancedQueueExecutor$Task", "doRunWith"}},
    {Meaning::ServesRequest, {"Connectors", "executeRootHandler"}},
    {Meaning::RunsEventLoop, {"xnio.nio.WorkerThread", "run"}},
});

}  // namespace

constexpr Library kUndertow{.name = "Undertow", .packages = kUndertowPackages, .marks = kUndertowMarks};

}  // namespace dumpsleuth
