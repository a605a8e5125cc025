// Rows that come in three sizes, to show both a call's fixed cost and its cost per element.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "harness/row.hpp"

namespace bench {

inline constexpr std::size_t small = 1000;
inline constexpr std::size_t medium = 100'000;
inline constexpr std::size_t large = 10'000'000;

constexpr row sized_row(std::size_t count, std::array<std::string_view, 3> names,
                        std::string_view per, target goal, std::string_view about) {
  const std::size_t place = count == small ? 0 : count == medium ? 1 : 2;
  return {.name = names.at(place),
          .measured_in = unit::nanoseconds,
          .per = per,
          .goal = goal,
          .about = about,
          .slowness = count == large ? 4.0 : 1.0};
}

// Each is compiled for each pool.
inline constexpr std::array<std::size_t, 6> capture_sizes{8, 32, 64, 128, 256, 1024};

// A round of about `size` elements, as calls of `wanted` each. Only the warm-up and the smoke run
// have rounds too small for one such call.
struct batch {
  batch(std::uint64_t size, std::size_t wanted)
      : count(std::min<std::size_t>(size, wanted)), calls(size / count) {}

  std::uint64_t elements() const { return count * calls; }

  std::size_t count;
  std::size_t calls;
};

}  // namespace bench
