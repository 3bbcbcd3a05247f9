#include <array>

#include "analyzers/catalogue/libraries.h"

namespace dumpsleuth {
namespace {

constexpr auto kNettyPackages = std::to_array<std::string_view>({"io.netty.", "org.jboss.netty."});

constexpr auto kNettyMarks = std::to_array<Mark>({
    {Meaning::AwaitsWork, {"SingleThreadEventExecutor", "takeTask"}},
    {Meaning::AwaitsWork, {"HashedWheelTimer$Worker", "waitForNextTick"}},
    {Meaning::AwaitsWork, {"Native", "epollWait"}},
    {Meaning::AwaitsWork, {"Native", "epollWait0"}},
    {Meaning::AwaitsWork, {"Native", "keventWait"}},
    {Meaning::AwaitsWork, {"Native", "ioUringEnter"}},
    {Meaning::RunsEventLoop, {"NioEventLoop", "run"}},
    {Meaning::RunsEventLoop, {"EpollEventLoop", "run"}},
    {Meaning::RunsEventLoop, {"KQueueEventLoop", "run"}},
    {Meaning::RunsEventLoop, {"SingleThreadIoEventLoop", "run"}},
    {Meaning::RunsEventLoop, {"DefaultEventLoop", "run"}},
    {Meaning::RunsEventLoop, {"AbstractNioSelector", "run"}},
});

}  // namespace

constexpr Library kNetty{
    .name = "Netty", .packages = kNettyPackages, .marks = kNettyMarks, .server_channel_field = "acceptedAddress"};

}  // namespace dumpsleuth
