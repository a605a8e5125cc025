#pragma once

// A pool's timers. The first one starts a thread that sleeps until the earliest is due and submits
// it. That thread runs no task, so a slow one delays no other timer.

#include <mutex>
#include <skua/detail/timer.hpp>
#include <skua/duration.hpp>

#include "platform/semaphore.hpp"
#include "platform/thread.hpp"
#include "scheduler/scheduler.hpp"
#include "timer/timer_heap.hpp"

namespace skua::detail {

class timer_queue {
 public:
  explicit timer_queue(scheduler& pool) noexcept : pool_(pool) {}

  // False if the queue is closed.
  bool arm(timer& alarm, deadline due);
  bool disarm(timer& alarm) noexcept;
  // Makes the timer due now, if it is armed.
  void expire(timer& alarm) noexcept;

  // Call this before the pool's shutdown, while it can still take the timers that are due. It
  // cancels the others, and says how many.
  std::size_t close() noexcept;

  // For a closed queue.
  void join() noexcept;
  void detach() noexcept;

 private:
  void wake_by(deadline due, std::unique_lock<std::mutex>& lock) noexcept;
  void keep_time() noexcept;
  bool submit_due() noexcept;

  scheduler& pool_;
  platform::semaphore changed_;
  std::mutex joiner_;

  std::mutex mutex_;  // guards the rest; no user's code runs under it
  timer_heap heap_;
  deadline wakes_at_ = never;
  platform::thread thread_;
  bool started_ = false;
  bool closed_ = false;
};

// Every scheduler is one of these.
struct scheduler_with_timers : scheduler {
  using scheduler::scheduler;

  timer_queue timers{*this};
};

inline timer_queue& timers_of(scheduler& pool) noexcept {
  return static_cast<scheduler_with_timers&>(pool).timers;
}

}  // namespace skua::detail
