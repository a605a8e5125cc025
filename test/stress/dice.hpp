#pragma once

#include <cstdint>

namespace skua::stress {

/// SplitMix64. Each task has its own, so seeding must cost nothing, and the standard's
/// distributions would give another program with another library.
class dice {
 public:
  constexpr dice(std::uint64_t seed, std::uint64_t stream) : state_(mix(seed) + mix(~stream)) {}

  static constexpr std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  std::uint64_t next() { return mix(state_ += 0x9e3779b97f4a7c15); }

  std::uint32_t below(std::uint64_t limit) {
    return static_cast<std::uint32_t>(((next() >> 32) * limit) >> 32);
  }

  std::uint32_t between(std::uint32_t least, std::uint32_t most) {
    return least + below(most - least + 1);
  }

  bool one_in(std::uint32_t cases) { return below(cases) == 0; }

  /// Below 2 to the power `bits`, with each order of magnitude as likely as the next.
  std::uint32_t magnitude(std::uint32_t bits) { return below(std::uint64_t{2} << below(bits)); }

 private:
  std::uint64_t state_;
};

}  // namespace skua::stress
