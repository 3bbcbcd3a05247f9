#include "src/command_line.h"

#include <CLI/CLI.hpp>

namespace dumpsleuth {

int run_command_line(int argc, const char* const* argv) {
  CLI::App app("Proves why a JVM hangs.", "dumpsleuth");
  app.set_version_flag("--version", DUMPSLEUTH_VERSION);
  CLI11_PARSE(app, argc, argv);
  return 0;
}

}  // namespace dumpsleuth
