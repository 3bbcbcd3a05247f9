#include <array>

#include "analyzers/catalogue/libraries.h"

namespace dumpsleuth {
namespace {

constexpr auto kDubboPackages = std::to_array<std::string_view>({"org.apache.dubbo.", "com.alibaba.dubbo."});

constexpr auto kDubboMarks = std::to_array<Mark>({
    {Meaning::RunsTask, {"ChannelEventRunnable", "run"}},
    {Meaning::ServesRequest, {"HeaderExchangeHandler", "handleRequest"}},
});

}  // namespace

constexpr Library kDubbo{.name = "Dubbo", .packages = kDubboPackages, .marks = kDubboMarks};

}  // namespace dumpsleuth
