// A pool that is nearly always idle: how soon it wakes, and what its sleeping and spinning cost.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <thread>
#include <vector>

#include "harness/measure.hpp"
#include "workloads/adapter.hpp"

namespace bench {

// Submits one task per millisecond. Gives the median delay until a task starts, and the CPU time
// per task, both in microseconds.
template <adapter Pool>
measurement time_lone_tasks(const settings& chosen) {
  using clock = std::chrono::steady_clock;
  using microseconds = std::chrono::duration<double, std::micro>;
  static constexpr std::chrono::milliseconds gap{1};
  // Enough for a pool that adapts its spinning to notice the gaps.
  static constexpr std::size_t warm_up_tasks = 20;

  std::vector<double> delays;
  Pool pool(pool_shape{.workers = chosen.workers});
  const auto submit_slowly = [&](std::size_t tasks) {
    delays.assign(tasks, 0);
    const tally finished;
    for (std::size_t number = 1; number <= tasks; ++number) {
      pool.execute([delay = &delays[number - 1], number, submitted = clock::now()] {
        *delay = microseconds(clock::now() - submitted).count();
        tally::add(number);
      });
      std::this_thread::sleep_for(gap);
    }
    finish(pool, finished, tasks);
  };

  submit_slowly(warm_up_tasks);
  // A millisecond gives only one sample, so these rows take twice as long as the others.
  const auto tasks = std::max<std::size_t>(1, static_cast<std::size_t>(2 * chosen.min_time / gap));
  const auto cpu_start = cpu_time();
  submit_slowly(tasks);
  const microseconds cpu = cpu_time() - cpu_start;
  return {quantile(delays, 0.5), cpu.count() / static_cast<double>(tasks)};
}

struct cold_wake {
  static constexpr row info{"cold-wake", unit::microseconds, "wake", times_classic_at_most(1.15),
                            "From submitting to starting, after 1 ms idle"};

  template <adapter Pool>
  static measurement run(const settings& chosen) {
    return time_lone_tasks<Pool>(chosen);
  }
};

struct trickle {
  static constexpr row info{"trickle", unit::microseconds, "task cpu", times_classic_at_most(1.25),
                            "The CPU time of one task per millisecond"};

  template <adapter Pool>
  static measurement run(const settings& chosen) {
    return {time_lone_tasks<Pool>(chosen).cpu.value()};
  }
};

}  // namespace bench
