#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "scheduler/scheduler.hpp"
#include "timer/timer_queue.hpp"

namespace skua::detail {

// The scheduler, with the features that keep state for each pool. Every scheduler is one of these.
struct pool_core final : scheduler {
  using scheduler::scheduler;

  timer_queue timers{*this};

  std::mutex attaching;
  std::atomic<bool> attached{false};
  std::shared_ptr<void> attachment;
};

inline pool_core& core_of(scheduler& pool) noexcept { return static_cast<pool_core&>(pool); }

inline timer_queue& timers_of(scheduler& pool) noexcept { return core_of(pool).timers; }

}  // namespace skua::detail
