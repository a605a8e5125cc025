#pragma once

// How a thread waits for anything but a job to run: it spins while that pays, then sleeps. A worker
// that sleeps lets a spare stand in.

#include <chrono>
#include <concepts>
#include <skua/blocking_scope.hpp>
#include <skua/detail/completion.hpp>
#include <skua/duration.hpp>
#include <thread>

#include "scheduler/condition.hpp"
#include "scheduler/seat.hpp"
#include "scheduler/shortage.hpp"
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
  const auto poll = [&] {
    std::this_thread::sleep_for(retry_delay);
    return ready();
  };
  const this_thread::seats& held = this_thread::held;
  const seat* own = held.as_worker != nullptr ? held.as_worker : held.recent;
  while (!(own == nullptr || retry_hiring(own->pool) ? sleep() : poll())) {
    if (limit != never && clock::now() >= limit) {
      return ready();
    }
  }
  waiter_spin.learn();
  return true;
}

// The seam of a condition.
struct waiting_sync : futex_sync {
  template <std::predicate Ready, std::predicate Sleep>
  static void wait(Ready ready, Sleep sleep) {
    spin_then_sleep(ready, sleep, never);
  }
};

// For protocols whose slow side is too common for a heavy fence.
struct symmetric_sync : waiting_sync {
  static void light_fence() noexcept { full_fence(); }
  static void heavy_fence() noexcept { full_fence(); }
};

}  // namespace skua::detail
