#pragma once

// How a thread waits for anything but a job to run: it spins while that pays, then sleeps. A worker
// that sleeps lets a spare stand in.

#include <atomic>
#include <chrono>
#include <concepts>
#include <cstdint>
#include <skua/blocking_scope.hpp>
#include <skua/detail/sync.hpp>
#include <skua/duration.hpp>

#include "platform/futex.hpp"
#include "scheduler/seat.hpp"
#include "scheduler/spinner.hpp"
#include "scheduler/this_thread.hpp"

namespace skua::detail {

// A little over what a sleep and a wake cost together.
inline constexpr std::chrono::microseconds longest_waiter_spin{50};

inline constinit thread_local spinner waiter_spin{longest_waiter_spin};

// `sleep` says whether the wait is over, and sleeps if it is not. False at the deadline.
template <std::predicate Ready, std::predicate Sleep>
bool spin_then_sleep(Ready ready, Sleep sleep, deadline limit) {
  const observed_wait observed(current != nullptr ? current : this_thread::held.recent,
                               wait_reason::result);
  if (waiter_spin.until(ready, limit)) {
    return true;
  }
  if (limit != never && clock::now() >= limit) {
    return false;
  }
  const blocking_scope blocked;
  while (!sleep()) {
    if (limit != never && clock::now() >= limit) {
      return ready();
    }
  }
  waiter_spin.learn();
  return true;
}

// For protocols whose slow side is too common for a heavy fence.
struct symmetric_sync : native_sync {
  static void light_fence() noexcept { full_fence(); }
  static void heavy_fence() noexcept { full_fence(); }
};

// A condition variable with no mutex. Whoever makes a predicate true then calls
// `if (has_sleepers()) wake_all()`.
template <class Sync = symmetric_sync>
class condition {
 public:
  template <std::predicate Ready>
  void wait(Ready ready) {
    const auto sleep = [&] {
      const std::uint32_t seen = word_.fetch_or(sleepers, std::memory_order_relaxed) | sleepers;
      Sync::heavy_fence();  // with has_sleepers()
      if (ready()) {
        return true;
      }
      platform::sleep_on(word_, seen, never);
      return ready();
    };
    spin_then_sleep(ready, sleep, never);
  }

  [[nodiscard]] bool has_sleepers() const noexcept {
    Sync::light_fence();
    return (word_.load(std::memory_order_relaxed) & sleepers) != 0;
  }

  void wake_all() noexcept {
    // Adding one clears the bit and makes the word new. If that fails, another has done it.
    std::uint32_t seen = word_.load(std::memory_order_relaxed);
    if ((seen & sleepers) != 0 &&
        word_.compare_exchange_strong(seen, seen + 1, std::memory_order_release)) {
      platform::wake_all_on(&word_);
    }
  }

 private:
  static constexpr std::uint32_t sleepers = 1;

  std::atomic<std::uint32_t> word_{0};
};

}  // namespace skua::detail
