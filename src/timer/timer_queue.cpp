#include "timer/timer_queue.hpp"

#include <skua/detail/submission.hpp>

#include "platform/cpus.hpp"
#include "scheduler/scheduler.hpp"
#include "scheduler/shortage.hpp"
#include "scheduler/this_thread.hpp"

namespace skua::detail {

bool timer_queue::arm(timer& alarm, deadline due) {
  std::unique_lock lock(mutex_);
  if (closed_) {
    return false;
  }
  if (!started_) {
    thread_ = platform::thread(pool_.options.name, "timer", 0,
                               [this, alive = pool_.shared_from_this()] { keep_time(); });
    started_ = true;
  }
  heap_.push(alarm, due);
  wake_by(due, lock);
  return true;
}

void timer_queue::expire(timer& alarm) noexcept {
  if (pool_.has(pool_flag::forked)) {
    return;
  }
  std::unique_lock lock(mutex_);
  if (alarm.position != timer::unarmed) {
    heap_.bring_forward(alarm, deadline{});
    wake_by(deadline{}, lock);
  }
}

void timer_queue::wake_by(deadline due, std::unique_lock<std::mutex>& lock) noexcept {
  if (due < wakes_at_) {
    wakes_at_ = due;
    lock.unlock();
    changed_.release();
  }
}

bool timer_queue::disarm(timer& alarm) noexcept {
  const std::scoped_lock lock(mutex_);
  const bool armed = alarm.position != timer::unarmed;
  if (armed) {
    heap_.remove(alarm);
  }
  return armed;
}

void timer_queue::keep_time() noexcept {
  platform::run_on_cpus(pool_.threads.allowed_cpus());
  std::unique_lock lock(mutex_);
  while (!closed_) {
    const bool in_hand = submit_due() && retry_hiring(pool_);
    const deadline next = wakes_at_ = in_hand ? heap_.earliest() : clock::now() + retry_delay;
    lock.unlock();
    changed_.acquire_until(next);
    lock.lock();
  }
}

// Under the mutex, so that close() cannot overtake a timer on its way into the pool. False if
// memory or threads ran out: the timer then stays where it was.
bool timer_queue::submit_due() noexcept {
  for (const deadline now = clock::now(); heap_.earliest() <= now;) {
    const timer_heap::entry due = heap_.pop();
    try {
      if (submit_continuation(pool_, *due.alarm->work, due.alarm->urgency)) {
        continue;
      }
    } catch (...) {  // NOLINT(bugprone-empty-catch): handled as a refusal is
    }
    heap_.put_back(due);
    return false;
  }
  return true;
}

std::size_t timer_queue::close() noexcept {
  if (pool_.has(pool_flag::forked)) {
    return 0;
  }
  std::unique_lock lock(mutex_);
  closed_ = true;
  submit_due();
  std::size_t cancelled = 0;
  while (!heap_.empty()) {
    job& work = *heap_.pop().alarm->work;
    lock.unlock();
    cancelled += this_thread::cancel_job(pool_, work);
    lock.lock();
  }
  changed_.release();
  return cancelled;
}

void timer_queue::detach() noexcept {
  const std::scoped_lock lock(joiner_);
  thread_ = {};
}

void timer_queue::join() noexcept {
  const std::scoped_lock lock(joiner_);
  thread_.join();
}

}  // namespace skua::detail
