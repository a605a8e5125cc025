// A parked worker: sleeping, giving memory back, and retiring.

#include <algorithm>
#include <chrono>

#include "memory/allocator.hpp"
#include "scheduler/scheduler.hpp"
#include "scheduler/worker.hpp"

namespace skua::detail {
namespace {

// A burst's memory is kept this long, in case another burst follows.
constexpr std::chrono::seconds trim_delay{1};
// A deque with more slots than this counts as a burst's memory.
constexpr std::size_t largest_kept_deque = 4096;
// The last thread cannot retire while work is in progress. It asks again after this long.
constexpr std::chrono::seconds retirement_retry{1};

}  // namespace

// For a parked thread. Its deadlines are only for tidying up: none of them looks for work.
worker::waking worker::rest() noexcept {
  const deadline idle_since = clock::now();
  deadline not_before{};
  own_.sleeps.add();
  notify(own_, &observer::activity_changes, activity::asleep);
  while (!pool_.threads.dismissed()) {
    const deadline trim_time = plan_trim();
    const deadline retire_time = std::max(not_before, pool_.threads.retirement_time(idle_since));
    if (pool_.sleep.sleep(own_.number(), std::min(trim_time, retire_time))) {
      return wake_up();
    }
    const deadline now = clock::now();
    if (trim_time != never && now >= std::min(trim_time, retire_time) && !trim(trim_time)) {
      return wake_up();
    }
    if (now >= retire_time) {
      if (pool_.threads.retire(own_)) {
        return waking::retired;
      }
      not_before = now + retirement_retry;
    }
  }
  return waking::dismissed;
}

worker::waking worker::wake_up() noexcept {
  own_.wakes.add();
  spinner_.learn();
  fair_.restart();
  forager_.restart();
  return waking::to_work;
}

bool worker::has_large_deque() const noexcept {
  return own_.tasks.capacity() > largest_kept_deque && own_.queued() == 0;
}

deadline worker::plan_trim() noexcept {
  deadline planned = pool_.trim_time;
  if (planned == never &&
      (allocator_needs_trim() || has_large_deque() || pool_.seats.has_many_vacant())) {
    planned = clock::now() + trim_delay;
    pool_.trim_time = planned;
  }
  if (planned != never) {
    give_up_cached_blocks();
  }
  return planned;
}

// False if the thread was woken first. While it trims, work goes to other threads.
bool worker::trim(deadline planned) noexcept {
  if (!pool_.sleep.unpark(own_.number())) {
    return false;
  }
  if (pool_.trim_time.compare_exchange_strong(planned, never) || has_large_deque()) {
    pool_.trim(has_large_deque() ? &own_ : nullptr);
  }
  pool_.sleep.park(own_.number(), false);
  return true;
}

}  // namespace skua::detail
