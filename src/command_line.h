#pragma once

namespace dumpsleuth {

// Runs the command that the arguments name, and returns the exit status.
int run_command_line(int argc, const char* const* argv);

}  // namespace dumpsleuth
