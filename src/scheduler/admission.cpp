// How work enters a pool. A thread that is doing accepted work is always let in. For an outsider,
// lifecycle.hpp decides.

#include "scheduler/admission.hpp"

#include <new>
#include <skua/detail/pooled.hpp>
#include <skua/detail/submission.hpp>
#include <skua/errors.hpp>

#include "scheduler/scheduler.hpp"
#include "scheduler/shortage.hpp"
#include "scheduler/this_thread.hpp"

namespace skua::detail {
namespace {

constexpr pool_flag obstacles =
    pool_flag::closed | pool_flag::bounded | pool_flag::threadless | pool_flag::short_handed;

// Holds a place in a bounded queue for a job that has no room to note that itself.
class placed_job final : public job, public pooled {
 public:
  explicit placed_job(job& inner) noexcept : inner_(inner) {}

  void run(runner& here) noexcept override { unwrap(here).run(here); }
  void run_observed(runner& here) noexcept override { unwrap(here).run_observed(here); }
  std::size_t cancel(runner& here) noexcept override { return unwrap(here).cancel(here); }

 private:
  job& unwrap(runner& here) noexcept {
    job& inner = inner_;
    delete this;
    here.free_place();
    return inner;
  }

  job& inner_;
};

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

[[gnu::always_inline]] inline void enqueue_globally(seat& own, job& work, lane where) {
  scheduler& pool = own.pool;
  pool.seats.enter(own);
  const bool pushed = pool.queue.push(own.tokens, where, &work);
  roster::leave(own);
  if (!pushed) [[unlikely]] {
    throw std::bad_alloc();
  }
  if (where == lane::high) [[unlikely]] {
    native_sync::full_fence();  // with the worker that clears the flag
    if (!pool.has(pool_flag::urgent)) {
      pool.set(pool_flag::urgent);
    }
  }
  pool.sleep.announce(backlog::one);
}

lane lane_of(priority urgency) {
  if (urgency == priority::normal) [[likely]] {
    return lane::normal;
  }
  return urgency == priority::high ? lane::high : lane::low;
}

[[gnu::always_inline]] inline void enqueue(admission granted, job& work, priority urgency) {
  seat& own = seat_of(*granted.submitter);
  if (granted.way == route::own_deque && urgency == priority::normal) {
    own.tasks.push(&work);
  } else {
    enqueue_globally(own, work, lane_of(urgency));
  }
}

void run_on_caller(seat& own, job& work) {
  prepare_to_fork(own);
  {
    const this_thread::engagement engaged(own);
    run_job(work, own);
  }
  retire(own);
}

}  // namespace

void prepare_to_fork(seat& own) {
  if (!own.is_victim) [[unlikely]] {
    own.pool.seats.show_to_thieves(own);
  }
}

void retire(seat& own) noexcept { own.pool.retire(own); }

job& with_place(seat& own, job& work) {
  try {
    return work.take_place() ? work : *new placed_job(work);
  } catch (...) {
    own.free_place();
    throw;
  }
}

namespace {

[[gnu::always_inline]] inline admission admit_seat(scheduler& pool, seat* own, request kind) {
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

}  // namespace

admission admit(scheduler& pool, request kind) {
  return admit_seat(pool, this_thread::seat_in(pool), kind);
}

void withdraw(admission granted) noexcept {
  if (granted.way == route::bounded_queue) {
    granted.submitter->free_place();
  }
  retire(seat_of(*granted.submitter));
}

void commit(admission granted, job& work, priority urgency) {
  place_or_cancel(granted, work, [&](job& placed) {
    if (granted.way == route::this_thread) [[unlikely]] {
      run_on_caller(seat_of(*granted.submitter), placed);
    } else {
      enqueue(granted, placed, urgency);
    }
  });
}

void commit_unhindered(runner& submitter, job& work) {
  place_or_cancel({&submitter, route::unhindered}, work,
                  [&](job& placed) { enqueue_globally(seat_of(submitter), placed, lane::normal); });
}

void enqueue_another(admission granted, job& work) {
  seat& own = seat_of(*granted.submitter);
  own.accepted.add();
  try {
    enqueue(granted, work, priority::normal);
  } catch (...) {
    own.retired.add();
    throw;
  }
}

bool submit_continuation(scheduler& pool, job& work, priority urgency) {
  submission entry(pool, request::continuation);
  if (!entry.admitted()) {
    return false;
  }
  notify(seat_of(entry.submitter()), &observer::work_ready, &work);
  enqueue(entry.granted(), work, urgency);
  static_cast<void>(entry.release());
  return true;
}

bool try_keep_as_next(scheduler& pool, job& work) {
  if (!is_inside_unwatched(pool) || !current->is_worker() || !current->tasks.empty()) {
    return false;
  }
  current->tasks.reserve_one();
  current->accepted.add();
  current->tasks.push_privately(&work);
  pool.sleep.announce(backlog::many);  // a raid comes if the thread is not free after all
  return true;
}

visit::visit(scheduler& pool) {
  seat* own = this_thread::seat_in(pool);
  if (own != nullptr) {
    prepare_to_fork(*own);
  }
  previous_ =
      this_thread::engagement::begin(seat_of(*admit_seat(pool, own, request::visit).submitter));
}

visit::~visit() {
  seat& own = seat_of(*current);
  this_thread::engagement::end(previous_);
  retire(own);
}

}  // namespace skua::detail
