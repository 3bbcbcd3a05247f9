#include "src/command_line.h"

int main(int argc, char** argv) { return dumpsleuth::run_command_line(argc, argv); }
