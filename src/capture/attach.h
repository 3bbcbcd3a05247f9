#pragma once

#include <array>
#include <functional>
#include <string>
#include <string_view>

#include "src/capture/clock.h"
#include "src/capture/jvm.h"

namespace dumpsleuth::capture {

// An operation of HotSpot's attach protocol, and its arguments.
using Request = std::array<std::string_view, 4>;

// The JVM's answer. Starts its attach listener where that is needed and safe. `is_progressing` can extend the patience
// for work that sends nothing until it is done. Throws NoAnswer, or CaptureError.
std::string ask(const Jvm& jvm, const Request& request, Seconds patience,
                const std::function<bool()>& is_progressing = {});

}  // namespace dumpsleuth::capture
