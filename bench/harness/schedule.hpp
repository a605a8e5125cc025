#pragma once

#include <span>

#include "harness/plan.hpp"

namespace bench {

// Runs up to each cell's planned repetitions, and shows progress. Returns false if any failed.
// The pools take turns within a row, because a machine's speed can drift within a minute.
bool measure_in_turns(std::span<planned_row> plan);

}  // namespace bench
