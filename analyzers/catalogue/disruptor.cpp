#include <array>

#include "analyzers/catalogue/libraries.h"

namespace dumpsleuth {
namespace {

constexpr auto kDisruptorPackages = std::to_array<std::string_view>({"com.lmax.disruptor."});

constexpr auto kDisruptorMarks = std::to_array<Mark>({
    {Meaning::AwaitsWork, {"ProcessingSequenceBarrier", "waitFor"}},
    {Meaning::AwaitsRoom, {"MultiProducerSequencer", "next"}},
    {Meaning::AwaitsRoom, {"SingleProducerSequencer", "next"}},
    {Meaning::Polls, {"MultiProducerSequencer", "next"}},
    {Meaning::Polls, {"SingleProducerSequencer", "next"}},
    {Meaning::HasNoDeadline, {"MultiProducerSequencer", "next"}},
    {Meaning::HasNoDeadline, {"SingleProducerSequencer", "next"}},
});

}  // namespace

constexpr Library kDisruptor{.name = "Disruptor", .packages = kDisruptorPackages, .marks = kDisruptorMarks};

}  // namespace dumpsleuth
