#pragma once

// The parts of commit(), for a feature that queues admitted jobs in its own way. Whoever runs or
// cancels such a job counts it as retired.

#include <concepts>
#include <skua/detail/job.hpp>
#include <skua/detail/submission.hpp>

#include "scheduler/seat.hpp"

namespace skua::detail {

// Gives the job its place in a bounded queue, and returns the job to queue.
job& with_place(seat& own, job& work);

// Call this before a guest is engaged in anything that may fork.
void prepare_to_fork(seat& own);

// Counts a job of this thread's as over.
void retire(seat& own) noexcept;

// Queues one more job on the strength of an admission that is still open. If this throws, the job
// is still the caller's.
void enqueue_another(admission granted, job& work);

// Passes an admitted job to `place`. If that throws, the job is cancelled.
template <std::invocable<job&> Place>
void place_or_cancel(admission granted, job& work, Place place) {
  seat& own = seat_of(*granted.submitter);
  job* placed = &work;
  try {
    if (granted.way == route::bounded_queue) [[unlikely]] {
      placed = &with_place(own, work);
    }
    place(*placed);
  } catch (...) {
    placed->cancel(own);
    retire(own);
    throw;
  }
}

}  // namespace skua::detail
