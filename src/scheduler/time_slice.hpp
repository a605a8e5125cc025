#pragma once

#include <chrono>
#include <cstddef>
#include <skua/duration.hpp>

namespace skua::detail {

// However short its tasks have been, a thread reads the clock again after this many.
inline constexpr std::size_t longest_stride = 64;

// Tells a job that runs many tasks when to give its worker back. It reads the clock less often as
// the tasks prove short.
class time_slice {
 public:
  // Call this after each task.
  bool is_over() noexcept {
    ++ran_;
    // GCC 12 makes std::has_single_bit a call, unless it may use the popcnt instruction.
    const bool is_power_of_two = (ran_ & (ran_ - 1)) == 0;
    return (is_power_of_two || ran_ % longest_stride == 0) && clock::now() >= end_;
  }

 private:
  static constexpr std::chrono::microseconds length{200};

  deadline end_ = clock::now() + length;
  std::size_t ran_ = 0;
};

}  // namespace skua::detail
