// What a long queue costs, and whether its memory goes back to the system.
#pragma once

#include <cstdint>
#include <thread>

#include "harness/measure.hpp"
#include "workloads/adapter.hpp"
#include "workloads/gate.hpp"

namespace bench {

// Resident memory before and after a backlog was queued.
struct backlog_memory {
  std::uint64_t tasks;
  double before = 0;
  double peak = 0;
};

template <holds_backlog Pool>
backlog_memory queue_and_drain(Pool& pool, const settings& chosen) {
  backlog_memory memory{.tasks = 5'000'000 / chosen.shrink};
  const tally finished;
  burst(pool, [&](auto& sink) {
    const gate closed(sink, own_threads(pool, chosen.workers));
    memory.before = resident_bytes();
    for (std::uint64_t number = 1; number <= memory.tasks; ++number) {
      sink.execute(tiny_task(number));
    }
    memory.peak = resident_bytes();
    // A task that ran early would be missing from the peak.
    finished.check(0);
  });
  finish(pool, finished, memory.tasks);
  return memory;
}

struct backlog {
  static constexpr row info{"backlog", unit::bytes, "task", at_most(48),
                            "The memory of 5,000,000 queued tiny tasks"};

  template <holds_backlog Pool>
  static measurement run(const settings& chosen) {
    Pool pool(pool_shape{.workers = chosen.workers});
    const auto memory = queue_and_drain(pool, chosen);
    return {(memory.peak - memory.before) / static_cast<double>(memory.tasks)};
  }
};

struct release {
  static constexpr row info{"release", unit::share, "peak", at_most(1.0 / 3),
                            "What is still resident 2 s after that backlog has run"};

  template <holds_backlog Pool>
  static measurement run(const settings& chosen) {
    Pool pool(pool_shape{.workers = chosen.workers});
    const auto memory = queue_and_drain(pool, chosen);
    std::this_thread::sleep_for(seconds(2) / chosen.shrink);
    return {(resident_bytes() - memory.before) / (memory.peak - memory.before)};
  }
};

}  // namespace bench
