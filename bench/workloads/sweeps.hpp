// The submit rows again, with the size of a task, its captures or the producers varied.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "workloads/kernels.hpp"
#include "workloads/sizes.hpp"
#include "workloads/submit.hpp"

namespace bench {

inline constexpr std::array<std::size_t, 1> one_producer{1};
inline constexpr std::array<std::size_t, 1> no_work{0};

// As large as a tiny task.
class working_task {
 public:
  working_task(std::uint64_t number, std::uint64_t steps)
      : first_(number), second_(number), steps_(steps) {}

  void operator()() const {
    work_for(steps_);
    tally::add(2 * first_ - second_);
  }

 private:
  std::uint64_t first_;
  std::uint64_t second_;
  std::uint64_t steps_;
};

template <has_bursts Pool>
measurement time_working_tasks(const settings& chosen) {
  const pool_shape shape{.workers = chosen.workers, .producers = chosen.producers};
  if (chosen.task_ns == 0) {
    return time_submitting<Pool>(chosen, shape, 1'000'000);
  }
  // 25 ms of work for each core, and enough tasks that the last one's core is not alone for long.
  const std::uint64_t per_core = std::max<std::uint64_t>(25'000'000 / chosen.task_ns, 32);
  const std::uint64_t tasks = per_core * std::min(chosen.workers, chosen.cpus);
  return time_submitting<Pool>(chosen, shape, std::min<std::uint64_t>(tasks, 250'000),
                               submit_share<working_task, Pool>);
}

struct task_size {
  static constexpr std::array<std::size_t, 9> sizes{10,   30,     100,     300,      1000,
                                                    3000, 10'000, 100'000, 1'000'000};
  static constexpr std::array axes{axis{&parameters::task_ns, sizes},
                                   axis{&parameters::producers, one_producer}};
  static constexpr row info{"task-size",
                            unit::nanoseconds,
                            "task",
                            times_faster(2),
                            "Submit tasks that each do a fixed amount of work",
                            "openmp",
                            axes};

  template <has_bursts Pool>
  static measurement run(const settings& chosen) {
    return time_working_tasks<Pool>(chosen);
  }
};

struct producers {
  static constexpr std::array<std::size_t, 7> counts{1, 2, 4, 8, 16, 32, 64};
  static constexpr std::array axes{axis{&parameters::producers, counts},
                                   axis{&parameters::task_ns, no_work}};
  static constexpr row info{"producers",
                            unit::nanoseconds,
                            "task",
                            times_faster(2),
                            "Several threads submit 1,000,000 tiny tasks",
                            "",
                            axes};

  template <adapter Pool>
  static measurement run(const settings& chosen) {
    return time_working_tasks<Pool>(chosen);
  }
};

// Reads all that it captures, as a real task would.
template <std::size_t Bytes>
class wide_task {
 public:
  explicit wide_task(std::uint64_t number) { words_.fill(number); }

  // Out of line, so that every pool runs the same machine code.
  [[gnu::noinline]] void operator()() const {
    std::uint64_t sum = 0;
    for (const auto word : words_) {
      sum += word;
    }
    tally::add(sum / words_.size());
  }

 private:
  std::array<std::uint64_t, Bytes / sizeof(std::uint64_t)> words_;
};

struct capture {
  static constexpr std::array axes{axis{&parameters::capture_bytes, capture_sizes},
                                   axis{&parameters::producers, one_producer}};
  static constexpr row info{"capture",
                            unit::nanoseconds,
                            "task",
                            times_faster(2),
                            "Submit 200,000 tasks that only read their captures",
                            "openmp",
                            axes};

  template <has_bursts Pool>
  static measurement run(const settings& chosen) {
    const auto submitters = []<std::size_t... Place>(std::index_sequence<Place...>) {
      return std::array{&submit_share<wide_task<capture_sizes[Place]>, Pool>...};
    }(std::make_index_sequence<capture_sizes.size()>());
    const auto place =
        std::ranges::find(capture_sizes, chosen.capture_bytes) - capture_sizes.begin();
    return time_submitting<Pool>(chosen, {.workers = chosen.workers, .producers = chosen.producers},
                                 200'000, submitters.at(static_cast<std::size_t>(place)));
  }
};

}  // namespace bench
