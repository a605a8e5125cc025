// Clocks, threads and memory. None of it depends on the pool, so it is compiled once.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "harness/row.hpp"
#include "results/quantile.hpp"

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

// The same for a program of a fixed size, which is warmed up whole. Gives microseconds per run.
measurement time_program(const settings& chosen, const std::function<void()>& run,
                         const untimed_steps& untimed = {});

measurement in_microseconds(const measurement& nanoseconds);

// Of all the threads of this process.
seconds cpu_time();

seconds thread_cpu_time();

// Resident memory that no file backs.
double resident_bytes();

// Calls produce(1) on this thread, and produce(2) to produce(count) on one new thread each.
void run_producers(std::size_t count, const std::function<void(std::uint64_t first)>& produce);

}  // namespace bench
