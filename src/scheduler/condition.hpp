#pragma once

// A condition variable with no mutex. Whoever makes a predicate true then calls
// `if (has_sleepers()) wake_all()`.
//
// A waiter marks the word, passes a fence and asks the predicate. A waker makes it true, passes a
// fence and reads the word. So one of them sees the other, and the word itself publishes nothing.

#include <atomic>
#include <concepts>
#include <cstdint>
#include <skua/duration.hpp>

namespace skua::detail {

struct symmetric_sync;  // in waiting.hpp

template <class Sync = symmetric_sync>
class condition {
 public:
  template <std::predicate Ready>
  void wait(Ready ready) {
    Sync::wait(ready, [&] {
      const std::uint32_t seen = word_.fetch_or(sleepers, std::memory_order_relaxed) | sleepers;
      Sync::heavy_fence();  // with has_sleepers()
      if (ready()) {
        return true;
      }
      Sync::sleep_on(word_, seen, never);
      return ready();
    });
  }

  [[nodiscard]] bool has_sleepers() const noexcept {
    Sync::light_fence();
    return (word_.load(std::memory_order_relaxed) & sleepers) != 0;
  }

  void wake_all() noexcept {
    // Adding one clears the bit and makes the word new. If that fails, another has done it.
    std::uint32_t seen = word_.load(std::memory_order_relaxed);
    if ((seen & sleepers) != 0 &&
        word_.compare_exchange_strong(seen, seen + 1, std::memory_order_relaxed)) {
      Sync::wake_all_on(&word_);
    }
  }

 private:
  static constexpr std::uint32_t sleepers = 1;

  Sync::template atomic<std::uint32_t> word_{0};
};

}  // namespace skua::detail
