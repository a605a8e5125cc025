#include <skua/detail/constant_mutex.hpp>

#include "platform/futex.hpp"

namespace skua::detail {

// A waiter cannot know that it is the last, so it takes the mutex as awaited.
void word_mutex::wait_and_lock() noexcept {
  while (state_.exchange(awaited, std::memory_order_acquire) != unlocked) {
    platform::sleep_on(state_, awaited, never);
  }
}

void word_mutex::wake(const std::atomic<std::uint32_t>* state) noexcept {
  platform::wake_one_on(state);
}

}  // namespace skua::detail
