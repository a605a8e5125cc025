// The worker loop: which job runs next.

#include "scheduler/worker.hpp"

#include <utility>

#include "memory/allocator.hpp"
#include "scheduler/own_jobs.hpp"
#include "scheduler/scheduler.hpp"
#include "scheduler/this_thread.hpp"

namespace skua::detail {

worker::worker(seat& own) noexcept
    : own_(own),
      pool_(own.pool),
      forager_(own, fair_),
      spinner_(pool_.options.spin.get()),
      digs_(pool_.options.spin.get()) {}

bool worker::run() noexcept {
  trim_when_idle();
  this_thread::held = {.employer = &pool_, .as_worker = &own_};
  const this_thread::engagement engaged(own_);
  pool_.sleep.park(own_.number(), false);
  pool_.threads.has_started();
  pool_.sleep.add_places(0);

  waking reason{};
  while ((reason = rest()) == waking::to_work) {
    for (job* next = search_after_waking(); next != nullptr; next = next_job()) {
      perform(*next);
    }
    pool_.sleep.park(own_.number(), searching_);
  }

  notify(own_, &observer::activity_changes, activity::gone);
  this_thread::held.as_worker = nullptr;
  return reason == waking::retired;
}

[[gnu::always_inline]] inline void worker::perform(job& work) noexcept {
  const auto detours = own_.detours.load(std::memory_order_relaxed);
  if (detours == 0) [[likely]] {
    work.run(own_);
  } else if (detours == seat::to_observe) {
    work.run_observed(own_);
  } else {
    work.cancel(own_);
  }
  own_.retired.add();
}

// Own deque, global queue, steal; null means sleep.
[[gnu::always_inline]] inline job* worker::next_job() noexcept {
  if (pool_.sleep.crowded() && pool_.sleep.leave_if_crowded()) [[unlikely]] {
    hand_over_jobs(own_);
    pool_.notice_idleness(&own_);
    searching_ = false;
    return nullptr;
  }
  if (fair_.tick_is_due() || pool_.has(pool_flag::urgent | pool_flag::cancelling)) [[unlikely]] {
    if (job* next = pick_out_of_turn()) {
      return next;
    }
  }
  if (job* next = own_.tasks.pop()) {
    return next;
  }
  if (job* next = own_.inbox.pop()) {
    return next;
  }
  if (job* next = forager_.look(reach::nearby)) {
    return next;
  }
  if (pool_.sleep.start_searching()) {
    pool_.notice_idleness(&own_);  // it reads every seat, so it is left to the last busy worker
  }
  return search();
}

[[gnu::noinline]] job* worker::pick_out_of_turn() noexcept {
  if (pool_.has(pool_flag::cancelling)) {
    forager_.check_cancelling();
  }
  if (fair_.tick_is_overdue()) {
    const deadline now = clock::now();
    own_.heartbeat.store(now, std::memory_order_relaxed);
    const std::size_t ran = fair_.tick(now);
    fair_.turn_pending = true;
    if (!forager_.sees_low()) {
      fair_.low.reset();
    } else if (job* next = fair_.low.runs_out(ran) ? forager_.take_low() : nullptr) {
      return next;
    }
  }
  if (!pool_.has(pool_flag::urgent)) {
    fair_.behind_high.reset();
  } else if (fair_.behind_high.runs_out()) {
    job* next = take_turn();
    next = next != nullptr ? next : own_.tasks.pop();
    next = next != nullptr ? next : own_.inbox.pop();
    return next != nullptr ? next : forager_.take_normal();
  } else if (job* next = forager_.take_high()) {
    return next;
  }
  return take_turn();
}

// The kinds of work that the newest own job could keep waiting take turns to go before it.
job* worker::take_turn() noexcept {
  if (!std::exchange(fair_.turn_pending, false) || !fair_.grants_turn(own_.tasks.size())) {
    return nullptr;
  }
  job* next = nullptr;
  for (int tries = 0; tries < 3 && next == nullptr; ++tries) {
    switch (fair_.turns++ % 3) {
      case 0:
        next = own_.inbox.pop();
        next = next != nullptr ? next : forager_.take_normal();
        break;
      case 1:
        next = own_.tasks.pop_oldest();
        break;
      default:
        next = fair_.patrol_is_due() ? forager_.patrol(fair_.stalled_before()) : nullptr;
    }
  }
  return next;
}

}  // namespace skua::detail
