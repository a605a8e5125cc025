#include <exception>
#include <skua/detail/stop_link.hpp>
#include <skua/detail/task_job.hpp>
#include <skua/periodic.hpp>
#include <stdexcept>
#include <utility>

#include "scheduler/registry.hpp"
#include "scheduler/scheduler.hpp"

namespace skua::detail {

periodic_job::periodic_job(std::uint32_t pool, duration period, const periodic_options& options,
                           site where)
    : pool_id_(pool),
      period_(period.get()),
      pace_(options.pace),
      origin_{work_kind::timer, where},
      alarm_{this, options.priority},
      due_(deadline_after(period)) {
  if (period_.count() == 0) {
    throw std::invalid_argument("skua: the period of execute_every must be positive");
  }
}

void periodic_job::start(runner& here, const std::shared_ptr<periodic_job>& self) {
  self->self_ = self;
  here.note_made(self.get(), self->origin_);
  arm_or_cancel(here, self->alarm_, self->due_);
}

void periodic_job::run(runner& here) noexcept {
  std::unique_lock lock(mutex_);
  auto self = std::move(self_);
  if (stopped_) {
    lock.unlock();
    return;
  }
  running_on_ = std::this_thread::get_id();
  lock.unlock();
  run_and_report(here, [&] {
    const observed_scope observed(here, this, true);
    const stop_link link(here, stop_);
    call(stop_.get_token());
  });

  std::exception_ptr error;
  lock.lock();
  running_on_ = {};
  here.note_made(this, origin_);
  try {
    if (!stopped_ && arm(here.pool, alarm_, next_time())) {
      self_ = std::move(self);
      return;
    }
  } catch (...) {
    error = std::current_exception();
  }
  end(lock);
  if (error) {
    here.report(std::move(error));
  }
}

// At a fixed rate, ticks that have passed are skipped.
deadline periodic_job::next_time() noexcept {
  const deadline now = clock::now();
  due_ = deadline_after(period_, pace_ == pace::fixed_delay ? now : now - ((now - due_) % period_));
  return due_;
}

std::size_t periodic_job::cancel(runner& here) noexcept {
  std::unique_lock lock(mutex_);
  const auto self = std::move(self_);
  if (stopped_) {
    lock.unlock();
    return 0;
  }
  here.cancelled.add();
  end(lock);
  return 1;
}

// A forked child has neither the thread that may be running the task nor a mutex that it can trust.
bool periodic_job::is_inherited() const noexcept {
  const auto pool = registry::find(pool_id_);
  return pool != nullptr && pool->has(pool_flag::forked);
}

void periodic_job::stop() noexcept {
  if (is_inherited()) {
    return;
  }
  std::unique_lock lock(mutex_);
  if (std::exchange(stopped_, true)) {
    return;
  }
  if (running_on_ != std::thread::id{}) {
    lock.unlock();
    stop_.request_stop();  // run() ends it
    return;
  }
  const auto self = disarm(pool_id_, alarm_) ? std::move(self_) : nullptr;
  end(lock);
}

// The task's captures may own its `periodic`, so destroying them counts as running it.
void periodic_job::end(std::unique_lock<std::mutex>& lock) noexcept {
  stopped_ = true;
  running_on_ = std::this_thread::get_id();
  lock.unlock();
  discard();
  ended_.finish();
}

void periodic_job::await_end() noexcept {
  if (is_inherited()) {
    return;
  }
  std::unique_lock lock(mutex_);
  const bool own_task = running_on_ == std::this_thread::get_id();
  lock.unlock();
  if (!own_task) {
    ended_.wait_until(never);
  }
}

}  // namespace skua::detail
