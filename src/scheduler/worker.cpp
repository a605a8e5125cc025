#include "scheduler/worker.hpp"

#include <algorithm>
#include <chrono>

#include "memory/allocator.hpp"
#include "scheduler/scheduler.hpp"
#include "scheduler/this_thread.hpp"

namespace skua::detail {
namespace {

// A burst's memory is kept this long, in case another burst follows.
constexpr std::chrono::seconds trim_delay{1};
// A deque with more slots than this counts as a burst's memory.
constexpr std::size_t largest_kept_deque = 4096;
// The last thread cannot retire while work is in progress. It asks again after this long.
constexpr std::chrono::seconds retirement_retry{1};

// However long the spin, private jobs wait no longer than this many polls for a raid.
constexpr unsigned polls_between_digs = 512;
}  // namespace

worker::worker(seat& own) noexcept
    : own_(own),
      pool_(own.pool),
      forager_(own, fair_),
      spinner_(pool_.options.spin.get()),
      digs_(pool_.options.spin.get()) {}

bool worker::run() noexcept {
  trim_when_idle();
  this_thread::held = {.employer = &pool_, .as_worker = &own_};
  runner* const outside = this_thread::engage(own_);
  pool_.sleep.park(own_.number(), false);
  pool_.threads.has_started();
  pool_.sleep.add_places(0);

  waking reason{};
  while ((reason = rest()) == waking::to_work) {
    job* next = search();
    if (next == nullptr) {
      own_.useless_wakes.add();
    }
    for (; next != nullptr; next = next_job()) {
      if (forager_.cancelling()) [[unlikely]] {
        next->cancel(own_);
      } else {
        next->run(own_);
      }
      own_.retired.add();
    }
    pool_.sleep.park(own_.number(), searching_);
  }

  notify(own_, &observer::activity_changes, activity::gone);
  this_thread::disengage(outside);
  this_thread::held.as_worker = nullptr;
  return reason == waking::retired;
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
  if (job* next = forager_.look()) {
    return next;
  }
  pool_.sleep.start_searching();
  pool_.notice_idleness(&own_);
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

// For a searcher. With a job it is one no longer; with null it still is.
job* worker::search() noexcept {
  searching_ = true;
  notify(own_, &observer::activity_changes, activity::searching);
  job* found = nullptr;
  digs_.search_starts();
  unsigned polls = 0;
  const auto is_over = [&] {
    found = ++polls % polls_between_digs == 0 ? dig() : poll();
    return found != nullptr || pool_.threads.dismissed();
  };
  if (pool_.sleep.searchers() > pool_.most_spinners) {
    spinner_.until(is_over, deadline{});
  } else if (!spinner_.until(is_over)) {
    // The last searcher stays until the backlog is proved empty.
    while ((found = dig()) == nullptr && pool_.sleep.waiting() != backlog::none &&
           pool_.sleep.searchers() == 1 && !is_over()) {
      native_sync::yield();  // whoever hides the work may need this CPU
    }
  }
  if (found != nullptr) {
    notify(own_, &observer::activity_changes, activity::running);
  }
  return found;
}

// Finds the work that polling cannot, or proves that there is none.
job* worker::dig() noexcept {
  const auto sees_work = [&] { return sleep_link{&pool_}.sees_work(); };
  if (pool_.sleep.waiting() == backlog::none || !digs_.allow(sees_work)) {
    return nullptr;
  }
  if (!pool_.sleep.work_remains()) {
    digs_.reset();
    return nullptr;
  }
  job* found = forager_.sweep();
  if (found != nullptr) {
    pool_.sleep.stop_searching();
    digs_.found_work();
  }
  return found;
}

job* worker::poll() noexcept {
  const backlog waiting = pool_.sleep.waiting();
  if (waiting == backlog::none || (waiting == backlog::one && !pool_.sleep.claim_lone_job())) {
    return nullptr;
  }
  job* found = forager_.look();
  if (waiting == backlog::one && found == nullptr) {
    pool_.sleep.resume_searching();
  } else if (waiting != backlog::one && found != nullptr) {
    pool_.sleep.stop_searching();
  }
  return found;
}

// For a parked thread. Its deadlines are only for tidying up: none of them looks for work.
worker::waking worker::rest() noexcept {
  const deadline idle_since = clock::now();
  deadline not_before{};
  own_.sleeps.add();
  notify(own_, &observer::activity_changes, activity::asleep);
  while (!pool_.threads.dismissed()) {
    const deadline trim_time = plan_trim();
    const deadline retire_time = std::max(not_before, pool_.threads.retirement_time(idle_since));
    if (pool_.sleep.sleep(own_.number(), std::min(trim_time, retire_time))) {
      return wake_up();
    }
    const deadline now = clock::now();
    if (trim_time != never && now >= std::min(trim_time, retire_time) && !trim(trim_time)) {
      return wake_up();
    }
    if (now >= retire_time) {
      if (pool_.threads.retire(own_)) {
        return waking::retired;
      }
      not_before = now + retirement_retry;
    }
  }
  return waking::dismissed;
}

worker::waking worker::wake_up() noexcept {
  own_.wakes.add();
  spinner_.learn();
  fair_.restart();
  return waking::to_work;
}

bool worker::has_large_deque() const noexcept {
  return own_.tasks.capacity() > largest_kept_deque && own_.queued() == 0;
}

deadline worker::plan_trim() noexcept {
  deadline planned = pool_.trim_time;
  if (planned == never &&
      (allocator_needs_trim() || has_large_deque() || pool_.seats.has_many_vacant())) {
    planned = clock::now() + trim_delay;
    pool_.trim_time = planned;
  }
  return planned;
}

// False if the thread was woken first. While it trims, work goes to other threads.
bool worker::trim(deadline planned) noexcept {
  if (!pool_.sleep.unpark(own_.number())) {
    return false;
  }
  if (pool_.trim_time.compare_exchange_strong(planned, never) || has_large_deque()) {
    pool_.trim(has_large_deque() ? &own_ : nullptr);
  }
  pool_.sleep.park(own_.number(), false);
  return true;
}

}  // namespace skua::detail
