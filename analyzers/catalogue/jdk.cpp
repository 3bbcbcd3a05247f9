#include <array>

#include "analyzers/catalogue/libraries.h"

// With Android's own, and the copies of these classes that libraries carry.
namespace dumpsleuth {
namespace {

constexpr auto kJdkMarks = std::to_array<Mark>({
    {Meaning::TakesFromQueue, {"ThreadPoolExecutor", "getTask"}},
    {Meaning::AwaitsWork, {"ForkJoinPool", "awaitWork"}},
    {Meaning::AwaitsWork, {"ForkJoinPool", "idleAwaitWork"}},
    {Meaning::AwaitsWork, {"ReferenceQueue", "remove"}},
    {Meaning::AwaitsWork, {"Reference", "waitForReferencePendingList"}},
    {Meaning::AwaitsWork, {"Reference", "tryHandlePending"}},
    {Meaning::AwaitsWork, {"Reference$ReferenceHandler", "run"}},
    {Meaning::AwaitsWork, {"Poller", "pollLoop"}},
    {Meaning::AwaitsWork, {"Poller", "pollerLoop"}},
    {Meaning::AwaitsWork, {"Poller", "subPollerLoop"}},
    {Meaning::AwaitsWork, {"EPollPort$EventHandlerTask", "poll"}},
    {Meaning::AwaitsWork, {"LinuxWatchService", "poll"}},
    {Meaning::AwaitsWork, {"AbstractWatchService", ""}},
    {Meaning::AwaitsWork, {"VirtualThread", "takeVirtualThreadListToUnblock"}},
    {Meaning::AwaitsWork, {"DelayScheduler", "loop"}},
    {Meaning::AwaitsWork, {"EventQueue", "getNextEvent"}},
    {Meaning::AwaitsWork, {"ProcessHandleImpl", "waitForProcessExit0"}},
    {Meaning::AwaitsWork, {"UNIXProcess", "waitForProcessExit"}},
    {Meaning::AwaitsWork, {"MessageQueue", "nativePollOnce"}},
    {Meaning::RunsTask, {"ThreadPoolExecutor", "runWorker"}},
    {Meaning::RunsTask, {"ThreadPoolExecutor$Worker", "runTask"}},
    {Meaning::RunsTask, {"ForkJoinTask", "doExec"}},
    {Meaning::RunsTask, {"ThreadPerTaskExecutor$TaskRunner", "run"}},
    {Meaning::RunsTask, {"ThreadPerTaskExecutor$ThreadBoundFuture", "run"}},
    {Meaning::Exits, {"java.lang.Shutdown", ""}},
    {Meaning::RunsPeriodicTask, {"FutureTask", "runAndReset"}},
    {Meaning::RunsPeriodicTask, {"TimerThread", "mainLoop"}},
    {Meaning::ServesRequest, {"HttpServlet", "service"}},
    {Meaning::ServesRequest, {"ServerImpl$Exchange", "run"}},
    {Meaning::ServesRequest, {"UnicastServerRef", "dispatch"}},
    {Meaning::AwaitsUserInterface, {"EventQueue", "invokeAndWait"}},
    {Meaning::AwaitsUserInterface, {"PlatformImpl", "runAndWait"}},
    {Meaning::RunsEventLoop, {"HttpClientImpl$SelectorManager", "run"}},
    {Meaning::RunsEventLoop, {"ServerImpl$Dispatcher", "run"}},
    {Meaning::RunsUserInterface, {"EventDispatchThread", "run"}},
    {Meaning::RunsUserInterface, {"ActivityThread", "main"}},
    {Meaning::RunsUserInterface, {"InvokeLaterDispatcher$Future", "run"}},
});

}  // namespace

constexpr Library kJdk{.name = "the JDK", .marks = kJdkMarks};

}  // namespace dumpsleuth
