// What the profiler costs with tasks of 1 µs. Each row is a ratio of two times from one process.
#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <random>
#include <skua/mutex.hpp>
#include <skua/profiler.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/measure.hpp"
#include "workloads/adapter.hpp"
#include "workloads/kernels.hpp"

namespace bench {

template <class Pool>
concept has_profiler = adapter<Pool> && Pool::is_seen_by_profiler;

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

// Each of these three does the work `size` times, and returns that count.
template <adapter Pool, class Work>
std::uint64_t execute_each(Pool& pool, std::uint64_t size, const Work& work) {
  const tally finished;
  for (std::uint64_t number = 1; number <= size; ++number) {
    pool.execute([&work, number] {
      work();
      tally::add(number);
    });
  }
  return finish(pool, finished, size);
}

// The newest result is awaited first, so that the waiter sleeps. One that kept pace with the
// workers would take a CPU from them now and then, which changes the time more than a recording.
template <adapter Pool, class Work>
std::uint64_t submit_each(Pool& pool, std::uint64_t size, const Work& work) {
  std::vector<decltype(pool.submit(value_task()))> results;
  results.reserve(size);
  for (std::uint64_t number = 1; number <= size; ++number) {
    results.push_back(pool.submit([&work, number] {
      work();
      return number;
    }));
  }
  std::uint64_t sum = 0;
  for (; !results.empty(); results.pop_back()) {
    sum += results.back().get();
  }
  check_equal("sum of the results", sum, sum_up_to(size));
  return size;
}

template <has_fork_join Pool, class Work>
std::uint64_t fork_leaves(Pool& pool, std::uint64_t size, const Work& work) {
  if (size == 1) {
    work();
    return 1;
  }
  const auto [left, right] =
      pool.fork_join([&] { return fork_leaves(pool, size / 2, work); },
                     [&] { return fork_leaves(pool, size - size / 2, work); });
  return left + right;
}

inline auto microsecond_of_work() {
  return [steps = steps_for(1000)] { work_for(steps); };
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

// round(pool, size, work) while a recording runs, over the same with none.
template <has_profiler Pool, class Round>
measurement recording_cost(const settings& chosen, std::uint64_t round_size, const Round& round) {
  const auto work = microsecond_of_work();
  Pool pool({.workers = chosen.workers});
  const auto timed = [&](double length) {
    settings longer = chosen;
    longer.min_time *= length;
    const auto once = [&](std::uint64_t size) { return round(pool, size, work); };
    return time_rounds(longer, round_size, once).figure;
  };
  const auto recorded = [&] {
    const scratch_recording recording;
    return timed(5);  // long enough, by default, to take in a rewrite of the file
  };
  return time_ratio(7, [&] { return timed(2); }, recorded);
}

constexpr row recording_row(std::string_view name, std::string_view about) {
  return {name, unit::share, "unrecorded", at_most(1.05), about};
}

struct profile_on {
  static constexpr row info =
      recording_row("profile-on", "Tasks of 1 µs from an outside thread, while a recording runs");

  template <has_profiler Pool>
  static measurement run(const settings& chosen) {
    return recording_cost<Pool>(chosen, 20'000, [](Pool& pool, auto size, const auto& work) {
      return execute_each(pool, size, work);
    });
  }
};

struct profile_futures {
  static constexpr row info =
      recording_row("profile-futures", "As profile-on, with 1,000 futures at a time");

  template <has_profiler Pool>
  static measurement run(const settings& chosen) {
    return recording_cost<Pool>(chosen, 1000, [](Pool& pool, auto size, const auto& work) {
      return submit_each(pool, size, work);
    });
  }
};

struct profile_forks {
  static constexpr row info =
      recording_row("profile-forks", "As profile-on, with the leaves of a fork-join tree");

  template <has_profiler Pool>
  static measurement run(const settings& chosen) {
    return recording_cost<Pool>(chosen, 20'000, [](Pool& pool, auto size, const auto& work) {
      const auto leaves = pool.fork_root([&] { return fork_leaves(pool, size, work); });
      check_equal("leaves", leaves, size);
      return leaves;
    });
  }
};

// All that one program can leave out: skua::mutex, and whatever a recording leaves behind. The
// scheduler's tests for an observer are on both sides, and docs/recording.md counts them.
struct profile_off {
  static constexpr row info{"profile-off", unit::share, "std::mutex", at_most(1.01),
                            "Tasks of 1 µs that take a skua::mutex, after a recording has ended"};

  template <has_profiler Pool>
  static measurement run(const settings& chosen) {
    const auto timed = [&]<class Mutex>(Pool& pool) {
      const auto locked = [work = microsecond_of_work()] {
        static constinit thread_local Mutex own;
        const std::scoped_lock lock(own);
        work();
      };
      const auto round = [&](std::uint64_t size) { return execute_each(pool, size, locked); };
      return time_rounds(chosen, 20'000, round).figure;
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
