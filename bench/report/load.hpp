#pragma once

#include <string>

#include "results/summary.hpp"

namespace bench::report {

// Reads a saved result from a file or a pipe. Every string in it is printable, and every number is
// small enough to compute with. What it throws names the file and the cause.
summary load(const std::string& path);

}  // namespace bench::report
