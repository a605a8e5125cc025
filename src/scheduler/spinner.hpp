#pragma once

// Spins only while that pays: for the whole limit if the last wait was short, and for less and less
// after each long one. One thread uses each.

#include <algorithm>
#include <chrono>
#include <concepts>
#include <skua/detail/sync.hpp>
#include <skua/duration.hpp>

#include "platform/cpu_hints.hpp"

namespace skua::detail {

inline void pause_for(std::chrono::nanoseconds time) noexcept {
  for (const deadline end = clock::now() + time; clock::now() < end;) {
    platform::relax_cpu();
  }
}

// A consumer that keeps pace with a producer takes the queue's cache lines from it for each item.
// So after a short batch, it waits until a longer one has had time to form.
inline void let_batch_form(
    std::chrono::nanoseconds most = std::chrono::nanoseconds::max()) noexcept {
  constexpr std::chrono::nanoseconds pause{2000};
  pause_for(std::min(pause, most));
}

class spinner {
 public:
  constexpr explicit spinner(std::chrono::nanoseconds limit) noexcept : limit_(limit) {}

  // Asks at least once. False if the time ran out.
  template <std::predicate Ready>
  bool until(Ready ready, deadline latest = never) {
    if (ready()) {
      return true;
    }
    started_ = clock::now();
    const deadline end = std::min(latest, deadline_after_start(budget_));
    for (deadline now = started_; now < end; now = clock::now()) {
      if (now - started_ < before_yielding) {
        platform::relax_cpu();
      } else {
        native_sync::yield();
      }
      if (ready()) {
        return true;
      }
    }
    return false;
  }

  // Call this when the wait that until() gave up on is over.
  void learn() noexcept {
    // The wait includes being woken, which spinning would have saved.
    budget_ = (clock::now() - started_) / 2 < limit_ ? limit_ : budget_ / 4;
  }

 private:
  // After this long, whoever we wait for may be waiting for our CPU.
  static constexpr std::chrono::nanoseconds before_yielding{2000};

  [[nodiscard]] deadline deadline_after_start(std::chrono::nanoseconds delay) const noexcept {
    return delay < never - started_ ? started_ + delay : never;
  }

  std::chrono::nanoseconds limit_;
  std::chrono::nanoseconds budget_{0};
  deadline started_{};
};

}  // namespace skua::detail
