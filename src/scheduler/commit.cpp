// Where a job goes once it has been admitted.

#include <new>
#include <skua/detail/pooled.hpp>
#include <skua/detail/submission.hpp>

#include "scheduler/admission.hpp"
#include "scheduler/scheduler.hpp"
#include "scheduler/this_thread.hpp"

namespace skua::detail {
namespace {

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

job& with_place(seat& own, job& work) {
  try {
    return work.take_place() ? work : *new placed_job(work);
  } catch (...) {
    own.free_place();
    throw;
  }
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

}  // namespace skua::detail
