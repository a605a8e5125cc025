#pragma once

#include <span>

#include "harness/contender.hpp"

namespace bench {

// Runs up to each cell's planned repetitions, and shows progress. Returns false if any failed.
// The pools take turns within a row, because a machine's speed can drift within a minute.
bool measure_in_turns(std::span<contender> pools, const settings& chosen);

}  // namespace bench
