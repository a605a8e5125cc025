#include <memory>
#include <skua/thread_pool.hpp>
#include <stdexcept>
#include <string>
#include <utility>

#include "memory/allocator.hpp"
#include "pool/pool_core.hpp"
#include "pool/validation.hpp"
#include "profile/recorder.hpp"
#include "scheduler/registry.hpp"
#include "scheduler/scheduler.hpp"
#include "scheduler/this_thread.hpp"

namespace skua {
namespace {

using detail::pool_flag;
using detail::scheduler;

class task_hooks final : public detail::observer {
  void work_starts(detail::seat& own, const void* /*work*/, bool is_task) noexcept override {
    if (is_task) {
      own.pool.call_hook(own.pool.options.before_task);
    }
  }

  void work_ends(detail::seat& own, bool is_task) noexcept override {
    if (is_task) {
      own.pool.call_hook(own.pool.options.after_task);
    }
  }
};

std::shared_ptr<scheduler> make_scheduler(pool_options options) {
  auto hooks = options.before_task || options.after_task ? std::make_unique<task_hooks>() : nullptr;
  auto pool =
      std::make_shared<detail::pool_core>(detail::checked(std::move(options)), std::move(hooks));
  detail::registry::add(*pool);
  detail::profile_pool_begins(*pool);
  return pool;
}

// A pool cannot become idle while one of its own threads waits for that, nor without threads.
bool can_wait_for(const scheduler& pool) noexcept {
  return !pool.has(pool_flag::forked) && !detail::this_thread::is_part_of(pool);
}

bool await_end(scheduler& pool, detail::deadline limit) {
  const bool ended = pool.threads.await_end(limit);
  if (ended) {
    timers_of(pool).join();
  }
  return ended;
}

void require_can_wait(const scheduler& pool, const char* call) {
  if (!can_wait_for(pool)) {
    throw std::logic_error(
        std::string("skua: ") + call + " can never end when called from " +
        (pool.has(pool_flag::forked) ? "a forked child" : "the pool's own task"));
  }
}

}  // namespace

thread_pool::thread_pool(pool_options options) : scheduler_(make_scheduler(std::move(options))) {
  try {
    scheduler_->threads.resize(scheduler_->options.threads);
  } catch (...) {
    shutdown();
    await_end(*scheduler_, detail::never);
    detail::profile_pool_ends(*scheduler_);
    throw;
  }
}

thread_pool::~thread_pool() {
  shutdown();
  if (can_wait_for(*scheduler_)) {
    await_end(*scheduler_, detail::never);
    if (scheduler_->trim_time.load() != detail::never || detail::allocator_needs_trim()) {
      scheduler_->trim(nullptr);
    }
    core_of(*scheduler_).attachment.reset();
    scheduler_->release_callbacks();
  } else if (scheduler_->has(pool_flag::forked)) {
    core_of(*scheduler_).kept_in_child = scheduler_;
  } else {
    scheduler_->threads.detach(std::move(core_of(*scheduler_).attachment));
    timers_of(*scheduler_).detach();
  }
  detail::profile_pool_ends(*scheduler_);
  scheduler_->set(pool_flag::abandoned);
  detail::this_thread::leave_abandoned_pools();
}

void thread_pool::wait_idle() {
  require_can_wait(*scheduler_, "wait_idle");
  scheduler_->wait_idle();
}

// These two hold the scheduler, as a cancelled task's captures may hold the pool's last owner.
void thread_pool::shutdown() noexcept {
  const auto pool = scheduler_;
  timers_of(*pool).close();
  pool->shutdown();
}

std::size_t thread_pool::shutdown_now() noexcept {
  const auto pool = scheduler_;
  const std::size_t timers = timers_of(*pool).close();
  return timers + pool->shutdown_now();
}

bool thread_pool::await_termination(duration limit) {
  const detail::deadline end = detail::deadline_after(limit);
  if (end == detail::never) {
    require_can_wait(*scheduler_, "await_termination");
  }
  return !scheduler_->has(pool_flag::forked) && await_end(*scheduler_, end);
}

void thread_pool::resize(std::size_t threads) {
  const std::size_t count =
      detail::checked_thread_count(threads, scheduler_->threads.allowed_cpus().size());
  if (!scheduler_->has(pool_flag::forked)) {
    scheduler_->threads.resize(count);
  }
}

std::size_t thread_pool::size() const noexcept { return scheduler_->threads.size(); }

pool_stats thread_pool::stats() const { return scheduler_->stats(); }

bool thread_pool::running_in_this_thread() const noexcept {
  return detail::this_thread::held.employer == scheduler_.get();
}

}  // namespace skua
