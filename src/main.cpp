#include "src/allocator.h"
#include "src/command_line.h"

int main(int argc, char** argv) {
  dumpsleuth::prepare_allocator();
  return dumpsleuth::run_command_line(argc, argv);
}
