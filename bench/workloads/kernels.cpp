#include "workloads/kernels.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <utility>

namespace bench {

[[gnu::noinline]] void add_scaled(float* sums, const float* terms, float factor, std::size_t begin,
                                  std::size_t end) {
  for (std::size_t i = begin; i < end; ++i) {
    sums[i] += factor * terms[i];
  }
}

[[gnu::noinline]] void add_scrambled(std::uint64_t* sums, std::uint64_t seed, std::size_t begin,
                                     std::size_t end) {
  for (std::size_t i = begin; i < end; ++i) {
    sums[i] += scramble(seed, i);
  }
}

[[gnu::noinline]] std::uint64_t hash_of(std::uint32_t value) {
  return scrambled(scrambled(scrambled(value)));
}

[[gnu::noinline]] std::uint64_t scramble(std::uint64_t seed, std::uint64_t steps) {
  for (; steps != 0; --steps) {
    seed = scrambled(seed);
  }
  return seed;
}

[[gnu::noinline]] void work_for(std::uint64_t steps) {
  static constinit thread_local volatile std::uint64_t state = 1;
  state = scramble(state, steps);
}

std::uint64_t steps_for(std::size_t nanoseconds) {
  if (nanoseconds == 0) {
    return 0;
  }
  // The best of many short trials is the one that nothing interrupted.
  static const double steps_per_nanosecond = [] {
    constexpr std::uint64_t trial = 20'000;
    std::chrono::duration<double, std::nano> best = std::chrono::hours(1);
    for (int tries = 0; tries < 1000; ++tries) {
      const auto start = std::chrono::steady_clock::now();
      work_for(trial);
      best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
    }
    return trial / best.count();
  }();
  return static_cast<std::uint64_t>(
      std::max(1.0, std::round(steps_per_nanosecond * static_cast<double>(nanoseconds))));
}

[[gnu::noinline]] std::uint64_t count_queens(board so_far, unsigned size) {
  if (so_far.columns == (1U << size) - 1) {
    return 1;
  }
  std::uint64_t ways = 0;
  for (auto safe = so_far.safe_squares(size); safe != 0; safe &= safe - 1) {
    ways += count_queens(so_far.with_queen(1U << std::countr_zero(safe)), size);
  }
  return ways;
}

[[gnu::noinline]] void multiply_add(const matrix_parts& parts) {
  const auto [left, right, product, size, stride] = parts;
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t k = 0; k < size; ++k) {
      add_scaled(product + i * stride, right + k * stride, left[i * stride + k], 0, size);
    }
  }
}

[[gnu::noinline]] void match_block(std::string_view across, std::string_view down,
                                   std::uint32_t corner, std::uint32_t* top, std::uint32_t* side) {
  for (std::size_t y = 0; y < down.size(); ++y) {
    std::uint32_t length = side[y];
    std::uint32_t diagonal = std::exchange(corner, length);
    for (std::size_t x = 0; x < across.size(); ++x) {
      length = std::max({length, top[x], diagonal + (across[x] == down[y] ? 1 : 0)});
      diagonal = std::exchange(top[x], length);
    }
    side[y] = length;
  }
}

}  // namespace bench
