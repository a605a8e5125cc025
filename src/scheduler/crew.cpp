#include "scheduler/crew.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <system_error>
#include <utility>

#include "platform/cpus.hpp"
#include "scheduler/scheduler.hpp"
#include "scheduler/this_thread.hpp"
#include "scheduler/worker.hpp"

namespace skua::detail {

crew::crew(scheduler& pool)
    : headcount(pool.options.max_spare_threads),
      pool_(pool),
      allowed_cpus_(platform::allowed_cpus()) {}

void crew::resize(std::size_t threads) {
  const std::size_t kept = std::min(threads, pool_.options.min_threads.value_or(threads));
  pool_.sleep.add_places(set_size(threads, kept));
}

void crew::start_thread() {
  auto free = std::ranges::find_if(posts_, &post::free);
  if (free == posts_.end()) {
    if (posts_.size() == max_threads + pool_.options.max_spare_threads) {
      throw std::system_error(std::make_error_code(std::errc::resource_unavailable_try_again),
                              "skua: too many threads have yet to end");
    }
    posts_.reserve(posts_.size() + 1);
    const auto worker_id = static_cast<std::uint32_t>(posts_.size() + 1);
    free = posts_.insert(posts_.end(), {&pool_.seats.add_worker(pool_, worker_id), {}, {}});
  }
  seat& chair = *free->chair;

  // The new thread waits for the last holder to leave the seat, which may need this mutex. It joins
  // that one only at its own end, as a thread_local's destructor there may wait for a task.
  const auto last_holder = std::make_shared<platform::thread>();
  const auto vacated = std::make_shared<completion>();
  auto body = [this, &chair, last_holder, last_vacated = free->vacated, vacated,
               alive = pool_.shared_from_this()] {
    if (last_vacated != nullptr) {
      last_vacated->wait_until(never);
    }
    run_thread(chair);
    vacated->finish();
    last_holder->join();
  };
  std::swap(*last_holder, free->thread);
  try {
    free->thread = platform::thread(pool_.options.name, std::to_string(chair.number()),
                                    pool_.options.stack_size, std::move(body));
  } catch (...) {
    std::swap(*last_holder, free->thread);
    throw;
  }
  if (detached_) {
    free->thread = {};
  }
  free->vacated = vacated;
  free->free = false;
  chair.has_thread = true;
  ++running_;
}

void crew::prepare_thread(std::size_t number) const noexcept {
  const auto& pins = pool_.options.cpus;
  platform::run_on_cpus(pins.empty() ? std::span(allowed_cpus_)
                                     : std::span(pins).subspan(number % pins.size(), 1));
}

void crew::run_thread(seat& own) {
  prepare_thread(own.number());
  this_thread::belongs_to(&pool_);
  pool_.call_hook(pool_.options.on_thread_start, own.number());
  const bool retired = worker(own).run();
  pool_.call_hook(pool_.options.on_thread_stop, own.number());

  std::shared_ptr<void> dropped_after_unlocking;
  const std::scoped_lock lock(mutex_);
  if (retired && pool_.options.on_thread_stop) {
    free_post(own);
  }
  if (!retired) {
    own.has_thread = false;
    remove_thread();
  }
  if (--running_ == 0 && dismissed()) {
    dropped_after_unlocking = std::move(needed_to_the_end_);
    ended_.finish();
  }
}

deadline crew::retirement_time(deadline idle_since) const noexcept {
  if (!has_more_than_kept()) {
    return never;
  }
  return has_excess() ? idle_since : deadline_after(pool_.options.keep_alive, idle_since);
}

bool crew::retire(seat& own) noexcept {
  {
    const roster::reading inside(pool_.seats, &own);
    if (!try_retire(own, [&] { return pool_.sleep.unpark(own.number()); })) {
      return false;
    }
  }
  pool_.sleep.add_places(0);
  return true;
}

void crew::let_go(seat& own) noexcept {
  if (!pool_.options.on_thread_stop) {
    free_post(own);  // a hook could keep the next holder waiting, so with one this comes later
  }
  own.has_thread = false;
}

// The next holder must be able to join this one.
void crew::free_post(const seat& own) noexcept { posts_[own.number()].free = !detached_; }

void crew::detach(std::shared_ptr<void> needed_to_the_end) noexcept {
  const std::scoped_lock lock(mutex_);
  detached_ = true;
  keep_one_thread();  // to be the last
  needed_to_the_end_ = std::move(needed_to_the_end);
  for (post& each : posts_) {
    each.thread = {};
    each.free = false;
  }
}

void crew::poke_all() noexcept {
  for (const post& each : posts_) {
    pool_.sleep.poke(each.chair->number());
  }
}

void crew::end() noexcept {
  if (running_ == 0) {
    ended_.finish();
  }
}

bool crew::await_end(deadline limit) {
  if (!ended_.wait_until(limit)) {
    return false;
  }
  const std::scoped_lock lock(joiner_);
  for (post& each : posts_) {
    each.thread.join();
  }
  return true;
}

void crew::count_threads(pool_stats& stats) const {
  stats.threads = alive();
  stats.peak_threads = peak();
}

}  // namespace skua::detail
