#include "timer/timer_queue.hpp"

#include <exception>
#include <skua/detail/submission.hpp>

#include "platform/cpus.hpp"
#include "scheduler/scheduler.hpp"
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
  if (due < wakes_at_) {
    wakes_at_ = due;
    lock.unlock();
    changed_.release();
  }
  return true;
}

bool timer_queue::disarm(timer& alarm) noexcept {
  const std::lock_guard lock(mutex_);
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
    submit_due(lock);
    const deadline next = wakes_at_ = heap_.earliest();
    lock.unlock();
    changed_.acquire_until(next);
    lock.lock();
  }
}

// Under the mutex, so that close() cannot overtake a timer on its way into the pool.
void timer_queue::submit_due(std::unique_lock<std::mutex>& lock) noexcept {
  for (const deadline now = clock::now(); heap_.earliest() <= now;) {
    const timer due = heap_.pop();
    try {
      if (!submit_continuation(pool_, *due.work, due.urgency)) {
        cancel(lock, *due.work);
      }
    } catch (...) {
      cancel(lock, *due.work);
      lock.unlock();
      pool_.report(std::current_exception());
      lock.lock();
    }
  }
}

std::size_t timer_queue::cancel(std::unique_lock<std::mutex>& lock, job& work) noexcept {
  lock.unlock();
  const std::size_t cancelled = this_thread::cancel_job(pool_, work);
  lock.lock();
  return cancelled;
}

std::size_t timer_queue::close() noexcept {
  if (pool_.has(pool_flag::forked)) {
    return 0;
  }
  std::unique_lock lock(mutex_);
  closed_ = true;
  submit_due(lock);
  std::size_t cancelled = 0;
  while (!heap_.empty()) {
    cancelled += cancel(lock, *heap_.pop().work);
  }
  changed_.release();
  return cancelled;
}

void timer_queue::join() noexcept {
  const std::lock_guard lock(joiner_);
  thread_.join();
}

}  // namespace skua::detail
