#pragma once

#include <chrono>

namespace skua {

// Any std::chrono::duration converts to this. It rounds up to nanoseconds, and saturates where
// std::chrono would overflow.
class duration {
 public:
  template <class Rep, class Period>
  constexpr duration(std::chrono::duration<Rep, Period> value) noexcept {
    using wide = std::chrono::duration<long double, std::nano>;
    const long double count = wide(value).count();
    if (count < static_cast<long double>(longest.count())) {
      value_ = count > 0 ? std::chrono::ceil<std::chrono::nanoseconds>(wide(count))
                         : std::chrono::nanoseconds(count < 0 ? -1 : 0);
    }
  }

  [[nodiscard]] constexpr bool negative() const noexcept { return value_.count() < 0; }

  // Zero if negative.
  [[nodiscard]] constexpr std::chrono::nanoseconds get() const noexcept {
    return negative() ? std::chrono::nanoseconds::zero() : value_;
  }

 private:
  static constexpr std::chrono::nanoseconds longest = (std::chrono::nanoseconds::max)();

  std::chrono::nanoseconds value_ = longest;
};

namespace detail {

using clock = std::chrono::steady_clock;
using deadline = clock::time_point;

inline constexpr deadline never = (deadline::max)();

inline deadline deadline_after(duration delay, deadline start = clock::now()) noexcept {
  return delay.get() < never - start ? start + delay.get() : never;
}

// Exact, so that timers keep the order of their times.
template <class Duration>
deadline deadline_at(std::chrono::time_point<clock, Duration> time) noexcept {
  return deadline_after(time.time_since_epoch(), deadline{});
}

// Another clock is read once, so a later jump in it has no effect.
template <class Clock, class Duration>
deadline deadline_at(std::chrono::time_point<Clock, Duration> time) {
  using wide = std::chrono::duration<long double, std::nano>;
  const duration delay = wide(time.time_since_epoch()) - wide(Clock::now().time_since_epoch());
  return deadline_after(delay);
}

}  // namespace detail
}  // namespace skua
