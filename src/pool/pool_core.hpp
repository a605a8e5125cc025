#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "scheduler/scheduler.hpp"
#include "timer/timer_queue.hpp"

namespace skua::detail {

// The scheduler, with the features that keep state for each pool. Every scheduler is one of these.
struct pool_core final : scheduler_with_timers {
  using scheduler_with_timers::scheduler_with_timers;

  // A forked child never frees an inherited pool, whose thread handles may now name other threads.
  std::shared_ptr<scheduler> kept_in_child;

  std::mutex attaching;
  std::atomic<bool> attached{false};
  std::shared_ptr<void> attachment;
};

inline pool_core& core_of(scheduler& pool) noexcept { return static_cast<pool_core&>(pool); }

}  // namespace skua::detail
