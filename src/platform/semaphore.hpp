#pragma once

#include <atomic>
#include <cstdint>
#include <skua/duration.hpp>

#include "platform/futex.hpp"

namespace skua::platform {

// A binary semaphore with one waiter. std::counting_semaphore can sleep for ever in libstdc++ 12,
// and moodycamel's follows the wall clock.
class semaphore {
 public:
  void release() noexcept {
    if (state_.exchange(released, std::memory_order_release) == waiting) {
      wake_all_on(&state_);
    }
  }

  // Returns when released or at the deadline.
  void acquire_until(detail::deadline limit) noexcept {
    std::uint32_t seen = empty;
    if (state_.compare_exchange_strong(seen, waiting, std::memory_order_relaxed)) {
      do {
        sleep_on(state_, waiting, limit);
      } while (state_.load(std::memory_order_relaxed) == waiting && detail::clock::now() < limit);
    }
    state_.exchange(empty, std::memory_order_acquire);  // with release()
  }

 private:
  static constexpr std::uint32_t empty = 0;
  static constexpr std::uint32_t waiting = 1;
  static constexpr std::uint32_t released = 2;

  std::atomic<std::uint32_t> state_{empty};
};

}  // namespace skua::platform
