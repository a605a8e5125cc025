#pragma once

#include <span>

#include "harness/command_line.hpp"
#include "harness/contender.hpp"

namespace bench {

// Lets Google Benchmark choose and order the repetitions, shows progress, and stores each result
// in its cell. Returns false if an argument was bad, nothing matched or a repetition failed.
bool run_benchmarks(command_line arguments, std::span<contender> pools);

}  // namespace bench
