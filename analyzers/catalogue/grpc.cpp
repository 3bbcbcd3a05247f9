#include <array>

#include "analyzers/catalogue/libraries.h"

namespace dumpsleuth {
namespace {

constexpr auto kGrpcPackages = std::to_array<std::string_view>({"io.grpc."});

constexpr auto kGrpcMarks = std::to_array<Mark>({
    {Meaning::ServesRequest, {"ServerCallImpl$ServerStreamListenerImpl", "halfClosed"}},
    {Meaning::AwaitsResult, {"ClientCalls", "blockingUnaryCall"}},
});

}  // namespace

constexpr Library kGrpc{.name = "gRPC", .packages = kGrpcPackages, .marks = kGrpcMarks};

}  // namespace dumpsleuth
