// How work enters a pool. A thread that is doing accepted work is always let in. For an outsider,
// lifecycle.hpp decides.

#include "scheduler/admission.hpp"

#include <skua/detail/submission.hpp>
#include <skua/errors.hpp>

#include "scheduler/scheduler.hpp"
#include "scheduler/shortage.hpp"
#include "scheduler/this_thread.hpp"

namespace skua::detail {
namespace {

admission refuse(seat* own, request kind, rejection reason) {
  if (own != nullptr) {
    own->rejected.add();
  }
  if (kind == request::ordinary || kind == request::in_order || kind == request::visit) {
    throw rejected_error(reason);
  }
  return {};
}

route find_place(seat& own, request kind) noexcept {
  scheduler& pool = own.pool;
  if (pool.places.try_take()) {
    return route::bounded_queue;
  }
  if (kind == request::ordinary && pool.options.when_full == when_full::caller_runs) {
    return route::this_thread;
  }
  if (kind == request::attempt || pool.options.when_full == when_full::reject) {
    return route::none;
  }
  const observed_wait blocked(&own, wait_reason::full_queue);
  const bool placed = pool.places.take([&] { return pool.has(pool_flag::closed); });
  return placed ? route::bounded_queue : route::none;
}

}  // namespace

[[gnu::noinline]] admission admit_past_obstacles(scheduler& pool, seat* own, request kind) {
  if (own == nullptr) {
    return refuse(own, kind, rejection::shut_down);
  }
  const bool is_new_task =
      kind == request::ordinary || kind == request::in_order || kind == request::attempt;
  const bool needs_place =
      is_new_task && pool.has(pool_flag::bounded) && !pool.has(pool_flag::closed);
  const admission granted{own, needs_place ? find_place(*own, kind) : route::global_queue};
  if (granted.way == route::none) {
    return refuse(own, kind, pool.has(pool_flag::closed) ? rejection::shut_down : rejection::full);
  }
  if (!pool.accept_unless(*own, pool_flag::closed) &&
      (kind != request::held || !pool.accept_on_hold(*own))) {
    if (granted.way == route::bounded_queue) {
      own->free_place();
    }
    return refuse(own, kind, rejection::shut_down);
  }
  retry_hiring(pool);
  try {
    pool.threads.ensure_one_thread();
  } catch (...) {
    withdraw(granted);
    throw;
  }
  return granted;
}

admission admit(scheduler& pool, request kind) {
  return admit_seat(pool, this_thread::seat_in(pool), kind);
}

void withdraw(admission granted) noexcept {
  if (granted.way == route::bounded_queue) {
    granted.submitter->free_place();
  }
  retire(seat_of(*granted.submitter));
}

visit::visit(scheduler& pool)
    : here_(inline_visit::admit(pool)), previous_(this_thread::engagement::begin(seat_of(here_))) {}

visit::~visit() { inline_visit::end(seat_of(here_), previous_); }

}  // namespace skua::detail
