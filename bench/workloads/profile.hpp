// What the profiler costs with tasks of 1 µs. Each row is a ratio of two times from one process.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <mutex>
#include <random>
#include <skua/mutex.hpp>
#include <skua/profiler.hpp>
#include <string>
#include <utility>
#include <vector>

#include "harness/measure.hpp"
#include "workloads/adapter.hpp"

namespace bench {

template <class Pool>
concept has_profiler = adapter<Pool> && Pool::is_seen_by_profiler;

// A fixed amount of work, as a task that watched the clock would hide time that it lost.
class microsecond_of_work {
 public:
  microsecond_of_work() {
    constexpr std::uint64_t trial = 10'000;
    auto best = std::chrono::nanoseconds::max();
    for (int tries = 0; tries < 100; ++tries) {
      const auto start = std::chrono::steady_clock::now();
      multiply(trial);
      best = std::min<std::chrono::nanoseconds>(best, std::chrono::steady_clock::now() - start);
    }
    steps_ = trial * 1000 / static_cast<std::uint64_t>(std::max<std::int64_t>(1, best.count()));
  }

  void operator()() const { multiply(steps_); }

 private:
  [[gnu::noinline]] static void multiply(std::uint64_t steps) {
    volatile std::uint64_t opaque = steps;
    std::uint64_t value = opaque;
    for (; steps != 0; --steps) {
      value = (value * value) + 1;
    }
    opaque = value;
  }

  std::uint64_t steps_;
};

class scratch_recording {
 public:
  scratch_recording() { check_equal("recordings started", profiler_.recording() ? 1 : 0, 1); }
  scratch_recording(const scratch_recording&) = delete;
  scratch_recording& operator=(const scratch_recording&) = delete;

  ~scratch_recording() {
    profiler_.stop();
    std::filesystem::remove(path_);
  }

 private:
  std::filesystem::path path_ = std::filesystem::temp_directory_path() /
                                ("skua-bench-" + std::to_string(std::random_device()()) + ".json");
  skua::profiler profiler_{path_.string()};
};

// Nanoseconds per task.
template <adapter Pool, class Work>
double time_tasks(Pool& pool, const settings& chosen, const Work& work) {
  const auto round = [&](std::uint64_t size) {
    const tally finished;
    for (std::uint64_t number = 1; number <= size; ++number) {
      pool.execute([&work, number] {
        work();
        tally::add(number);
      });
    }
    return finish(pool, finished, size);
  };
  return time_rounds(chosen, 20'000, round).figure;
}

// The median of several turns. Each lies between two plain ones, which cancels a steady drift in
// the machine's speed.
template <class Plain, class Tested>
measurement time_ratio(int turns, const Plain& plain, const Tested& tested) {
  std::vector<double> ratios;
  for (double before = plain(); turns > 0; --turns) {
    const double with = tested();
    const double after = plain();
    ratios.push_back(2 * with / (std::exchange(before, after) + after));
  }
  return {quantile(ratios, 0.5)};
}

struct profile_on {
  static constexpr row info{"profile-on", unit::share, "unrecorded", at_most(1.05)};

  template <has_profiler Pool>
  static measurement run(const settings& chosen) {
    const microsecond_of_work work;
    Pool pool({.workers = chosen.workers});
    // Long enough, by default, to take in a rewrite of the file.
    settings longer = chosen;
    longer.min_time *= 6;
    const auto timed = [&] { return time_tasks(pool, longer, work); };
    return time_ratio(7, timed, [&] {
      const scratch_recording recorded;
      return timed();
    });
  }
};

// What can be left out within one program: each task takes a skua::mutex on a pool that was once
// recorded, against a std::mutex on one that never was. The scheduler's checks are on both sides.
struct profile_off {
  static constexpr row info{"profile-off", unit::share, "std::mutex", at_most(1.01)};

  template <has_profiler Pool>
  static measurement run(const settings& chosen) {
    const microsecond_of_work work;
    const auto timed = [&]<class Mutex>(Pool& pool) {
      return time_tasks(pool, chosen, [&] {
        static constinit thread_local Mutex own;
        const std::lock_guard lock(own);
        work();
      });
    };
    const auto plain = [&] {
      Pool pool({.workers = chosen.workers});
      return timed.template operator()<std::mutex>(pool);
    };
    return time_ratio(21, plain, [&] {
      Pool pool({.workers = chosen.workers});
      static_cast<void>(scratch_recording());
      return timed.template operator()<skua::mutex>(pool);
    });
  }
};

}  // namespace bench
