// Reduce, scan and sort, each against its serial standard algorithm.

#include <bit>
#include <cmath>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <random>

#include "support/sized_pool.hpp"

namespace skua::test {
namespace {

class algorithms : public sized_pool {
 protected:
  /// Calls `check` with the smallest sizes, and random ones of each magnitude, on a pool that
  /// changes its own size as it goes.
  void at_random_sizes(int most_bits, const std::function<void(thread_pool&, std::size_t)>& check) {
    thread_pool pool(options());
    for (int round = -4; round < most_bits; ++round) {
      const std::size_t floor = round < 0 ? 0 : std::size_t{1} << round;
      const std::size_t count =
          round < 0 ? static_cast<std::size_t>(round + 4) : floor + (random_() % floor);
      SCOPED_TRACE(count);
      pool.resize(workers() - (random_() % std::min<std::size_t>(workers(), 4)));
      check(pool, count);
    }
  }

  std::mt19937_64 random_{workers()};
};
SKUA_AT_EVERY_SIZE(algorithms);

/// The function x -> scale * x + shift. Composing these is associative, and not commutative.
struct affine {
  std::uint64_t scale;
  std::uint64_t shift;

  bool operator==(const affine&) const = default;
};

affine compose(affine first, affine second) {
  return {first.scale * second.scale, (first.shift * second.scale) + second.shift};
}

template <class T, class Combine>
void expect_reduce_and_scan_as_serial(thread_pool& pool, std::vector<T> terms, const T& start,
                                      Combine combine) {
  const auto term = [&](std::size_t i) { return terms[i]; };
  EXPECT_TRUE(parallel_reduce(pool, 0, terms.size(), start, term, combine) ==
              std::accumulate(terms.begin(), terms.end(), start, combine));
  std::vector<T> expected(terms.size());
  std::vector<T> output(terms.size());
  std::partial_sum(terms.begin(), terms.end(), expected.begin(), combine);
  EXPECT_TRUE(parallel_scan(pool, terms, output.begin(), combine) == output.end());
  EXPECT_TRUE(output == expected);
  parallel_scan(pool, terms, terms.begin(), combine);
  EXPECT_TRUE(terms == expected);
}

TEST_P(algorithms, reduce_and_scan_need_only_associativity) {
  at_random_sizes(16, [&](thread_pool& pool, std::size_t count) {
    std::vector<affine> terms(count);
    std::ranges::generate(terms, [&] { return affine{random_() | 1, random_()}; });
    expect_reduce_and_scan_as_serial(pool, terms, {1, 0}, compose);
  });
  at_random_sizes(10, [&](thread_pool& pool, std::size_t count) {
    std::vector<std::string> terms(count);
    std::ranges::generate(terms, [&] { return std::to_string(random_() % 100); });
    expect_reduce_and_scan_as_serial(pool, terms, {}, std::plus());
  });
}

TEST_P(algorithms, reduce_takes_extreme_indices_move_only_values_and_a_literal_identity) {
  thread_pool pool(options());
  constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
  const auto to_top = [](std::int64_t i) { return static_cast<double>(most - i) / 2; };
  EXPECT_EQ(parallel_reduce(pool, most - 101, most, 0, to_top, std::plus()), 2575.5);
  EXPECT_EQ(parallel_reduce(pool, most, -most - 1, 0, to_top, std::plus()), 0.0);

  using box = std::unique_ptr<int>;
  const auto boxed = [](int value) { return std::make_unique<int>(value); };
  const auto add = [&](box left, box right) { return boxed(*left + *right); };
  EXPECT_EQ(*parallel_reduce(pool, INT8_MIN, std::int8_t{INT8_MAX}, boxed(0), boxed, add), -255);
}

TEST_P(algorithms, floating_point_results_have_the_same_bits_at_every_pool_size) {
  thread_pool alone(1);
  const occupation busy(alone);
  at_random_sizes(17, [&](thread_pool& pool, std::size_t count) {
    std::vector<float> terms(count);
    std::ranges::generate(terms, [&] {
      return std::ldexp(static_cast<float>(random_() % 2'001) - 1'000,
                        static_cast<int>(random_() % 30));
    });
    const auto results_on = [&](thread_pool& runner) {
      std::vector<float> results(count + 1);
      parallel_scan(runner, terms, results.begin());
      const auto term = [&](std::size_t i) { return terms[i]; };
      results.back() = parallel_reduce(runner, 0, count, 0.0F, term, std::plus());
      return results;
    };
    const std::vector<float> expected = results_on(alone);
    const auto bits = [](float value) { return std::bit_cast<std::uint32_t>(value); };
    for (int run = 0; run < 3; ++run) {
      EXPECT_TRUE(std::ranges::equal(results_on(pool), expected, {}, bits, bits));
    }
  });
}

using ordering = std::function<bool(std::size_t, std::size_t)>;
using keys = std::vector<std::size_t>;

keys keys_from(std::size_t count, const std::function<std::size_t(std::size_t)>& key) {
  keys made(count);
  std::ranges::generate(made, [&, i = std::size_t{0}]() mutable { return key(i++); });
  return made;
}

/// McIlroy's adversary, which fixes each key only when a comparison needs it, so as to make every
/// pivot bad. The first three are fixed at once, or it would settle for sorted input.
keys adversarial_keys(thread_pool& pool, std::size_t count) {
  keys made = keys_from(count, [&](std::size_t i) { return i < 3 ? (2 * i + 1) % 3 : count; });
  keys items = keys_from(count, std::identity());
  std::size_t fixed = 3;
  std::size_t candidate = 0;
  std::mutex mutex;
  parallel_sort(pool, items, ordering([&](std::size_t a, std::size_t b) {
                  const std::scoped_lock lock(mutex);
                  if (made[a] == count && made[b] == count) {
                    made[a == candidate ? a : b] = fixed++;
                  }
                  candidate = made[a] == count ? a : (made[b] == count ? b : candidate);
                  return made[a] < made[b];
                }));
  return made;
}

std::map<std::string, keys> patterns(thread_pool& pool, std::size_t count,
                                     std::mt19937_64& random) {
  using index = std::size_t;
  return {{"sorted", keys_from(count, std::identity())},
          {"reversed", keys_from(count, [&](index i) { return count - i; })},
          {"all equal", keys(count, 7)},
          {"organ pipe", keys_from(count, [&](index i) { return std::min(i, count - i); })},
          {"rotated", keys_from(count, [&](index i) { return (i + 1) % count; })},
          {"few distinct", keys_from(count, [&](index) { return random() % 4; })},
          {"random", keys_from(count, [&](index) { return random(); })},
          {"adversarial", adversarial_keys(pool, count)}};
}

keys serially_sorted(keys input) {
  std::ranges::sort(input);
  return input;
}

template <class T>
void expect_serial_prefix_sums(thread_pool& pool, std::size_t count) {
  std::vector<T> values(count);
  for (std::size_t i = 0; i < count; ++i) {
    values[i] = static_cast<T>(static_cast<int>(i * 7 % 13) - 5);
  }
  std::vector<T> expected(count);
  std::partial_sum(values.begin(), values.end(), expected.begin());
  parallel_scan(pool, values, values.begin());
  EXPECT_TRUE(values == expected) << count << " numbers of " << sizeof(T) << " bytes";
}

TEST_P(algorithms, scan_adds_up_arrays_of_each_kind_of_number_in_place) {
  at_random_sizes(19, [](thread_pool& pool, std::size_t count) {
    expect_serial_prefix_sums<std::int32_t>(pool, count);
    expect_serial_prefix_sums<std::uint64_t>(pool, count);
    expect_serial_prefix_sums<float>(pool, count);
    expect_serial_prefix_sums<double>(pool, count);
  });
}

TEST_P(algorithms, scan_keeps_the_sign_of_zero) {
  thread_pool pool(options());
  std::vector<float> zeros(1'001, -0.0F);
  parallel_scan(pool, zeros, zeros.begin());
  EXPECT_TRUE(std::ranges::all_of(zeros, [](float zero) { return std::signbit(zero); }));
}

TEST_P(algorithms, sort_takes_n_log_n_comparisons_on_any_pattern) {
  at_random_sizes(13, [&](thread_pool& pool, std::size_t count) {
    for (auto& [name, input] : patterns(pool, count, random_)) {
      const keys expected = serially_sorted(input);
      counter comparisons{0};
      parallel_sort(pool, input, ordering([&](std::size_t a, std::size_t b) {
                      comparisons.fetch_add(1, std::memory_order_relaxed);
                      return a < b;
                    }));
      EXPECT_TRUE(input == expected) << name;
      EXPECT_LE(comparisons, 5 * count * static_cast<std::size_t>(std::bit_width(count))) << name;
    }
  });
}

TEST_P(algorithms, sort_moves_elements_that_cannot_be_copied) {
  using box = std::unique_ptr<std::size_t>;
  at_random_sizes(12, [&](thread_pool& pool, std::size_t count) {
    for (const auto& [name, input] : patterns(pool, count, random_)) {
      std::vector<box> boxes(count);
      std::ranges::transform(input, boxes.begin(),
                             [](std::size_t key) { return std::make_unique<std::size_t>(key); });
      parallel_sort(pool, boxes, [](const box& a, const box& b) { return *a < *b; });
      EXPECT_TRUE(keys_from(count, [&](std::size_t i) { return *boxes[i]; }) ==
                  serially_sorted(input))
          << name;
    }
  });
}

TEST_P(algorithms, sort_needs_no_comparator_and_orders_ties_the_same_at_every_pool_size) {
  thread_pool alone(1);
  at_random_sizes(15, [&](thread_pool& pool, std::size_t count) {
    keys input = keys_from(count, [&](std::size_t) { return random_(); });
    keys expected = input;
    const ordering by_last_digit = [](std::size_t a, std::size_t b) { return a % 10 < b % 10; };
    parallel_sort(alone, expected, by_last_digit);
    parallel_sort(pool, input, by_last_digit);
    EXPECT_TRUE(input == expected);
    parallel_sort(pool, input);
    EXPECT_TRUE(input == serially_sorted(expected));
  });
}

TEST_P(algorithms, sort_rethrows_what_the_comparator_throws_once_it_has_stopped) {
  thread_pool pool(options());
  for (std::size_t fatal = 1; fatal < 100'000; fatal *= 3) {
    keys input = keys_from(10'000, [&](std::size_t) { return random_(); });
    const keys expected = serially_sorted(input);
    counter comparisons{0};
    const ordering failing_once = [&](std::size_t a, std::size_t b) {
      return ++comparisons == fatal ? throw task_error("compare") : a < b;
    };
    EXPECT_TRUE(throws<task_error>([&] { parallel_sort(pool, input, failing_once); }, "compare"));
    EXPECT_TRUE(serially_sorted(input) == expected);
  }
}

TEST(shutdown_of_an_algorithm, lets_a_scan_that_has_begun_finish) {
  thread_pool pool(1);
  keys sums(4096, 1);
  latch thief_has_begun;
  // The caller lags, so the thief's blocks need the second pass.
  const auto add = [&](std::size_t a, std::size_t b) {
    if (pool.running_in_this_thread()) {
      thief_has_begun.count_down();
    }
    thief_has_begun.wait();
    pool.shutdown();
    return a + b;
  };
  parallel_scan(pool, sums, sums.begin(), add);
  EXPECT_TRUE(sums == keys_from(sums.size(), [](std::size_t i) { return i + 1; }));
}

TEST(shutdown_of_an_algorithm, refuses_a_sort_before_it_moves_anything) {
  thread_pool pool(1);
  pool.shutdown();
  const keys given = keys_from(10'000, [](std::size_t i) { return i * 7919 % 10'000; });
  keys input = given;
  EXPECT_EQ(rejection_of([&] { parallel_sort(pool, input); }), rejection::shut_down);
  EXPECT_TRUE(input == given);
}

TEST(failed_sort, starts_no_more_partitions) {
  constexpr std::size_t size = 100'000;
  keys input = keys_from(size, [](std::size_t i) { return i * 7919 % size; });
  thread_pool pool(1);
  latch thrown;
  std::size_t comparisons = 0;
  const ordering failing_on_the_thief = [&](std::size_t a, std::size_t b) {
    if (pool.running_in_this_thread()) {
      thrown.count_down();
      throw task_error("compare");
    }
    if (++comparisons == size + 100) {  // just after the first fork
      thrown.wait();
      run_inside(pool, nothing);  // so the thief is done with its side
    }
    return a < b;
  };
  EXPECT_TRUE(throws<task_error>([&] { parallel_sort(pool, input, failing_on_the_thief); }));
  EXPECT_LT(comparisons, 2 * size);
}

TEST_P(algorithms, sort_finishes_under_a_mutex_that_every_other_worker_blocks_on) {
  std::mutex mutex;
  keys input = keys_from(20'000, [&](std::size_t) { return random_(); });
  thread_pool pool(options());
  run_inside(pool, [&] {
    const std::scoped_lock held(mutex);
    execute_copies(pool, 2 * workers(), [&] { const std::scoped_lock wanted(mutex); });
    parallel_sort(pool, input);
  });
  EXPECT_TRUE(std::ranges::is_sorted(input));
}

}  // namespace
}  // namespace skua::test
