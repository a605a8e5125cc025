// Clocks, memory and statistics. None of it depends on the pool, so it is compiled once.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "harness/row.hpp"

namespace bench {

// Does about `size` operations, checks the result, and returns how many it did.
using round_function = std::function<std::uint64_t(std::uint64_t size)>;

// Run around each round with the clocks stopped, and given its size. Either may be empty.
struct untimed_steps {
  using step = std::function<void(std::uint64_t size)>;

  step before{};
  step after{};
};

// Warms up, then repeats the round for the minimum time. Gives nanoseconds per operation.
measurement time_rounds(const settings& chosen, std::uint64_t size, const round_function& round,
                        const untimed_steps& untimed = {});

measurement in_microseconds(const measurement& nanoseconds);

// Of all the threads of this process.
seconds cpu_time();

// Resident memory that no file backs.
double resident_bytes();

// The value that `share` of the others are below, interpolated. There must be at least one.
double quantile(std::vector<double> values, double share);

}  // namespace bench
