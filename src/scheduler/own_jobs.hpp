#pragma once

// What a thread does with the jobs in its own deques, other than run them.

#include "scheduler/seat.hpp"

namespace skua::detail {

// For a waiter that has done jobs' work itself. Those jobs would otherwise pile up in its deque for
// as long as its task lasts.
void clear_spent_jobs(seat& own) noexcept;

// For a worker that will run no job for a while: moves its jobs to the global queue.
void hand_over_jobs(seat& own) noexcept;

}  // namespace skua::detail
