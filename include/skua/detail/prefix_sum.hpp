#pragma once

// A scan with + over an array of numbers, 16 bytes at a time. Compilers leave that loop scalar, as
// each step needs the one before.

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace skua::detail {

template <class T>
concept vector_lane = std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8);

// Leaves every number as it is, negative zero included.
template <vector_lane T>
inline constexpr T nothing_to_add = static_cast<T>(-0.0);

// Returns the input's total, which has the same bits whether or not it writes the sums. Those start
// from `carry`, and may replace the input.
template <bool Writes, vector_lane T>
T prefix_sum(const T* input, T* output, std::size_t count, T carry) noexcept {
  // Integers wrap around, as a partial sum may overflow where no prefix does.
  using bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  using lane = std::conditional_t<std::integral<T>, bits, T>;
  using vector [[gnu::vector_size(16)]] = lane;
  constexpr std::size_t width = sizeof(vector) / sizeof(lane);
  const vector none = nothing_to_add<lane> - vector{};
  const vector carries = static_cast<lane>(carry) - vector{};

  vector totals = none;
  std::size_t done = 0;
  // Else its speed changes by half with the address that the linker gives it.
#pragma GCC unroll 4
  for (; count - done >= width; done += width) {
    vector sums;
    std::memcpy(&sums, input + done, sizeof(sums));
    vector last;
    if constexpr (width == 4) {
      sums += __builtin_shufflevector(none, sums, 3, 4, 5, 6);
      sums += __builtin_shufflevector(none, sums, 2, 3, 4, 5);
      last = __builtin_shufflevector(sums, sums, 3, 3, 3, 3);
    } else {
      sums += __builtin_shufflevector(none, sums, 1, 2);
      last = __builtin_shufflevector(sums, sums, 1, 1);
    }
    if constexpr (Writes) {
      sums = carries + (totals + sums);
      std::memcpy(output + done, &sums, sizeof(sums));
    }
    totals += last;
  }

  lane total = totals[0];
  for (; done < count; ++done) {
    total += static_cast<lane>(input[done]);
    if constexpr (Writes) {
      output[done] = static_cast<T>(carries[0] + total);
    }
  }
  return static_cast<T>(total);
}

}  // namespace skua::detail
