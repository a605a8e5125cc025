// Parallel loops, called one after another from an outside thread. No pool is given a grain size.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "harness/measure.hpp"
#include "workloads/adapter.hpp"
#include "workloads/kernels.hpp"

namespace bench {

template <has_loops Pool>
measurement time_even_loops(const settings& chosen, std::size_t count) {
  // Enough to hide the cost of the check, and few enough for a float to hold the sums exactly.
  static constexpr std::uint64_t loops_per_round = 1000;
  static constexpr float factor = 2;

  std::vector<float> sums(count);
  std::vector<float> terms(count);
  for (std::size_t i = 0; i < count; ++i) {
    terms[i] = static_cast<float>(1 + i % 7);
  }
  const auto body = [sums = sums.data(), terms = terms.data()](std::size_t begin, std::size_t end) {
    add_scaled(sums, terms, factor, begin, end);
  };

  Pool pool(pool_shape{.workers = chosen.workers});
  return attached(pool, [&] {
    return time_rounds(chosen, loops_per_round, [&](std::uint64_t loops) {
      for (std::uint64_t loop = 0; loop < loops; ++loop) {
        pool.for_chunks(even_cost{}, count, body);
      }
      const float total_factor = factor * static_cast<float>(loops);
      unsigned wrong = 0;
      for (std::size_t i = 0; i < count; ++i) {
        wrong += std::exchange(sums[i], 0.0F) == total_factor * terms[i] ? 0U : 1U;
      }
      check_equal("number of wrong elements", wrong, 0);
      return loops;
    });
  });
}

struct short_loop {
  static constexpr row info{"short-loop", unit::nanoseconds, "loop", times_faster(3),
                            "A parallel loop over 1,000 floats"};

  template <has_loops Pool>
  static measurement run(const settings& chosen) {
    return time_even_loops<Pool>(chosen, 1000);
  }
};

struct long_loop {
  static constexpr row info{"long-loop", unit::nanoseconds, "loop", no_slower,
                            "A parallel loop over 100,000 floats"};

  template <has_loops Pool>
  static measurement run(const settings& chosen) {
    return time_even_loops<Pool>(chosen, 100'000);
  }
};

// Iteration i takes i steps, so the second half of the range holds three quarters of the work.
struct skewed_loop {
  static constexpr row info{"skewed-loop", unit::microseconds, "loop", no_slower,
                            "A loop whose cost rises with the index"};
  static constexpr std::uint64_t iterations = 5000;

  template <has_loops Pool>
  static measurement run(const settings& chosen) {
    std::vector<std::uint64_t> sums(iterations);
    std::uint64_t seed = 0;
    Pool pool(pool_shape{.workers = chosen.workers});
    return in_microseconds(attached(pool, [&] {
      return time_rounds(chosen, iterations, [&](std::uint64_t count) -> std::uint64_t {
        pool.for_chunks(rising_cost{}, count,
                        [sums = sums.data(), seed = ++seed](std::size_t begin, std::size_t end) {
                          add_scrambled(sums, seed, begin, end);
                        });
        std::uint64_t expected = seed;
        for (std::size_t i = 0; i < count; ++i, expected = scrambled(expected)) {
          check_equal("result of an iteration", std::exchange(sums[i], 0), expected);
        }
        return 1;
      });
    }));
  }
};

}  // namespace bench
