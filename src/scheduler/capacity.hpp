#pragma once

// The exact bound on outside tasks that wait to start. Each holds a place from its admission until
// it starts or is cancelled.
//
// Invariant: the places that are held and those that are free add up to the capacity, and no thread
// sleeps in take() once the give_back() of a free place is over. Any thread may call anything. A
// place carries no data, so the count needs no ordering.

#include <atomic>
#include <concepts>
#include <cstddef>
#include <skua/detail/sync.hpp>

#include "scheduler/condition.hpp"

namespace skua::detail {

template <class Sync = symmetric_sync>
class alignas(cache_line) capacity {
 public:
  explicit capacity(std::size_t places) noexcept : free_(places) {}

  [[nodiscard]] bool try_take() noexcept {
    std::size_t seen = free_.load(std::memory_order_relaxed);
    while (seen != 0 && !free_.compare_exchange_weak(seen, seen - 1, std::memory_order_relaxed)) {
    }
    return seen != 0;
  }

  // False if `give_up` came true first. Whoever makes it true calls wake_waiters().
  template <std::predicate GiveUp>
  [[nodiscard]] bool take(GiveUp give_up) noexcept {
    bool taken = false;
    freed_.wait([&] {
      taken = try_take();
      return taken || give_up();
    });
    return taken;
  }

  void give_back() noexcept {
    free_.fetch_add(1, std::memory_order_relaxed);
    wake_waiters();
  }

  void wake_waiters() noexcept {
    if (freed_.has_sleepers()) {
      freed_.wake_all();
    }
  }

 private:
  Sync::template atomic<std::size_t> free_;
  condition<Sync> freed_;
};

}  // namespace skua::detail
