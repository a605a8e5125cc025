#pragma once

// Counts the shares in something. Whoever ends the last share sees all that the others did with
// theirs, and no share is made after that.

#include <atomic>
#include <skua/detail/sync.hpp>

namespace skua::detail {

template <class Count, class Sync = native_sync>
class share_count {
 public:
  explicit share_count(Count shares) noexcept : shares_(shares) {}

  // ---- Any thread ----

  // False if the last share has ended. It publishes nothing: the caller knows the thing already.
  bool borrow() noexcept {
    Count seen = shares_.load(std::memory_order_relaxed);
    while (seen != 0 && !shares_.compare_exchange_weak(seen, seen + 1, std::memory_order_relaxed)) {
    }
    return seen != 0;
  }

  // ---- The holder of a share ----

  // True if it was the last.
  [[nodiscard]] bool give_back() noexcept {
    return shares_.fetch_sub(1, std::memory_order_acq_rel) == 1;
  }

  // Ends the share only if it is the last.
  [[nodiscard]] bool give_back_if_last() noexcept {
    Count alone = 1;
    return shares_.compare_exchange_strong(alone, 0, std::memory_order_acquire,
                                           std::memory_order_relaxed);
  }

 private:
  Sync::template atomic<Count> shares_;
};

}  // namespace skua::detail
