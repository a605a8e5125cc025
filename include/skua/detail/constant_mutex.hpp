#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <skua/detail/export.hpp>
#include <type_traits>

namespace skua::detail {

// A mutex in one word, whose waiters sleep on its address.
class SKUA_API word_mutex {
 public:
  void lock() noexcept {
    if (!try_lock()) {
      wait_and_lock();
    }
  }

  [[nodiscard]] bool try_lock() noexcept {
    std::uint32_t seen = unlocked;
    return state_.compare_exchange_strong(seen, locked, std::memory_order_acquire,
                                          std::memory_order_relaxed);
  }

  void unlock() noexcept {
    if (state_.exchange(unlocked, std::memory_order_release) == awaited) {
      wake(&state_);  // the next holder may have destroyed the mutex by now
    }
  }

 private:
  static constexpr std::uint32_t unlocked = 0;
  static constexpr std::uint32_t locked = 1;
  static constexpr std::uint32_t awaited = 2;

  void wait_and_lock() noexcept;
  static void wake(const std::atomic<std::uint32_t>* state) noexcept;

  std::atomic<std::uint32_t> state_{unlocked};
};

// A mutex that can be constinit, and that lasts through static destructors. MinGW's std::mutex has
// a constructor and a destructor that run code.
using constant_mutex =
    std::conditional_t<std::is_trivially_destructible_v<std::mutex>, std::mutex, word_mutex>;

}  // namespace skua::detail
