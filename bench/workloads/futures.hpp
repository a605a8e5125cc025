// Tasks whose results an outside thread waits for.
#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

#include "harness/measure.hpp"
#include "workloads/adapter.hpp"

namespace bench {

struct number_task {
  std::uint64_t number;

  std::uint64_t operator()() const { return number; }
};

// Times submit_and_sum(sink, size), which gets the numbers 1 to `size` back through futures.
template <adapter Pool, class Body>
measurement time_futures(const settings& chosen, const Body& submit_and_sum) {
  Pool pool(pool_shape{.workers = chosen.workers});
  return time_rounds(chosen, 1000, [&](std::uint64_t size) {
    std::uint64_t sum = 0;
    burst(pool, [&](auto& sink) { sum = submit_and_sum(sink, size); });
    check_equal("sum of the results", sum, sum_up_to(size));
    return size;
  });
}

struct futures {
  static constexpr row info{"futures", unit::nanoseconds, "task", times_faster(8),
                            "Submit 1,000 tasks, then get each result"};

  template <adapter Pool>
  static measurement run(const settings& chosen) {
    return time_futures<Pool>(chosen, [](auto& sink, std::uint64_t size) {
      std::vector<decltype(submit(sink, number_task{}))> results;
      results.reserve(size);
      for (std::uint64_t number = 1; number <= size; ++number) {
        results.push_back(submit(sink, number_task{number}));
      }
      std::uint64_t sum = 0;
      for (auto& result : results) {
        sum += result.get();
      }
      return sum;
    });
  }
};

struct round_trip {
  static constexpr row info{"round-trip", unit::nanoseconds, "trip", times_faster(10),
                            "Submit a task and get its result, in a loop"};

  template <adapter Pool>
  static measurement run(const settings& chosen) {
    return time_futures<Pool>(chosen, [](auto& sink, std::uint64_t size) {
      std::uint64_t sum = 0;
      for (std::uint64_t number = 1; number <= size; ++number) {
        sum += submit(sink, number_task{number}).get();
      }
      return sum;
    });
  }
};

struct then {
  static constexpr row info{"then", unit::nanoseconds, "link", times_faster(2),
                            "A chain of 1,000 continuations"};

  template <has_continuations Pool>
  static measurement run(const settings& chosen) {
    Pool pool(pool_shape{.workers = chosen.workers});
    return time_rounds(chosen, 1000, [&](std::uint64_t size) {
      const auto increment = [](std::uint64_t value) { return value + 1; };
      check_equal("value at the end of the chain", pool.chain(size, increment), size);
      return size;
    });
  }
};

struct when_all {
  static constexpr row info{"when-all", unit::nanoseconds, "input", times_faster(2),
                            "1,000 tasks, and a continuation of them all"};

  template <has_fan_in Pool>
  static measurement run(const settings& chosen) {
    Pool pool(pool_shape{.workers = chosen.workers});
    return time_rounds(chosen, 1000, [&](std::uint64_t size) {
      const auto input = [](std::uint64_t number) { return number; };
      const auto add_up = [](const std::vector<std::uint64_t>& values) {
        return std::reduce(values.begin(), values.end());
      };
      check_equal("sum of the inputs", pool.gather(size, input, add_up), sum_up_to(size));
      return size;
    });
  }
};

}  // namespace bench
