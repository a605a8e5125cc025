// Reduce, scan and sort over 32-bit integers, called from an outside thread.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "harness/measure.hpp"
#include "workloads/adapter.hpp"
#include "workloads/kernels.hpp"
#include "workloads/sizes.hpp"

namespace bench {

// Workers fall asleep during the untimed steps. A round this long hides the cost of waking them.
constexpr std::size_t round_size_for(std::size_t count) {
  return std::max<std::size_t>(count, 1'000'000);
}

// The numbers from 1 up, as many as one call can need.
inline std::vector<element> counting_input(const settings& chosen, std::size_t count) {
  std::vector<element> values(batch(round_size_for(count) / chosen.shrink, count).count);
  std::ranges::iota(values, element{1});
  return values;
}

inline std::uint64_t sum_of_hashes(std::span<const element> values) {
  std::uint64_t sum = 0;
  for (const element value : values) {
    sum += hash_of(value);
  }
  return sum;
}

template <has_reduce Pool>
measurement time_reduce(const settings& chosen, std::size_t count) {
  const auto values = counting_input(chosen, count);
  const auto term = [items = values.data()](std::size_t i) { return hash_of(items[i]); };
  std::uint64_t expected = 0;
  // Once for each size, or every round would begin with the workers asleep.
  std::uint64_t prepared_size = 0;
  const auto prepare = [&](std::uint64_t size) {
    if (std::exchange(prepared_size, size) != size) {
      expected = sum_of_hashes(std::span(values).first(batch(size, count).count));
    }
  };

  Pool pool(pool_shape{.workers = chosen.workers});
  const auto work = [&](std::uint64_t size) {
    const batch round(size, count);
    for (std::size_t call = 0; call < round.calls; ++call) {
      check_equal("sum of the hashes", pool.sum(round.count, term), expected);
    }
    return round.elements();
  };
  return attached(
      pool, [&] { return time_rounds(chosen, round_size_for(count), work, {.before = prepare}); });
}

template <has_scan Pool>
measurement time_scan(const settings& chosen, std::size_t count) {
  auto input = counting_input(chosen, count);
  std::vector<element> output(input.size());
  const auto expected = [&](std::size_t i) {
    return static_cast<element>(sum_up_to(i + 1) - 1 + input.front());
  };
  const auto check = [&](std::uint64_t size) {
    const batch round(size, count);
    std::uint64_t wrong = 0;
    for (std::size_t i = 0; i < round.count; ++i) {
      wrong += output[i] == expected(i) ? 0U : 1U;
    }
    check_equal("number of wrong prefix sums", wrong, 0);
  };

  Pool pool(pool_shape{.workers = chosen.workers});
  const auto work = [&](std::uint64_t size) {
    const batch round(size, count);
    for (std::size_t call = 0; call < round.calls; ++call) {
      // Changes every sum, so that an earlier call's output cannot pass for this one's.
      ++input.front();
      pool.scan(std::span<const element>(input).first(round.count), output.data());
      check_equal("last prefix sum", output[round.count - 1], expected(round.count - 1));
    }
    return round.elements();
  };
  return attached(
      pool, [&] { return time_rounds(chosen, round_size_for(count), work, {.after = check}); });
}

template <has_sort Pool>
measurement time_sort(const settings& chosen, std::size_t count) {
  // Each call gets new values, since a branch predictor can learn a small input by heart.
  std::vector<element> values;
  std::uint64_t state = 1;
  std::uint64_t checksum = 0;
  const auto prepare = [&](std::uint64_t size) {
    values.resize(batch(size, count).elements());
    std::ranges::generate(values, [&] {
      state = scrambled(state);
      return static_cast<element>(state >> 32U);
    });
    checksum = sum_of_hashes(values);
  };
  const auto for_each_input = [&](std::uint64_t size, const auto& act) {
    const batch round(size, count);
    for (std::size_t call = 0; call < round.calls; ++call) {
      act(std::span(values).subspan(call * round.count, round.count));
    }
    return round.elements();
  };
  const auto check = [&](std::uint64_t size) {
    for_each_input(size, [](std::span<element> sorted) {
      const std::span in_order(sorted.begin(), std::ranges::is_sorted_until(sorted));
      check_equal("number of elements in order", in_order.size(), sorted.size());
    });
    check_equal("checksum of the sorted elements", sum_of_hashes(values), checksum);
  };

  Pool pool(pool_shape{.workers = chosen.workers});
  const auto work = [&](std::uint64_t size) {
    return for_each_input(size, [&](std::span<element> unsorted) { pool.sort(unsorted); });
  };
  return attached(
      pool, [&] { return time_rounds(chosen, round_size_for(count), work, {prepare, check}); });
}

template <std::size_t Count>
struct reduce {
  static constexpr row info =
      sized_row(Count, {"reduce-1e3", "reduce-1e5", "reduce-1e7"}, "element", no_slower,
                "Add up the hashes of so many integers");

  template <has_reduce Pool>
  static measurement run(const settings& chosen) {
    return time_reduce<Pool>(chosen, Count);
  }
};

template <std::size_t Count>
struct scan {
  static constexpr row info = sized_row(Count, {"scan-1e3", "scan-1e5", "scan-1e7"}, "element",
                                        no_slower, "Write the prefix sums of so many integers");

  template <has_scan Pool>
  static measurement run(const settings& chosen) {
    return time_scan<Pool>(chosen, Count);
  }
};

template <std::size_t Count>
struct sort {
  static constexpr row info = sized_row(Count, {"sort-1e3", "sort-1e5", "sort-1e7"}, "element",
                                        no_slower, "Sort so many random integers");

  template <has_sort Pool>
  static measurement run(const settings& chosen) {
    return time_sort<Pool>(chosen, Count);
  }
};

}  // namespace bench
