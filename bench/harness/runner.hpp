#pragma once

#include <span>

#include "harness/command_line.hpp"
#include "harness/plan.hpp"

namespace bench {

// Measures the cells that Google Benchmark's flags select, and hands the results to its reporters.
// `measured` brings the context, and gets the rows.
// Returns false if an argument was bad, nothing matched or a repetition failed.
bool run_benchmarks(command_line arguments, std::span<planned_row> plan, results& measured);

}  // namespace bench
