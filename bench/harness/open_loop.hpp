// Requests that arrive at set times, however the pool is coping. Each is timed from when it was
// due, so a pool that holds up the sender is charged for every request that this makes late.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>

#include "harness/row.hpp"
#include "harness/tally.hpp"

namespace bench {

// Alone on its cache lines, so that the workers' notes do not slow each other or the sender.
struct alignas(separate_cache_lines) request {
  std::uint64_t number = 0;
  std::uint64_t steps = 0;
  std::chrono::steady_clock::time_point finished{};

  void serve();
};

// The sender keeps time by spinning, so one core is its own.
constexpr std::size_t cores_beside_sender(std::size_t cpus) { return cpus > 1 ? cpus - 1 : 1; }

// `send` must make the pool call serve() once. Gives microseconds per request; the figure is p99.
measurement time_open_loop(const settings& chosen, const std::function<void(request&)>& send);

}  // namespace bench
