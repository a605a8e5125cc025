// Rows that come in three sizes, to show both a call's fixed cost and its cost per element.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace bench {

inline constexpr std::size_t small = 1000;
inline constexpr std::size_t medium = 100'000;
inline constexpr std::size_t large = 10'000'000;

constexpr std::string_view name_for(std::size_t count, std::string_view if_small,
                                    std::string_view if_medium, std::string_view if_large) {
  return count == small ? if_small : count == medium ? if_medium : if_large;
}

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
