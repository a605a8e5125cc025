#include "scheduler/scheduler.hpp"

#include <algorithm>
#include <array>
#include <thread>
#include <utility>

#include "memory/allocator.hpp"
#include "scheduler/error_handler.hpp"
#include "scheduler/registry.hpp"
#include "scheduler/this_thread.hpp"

namespace skua::detail {

scheduler::scheduler(pool_options settings, std::unique_ptr<observer> task_observer)
    : options(std::move(settings)),
      id(registry::new_id()),
      machine_cpus(std::max(1U, std::thread::hardware_concurrency())),
      most_spinners(std::clamp<std::size_t>(machine_cpus / 2, 2, 16)),
      // NOLINTNEXTLINE(bugprone-throw-keyword-missing): misled by the name exception_ptr
      on_error_owner(std::make_shared<error_handler>(options.on_error)),
      hooks(std::move(task_observer)),
      sleep({this}, 0, max_threads + options.max_spare_threads),
      places(options.capacity),
      threads(*this) {
  set(pool_flag::threadless);
  if (options.capacity != unbounded) {
    set(pool_flag::bounded);
  }
}

scheduler::~scheduler() { registry::remove(*this); }

bool scheduler::is_idle(seat* own) noexcept {
  const roster::reading inside(seats, own);
  return seats.all_retired();
}

void scheduler::trim(seat* own) noexcept {
  {
    const roster::exclusive alone(seats);
    if (own != nullptr) {
      own->tasks.release_memory();
      own->inbox.release_memory();
    }
    seats.remove_vacant();
    if (queue.size() == 0) {
      for (seat* each : seats.everyone()) {
        std::ranges::for_each(each->tokens, &queue_tokens::reset);
      }
      queue.renew();
    }
  }
  trim_allocator();
}

void scheduler::watch(observer* profiler) noexcept {
  pools_may_be_watched = true;
  watcher = profiler;
  profiler != nullptr ? set(pool_flag::watched) : clear(pool_flag::watched);
  seats.refresh_observation();
}

std::array<observer*, 2> observers_of(const scheduler& pool) noexcept {
  return {pool.hooks.get(), pool.watcher.load()};
}

void scheduler::release_callbacks() noexcept {
  options.on_thread_start = options.on_thread_stop = nullptr;
  options.before_task = options.after_task = nullptr;
  options.on_error = nullptr;
  on_error_owner.reset();
}

void scheduler::report(std::exception_ptr error) const noexcept {
  call_error_handler(on_error.lock().get(), std::move(error));
}

bool sleep_link::sees_work() const noexcept {
  const roster::reading inside(pool->seats, this_thread::find_seat(*pool));
  return pool->queue.size() != 0 || std::ranges::any_of(pool->seats.victims(), &seat::has_jobs);
}

bool sleep_link::can_hire() const noexcept { return pool->threads.can_hire(); }

void sleep_link::hire() const noexcept { pool->threads.hire(); }

}  // namespace skua::detail
