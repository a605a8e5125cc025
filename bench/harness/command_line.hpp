#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "harness/row.hpp"

namespace bench {

struct command_line {
  settings chosen;
  // Empty for all of them.
  std::vector<std::string> pools;
  // Names of workloads and suites. Empty for the default.
  std::vector<std::string> workloads;
  // By the parameter's name. Empty where the workloads' own values stand.
  std::map<std::string_view, std::vector<std::size_t>> values;
  bool full = false;
  bool smoke = false;
  bool lists = false;
  // Whether standard output was asked for in one of Google Benchmark's own formats.
  bool has_format = false;
  // The arguments for Google Benchmark, the program's name first.
  std::vector<std::string> forwarded;
  // As they were typed, for the record.
  std::string arguments;
};

// Ends the process after --help or a bad argument.
command_line parse_command_line(int argc, char** argv);

}  // namespace bench
