#include <array>

#include "analyzers/catalogue/libraries.h"

namespace dumpsleuth {
namespace {

constexpr auto kTomcatPackages =
    std::to_array<std::string_view>({"org.apache.tomcat.", "org.apache.catalina.", "org.apache.coyote."});

constexpr auto kTomcatMarks = std::to_array<Mark>({{Meaning::ServesRequest, {"CoyoteAdapter", "service"}}});

}  // namespace

constexpr Library kTomcat{.name = "Tomcat", .packages = kTomcatPackages, .marks = kTomcatMarks};

}  // namespace dumpsleuth
