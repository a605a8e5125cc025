// How fast a pool takes and runs tasks that nobody waits for singly.
#pragma once

#include <cstdint>
#include <thread>
#include <vector>

#include "harness/measure.hpp"
#include "workloads/adapter.hpp"

namespace bench {

// Outside threads share out `tasks` tiny tasks and submit them as fast as they can.
template <has_bursts Pool>
measurement time_submitting(const settings& chosen, const pool_shape& shape, std::uint64_t tasks) {
  Pool pool(shape);
  return time_rounds(chosen, tasks, [&](std::uint64_t size) {
    const tally finished;
    const auto produce = [&pool, size, stride = shape.producers](std::uint64_t first) {
      burst(pool, [=](auto& sink) {
        for (auto number = first; number <= size; number += stride) {
          sink.execute(tiny_task(number));
        }
      });
    };
    {
      std::vector<std::jthread> others;
      for (std::uint64_t first = 2; first <= shape.producers; ++first) {
        others.emplace_back(produce, first);
      }
      produce(1);
    }
    return finish(pool, finished, size);
  });
}

struct submit_1 {
  static constexpr row info{"submit-1", unit::nanoseconds, "task", times_faster(5), "openmp"};

  template <has_bursts Pool>
  static measurement run(const settings& chosen) {
    return time_submitting<Pool>(chosen, {.workers = chosen.workers}, 1'000'000);
  }
};

struct submit_4 {
  static constexpr row info{"submit-4", unit::nanoseconds, "task", times_faster(2.5)};

  template <adapter Pool>
  static measurement run(const settings& chosen) {
    return time_submitting<Pool>(chosen, {.workers = chosen.workers, .producers = 4}, 1'000'000);
  }
};

// Producers outrun the pool, so they spend much of the time blocked on a full queue.
struct bounded {
  static constexpr row info{"bounded", unit::nanoseconds, "task", times_faster(2)};

  template <has_capacity Pool>
  static measurement run(const settings& chosen) {
    return time_submitting<Pool>(
        chosen, {.workers = chosen.workers, .producers = 4, .capacity = 1024}, 200'000);
  }
};

// submit-1 on a pool that starts with no threads.
struct elastic {
  static constexpr row info{"elastic", unit::nanoseconds, "task", times_faster(2)};

  template <has_lazy_threads Pool>
  static measurement run(const settings& chosen) {
    return time_submitting<Pool>(chosen, {.workers = chosen.workers, .lazy = true}, 1'000'000);
  }
};

}  // namespace bench
