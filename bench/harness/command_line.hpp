#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "harness/row.hpp"

namespace bench {

struct command_line {
  settings chosen;
  // Whether standard output was asked for in one of Google Benchmark's own formats.
  bool has_format = false;
  // The arguments for Google Benchmark, the program's name first.
  std::vector<std::string> forwarded;
};

// Ends the process after --help or a bad argument.
command_line parse_command_line(int argc, char** argv);

}  // namespace bench
