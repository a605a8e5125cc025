#pragma once

#include <span>

#include "harness/command_line.hpp"
#include "harness/contender.hpp"

namespace bench {

// Measures the cells that Google Benchmark's flags select, and hands the results to its reporters.
// Returns false if an argument was bad, nothing matched or a repetition failed.
bool run_benchmarks(command_line arguments, std::span<contender> pools);

}  // namespace bench
