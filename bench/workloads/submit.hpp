// How fast a pool takes and runs tasks that nobody waits for singly.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>

#include "harness/measure.hpp"
#include "workloads/adapter.hpp"

namespace bench {

// The numbers of the tasks that one producer submits.
struct share_of_tasks {
  std::uint64_t first;
  std::uint64_t last;
  std::uint64_t stride;
};

// Each task is a Task(number), or a Task(number, steps) if it does some work.
template <class Task, has_bursts Pool>
void submit_share(Pool& pool, share_of_tasks share, std::uint64_t steps) {
  burst(pool, [=](auto& sink) {
    for (auto number = share.first; number <= share.last; number += share.stride) {
      if constexpr (std::constructible_from<Task, std::uint64_t, std::uint64_t>) {
        sink.execute(Task(number, steps));
      } else {
        sink.execute(Task(number));
      }
    }
  });
}

// Outside threads share out `tasks` tasks and submit them as fast as they can.
template <has_bursts Pool>
measurement time_submitting(const settings& chosen, const pool_shape& shape, std::uint64_t tasks,
                            void (*submit)(Pool&, share_of_tasks,
                                           std::uint64_t) = submit_share<tiny_task, Pool>) {
  // With more workers than CPUs, some pools wake one for each task, at several microseconds a time.
  if (shape.workers > chosen.cpus) {
    tasks = std::min<std::uint64_t>(tasks, 100'000);
  }
  Pool pool(shape);
  return time_rounds(chosen, tasks, [&](std::uint64_t size) {
    const tally finished;
    run_producers(shape.producers, [&](std::uint64_t first) {
      submit(pool, {first, size, shape.producers}, chosen.task_steps);
    });
    return finish(pool, finished, size);
  });
}

struct submit_1 {
  static constexpr row info{"submit-1",
                            unit::nanoseconds,
                            "task",
                            times_faster(5),
                            "One thread submits 1,000,000 tiny tasks",
                            "openmp"};

  template <has_bursts Pool>
  static measurement run(const settings& chosen) {
    return time_submitting<Pool>(chosen, {.workers = chosen.workers}, 1'000'000);
  }
};

struct submit_4 {
  static constexpr row info{"submit-4", unit::nanoseconds, "task", times_faster(2.5),
                            "Four threads submit 1,000,000 tiny tasks"};

  template <adapter Pool>
  static measurement run(const settings& chosen) {
    return time_submitting<Pool>(chosen, {.workers = chosen.workers, .producers = 4}, 1'000'000);
  }
};

// Producers outrun the pool, so they spend much of the time blocked on a full queue.
struct bounded {
  static constexpr row info{"bounded", unit::nanoseconds, "task", times_faster(2),
                            "Four threads submit to a queue that holds 1,024"};

  template <has_capacity Pool>
  static measurement run(const settings& chosen) {
    return time_submitting<Pool>(
        chosen, {.workers = chosen.workers, .producers = 4, .capacity = 1024}, 200'000);
  }
};

// submit-1 on a pool that starts with no threads.
struct elastic {
  static constexpr row info{"elastic", unit::nanoseconds, "task", times_faster(2),
                            "submit-1 on a pool that starts its threads on demand"};

  template <has_lazy_threads Pool>
  static measurement run(const settings& chosen) {
    return time_submitting<Pool>(chosen, {.workers = chosen.workers, .lazy = true}, 1'000'000);
  }
};

}  // namespace bench
