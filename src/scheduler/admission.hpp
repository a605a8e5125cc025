#pragma once

// The parts of admit() and commit(), for a feature that queues admitted jobs in its own way.
// Whoever runs or cancels such a job counts it as retired.

#include <concepts>
#include <skua/detail/job.hpp>
#include <skua/detail/submission.hpp>

#include "scheduler/scheduler.hpp"
#include "scheduler/seat.hpp"
#include "scheduler/this_thread.hpp"

namespace skua::detail {

// Gives the job its place in a bounded queue, and returns the job to queue.
job& with_place(seat& own, job& work);

// Call this before a guest is engaged in anything that may fork.
inline void prepare_to_fork(seat& own) {
  if (!own.is_victim) [[unlikely]] {
    own.pool.seats.show_to_thieves(own);
  }
}

// Counts a job of this thread's as over.
inline void retire(seat& own) noexcept { own.pool.retire(own); }

admission admit_past_obstacles(scheduler& pool, seat* own, request kind);

// admit(), for a caller that has looked up its seat.
[[gnu::always_inline]] inline admission admit_seat(scheduler& pool, seat* own, request kind) {
  constexpr pool_flag obstacles =
      pool_flag::closed | pool_flag::bounded | pool_flag::threadless | pool_flag::short_handed;
  if (own != nullptr) [[likely]] {
    if (own->engagements != 0) {
      own->accepted.add();
      return {own, own->is_worker() ? route::own_deque : route::global_queue};
    }
    if (pool.accept_unless(*own, obstacles | pool_flag::watched)) [[likely]] {
      return {own, route::unhindered};
    }
    if (pool.accept_unless(*own, obstacles)) {
      return {own, route::global_queue};
    }
  }
  return admit_past_obstacles(pool, own, kind);
}

// A `visit` whose code inlines, for a brief loop. The thread may be inside the pool already.
class inline_visit {
 public:
  [[gnu::always_inline]] explicit inline_visit(scheduler& pool)
      : here(admit(pool)), previous_(this_thread::engagement::begin(here)) {}
  inline_visit(const inline_visit&) = delete;
  inline_visit& operator=(const inline_visit&) = delete;
  [[gnu::always_inline]] ~inline_visit() { end(here, previous_); }

  seat& here;

 private:
  friend visit;

  [[gnu::always_inline]] static seat& admit(scheduler& pool) {
    seat* own = this_thread::seat_in(pool);
    if (own != nullptr) {
      prepare_to_fork(*own);
    }
    return seat_of(*admit_seat(pool, own, request::visit).submitter);
  }

  [[gnu::always_inline]] static void end(seat& own, runner* previous) noexcept {
    this_thread::engagement::end(own, previous);
    retire(own);
  }

  runner* previous_;
};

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
