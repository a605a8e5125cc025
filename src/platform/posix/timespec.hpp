#pragma once

#include <chrono>
#include <ctime>
#include <limits>

namespace skua::platform {

// Saturates where time_t has 32 bits.
inline timespec to_timespec(std::chrono::nanoseconds time) noexcept {
  constexpr std::chrono::seconds longest{std::numeric_limits<std::time_t>::max()};
  const auto seconds = std::chrono::floor<std::chrono::seconds>(time);
  timespec converted{};
  converted.tv_sec = static_cast<std::time_t>((seconds < longest ? seconds : longest).count());
  converted.tv_nsec = static_cast<long>((time - seconds).count());
  return converted;
}

}  // namespace skua::platform
