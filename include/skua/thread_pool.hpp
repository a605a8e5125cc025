#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <skua/detail/callable.hpp>
#include <skua/detail/export.hpp>
#include <skua/detail/resumption.hpp>
#include <skua/detail/submission.hpp>
#include <skua/detail/task_job.hpp>
#include <skua/detail/task_state.hpp>
#include <skua/detail/timer.hpp>
#include <skua/duration.hpp>
#include <skua/errors.hpp>
#include <skua/future.hpp>
#include <skua/options.hpp>
#include <skua/periodic.hpp>
#include <skua/stats.hpp>
#include <type_traits>
#include <utility>

namespace skua {

class thread_pool;

namespace detail {
scheduler& scheduler_of(const thread_pool& pool) noexcept;
}  // namespace detail

// A work-stealing executor. Any thread may call any member, the pool's own tasks included.
class SKUA_API thread_pool {
 public:
  // These throw std::invalid_argument for an impossible option, and std::system_error if a thread
  // cannot be started.
  thread_pool() : thread_pool(pool_options{}) {}
  explicit thread_pool(std::size_t threads) : thread_pool(pool_options{.threads = threads}) {}
  explicit thread_pool(pool_options options);

  thread_pool(const thread_pool&) = delete;
  thread_pool& operator=(const thread_pool&) = delete;

  // shutdown(), then await_termination(). From the pool's own task it cannot wait: the threads
  // finish what was accepted and end by themselves.
  ~thread_pool();

  // Fire and forget: an exception goes to on_error. Throws rejected_error if the task is refused,
  // and then leaves it untouched.
  template <runnable F>
  [[gnu::always_inline]] void execute(F&& task, const task_options& options = {},
                                      detail::site where = detail::site::current()) {
    offer_job(std::forward<F>(task), options, where, detail::request::ordinary);
  }

  template <runnable F>
  future<detail::task_result<F>> submit(F&& task, const task_options& options = {},
                                        detail::site where = detail::site::current()) {
    return offer_state(std::forward<F>(task), options, where, detail::request::ordinary);
  }

  // These never block and never run the task on the caller. A refused task is left untouched.
  template <runnable F>
  [[nodiscard]] bool try_execute(F&& task, const task_options& options = {},
                                 detail::site where = detail::site::current()) {
    return offer_job(std::forward<F>(task), options, where, detail::request::attempt);
  }

  template <runnable F>
  [[nodiscard]] std::optional<future<detail::task_result<F>>> try_submit(
      F&& task, const task_options& options = {}, detail::site where = detail::site::current()) {
    auto result = offer_state(std::forward<F>(task), options, where, detail::request::attempt);
    return result.valid() ? std::optional(std::move(result)) : std::nullopt;
  }

  // Timers never fire early, take no place under `capacity`, and are no concern of wait_idle()
  // until they are due. Shutdown cancels those that are not.
  template <runnable F>
  future<detail::task_result<F>> submit_after(duration delay, F&& task,
                                              const task_options& options = {},
                                              detail::site where = detail::site::current()) {
    return offer_timer(detail::deadline_after(delay), std::forward<F>(task), options, where);
  }

  template <class Clock, class Duration, runnable F>
  future<detail::task_result<F>> submit_at(std::chrono::time_point<Clock, Duration> time, F&& task,
                                           const task_options& options = {},
                                           detail::site where = detail::site::current()) {
    return offer_timer(detail::deadline_at(time), std::forward<F>(task), options, where);
  }

  // The first run is one period from now. An exception goes to on_error, and the task goes on.
  template <repeatable F>
  periodic execute_every(duration period, F&& task, const periodic_options& options = {},
                         detail::site where = detail::site::current()) {
    detail::require_target(task);
    const detail::submission entry(*scheduler_, detail::request::visit);
    const auto work = std::make_shared<detail::periodic_task<std::decay_t<F>>>(
        entry.pool_id(), period, options, where, std::forward<F>(task));
    detail::periodic_job::start(entry.submitter(), work);
    return periodic(work);
  }

  // For co_await: the coroutine goes on in this pool, at once or after the delay. Neither takes a
  // place under `capacity`. An outsider gets rejected_error after shutdown.
  [[nodiscard]] detail::schedule_awaiter schedule(
      detail::site where = detail::site::current()) noexcept {
    return {*scheduler_, std::nullopt, where};
  }

  [[nodiscard]] detail::schedule_awaiter sleep_for(
      duration delay, detail::site where = detail::site::current()) noexcept {
    return {*scheduler_, delay, where};
  }

  // Waits until every accepted task, and all that they started, is done. Throws std::logic_error
  // from the pool's own task.
  void wait_idle();

  // Refuses tasks from outside, and finishes what was accepted. Does not wait.
  void shutdown() noexcept;

  // Also cancels each task that has not started, and asks those running to stop. Returns how many
  // it cancelled.
  std::size_t shutdown_now() noexcept;

  // Waits for a shutdown to finish and joins the threads. False at the time limit. With no limit,
  // throws std::logic_error from the pool's own task.
  bool await_termination(duration limit = (std::chrono::nanoseconds::max)());

  // Sets the number of workers; 0 picks the default. Running tasks are not disturbed.
  void resize(std::size_t threads);

  // The configured number of workers.
  [[nodiscard]] std::size_t size() const noexcept;

  [[nodiscard]] pool_stats stats() const;

  // True on any of the pool's threads, spares included.
  [[nodiscard]] bool running_in_this_thread() const noexcept;

 private:
  friend detail::scheduler& detail::scheduler_of(const thread_pool& pool) noexcept;

  template <class F>
  [[gnu::always_inline]] bool offer_job(F&& task, const task_options& options, detail::site where,
                                        detail::request kind) {
    detail::require_target(task);
    detail::submission entry(*scheduler_, kind);
    if (!entry.admitted()) {
      return false;
    }
    entry.commit(*new detail::task_job<std::decay_t<F>>(std::in_place, std::forward<F>(task)),
                 detail::work_kind::execute, options, where);
    return true;
  }

  template <class F>
  future<detail::task_result<F>> offer_state(F&& task, const task_options& options,
                                             detail::site where, detail::request kind) {
    detail::require_target(task);
    detail::submission entry(*scheduler_, kind);
    if (!entry.admitted()) {
      return {};
    }
    auto* state = new detail::task_state<std::decay_t<F>>(entry.pool_id(), std::forward<F>(task));
    auto result = detail::future_access::adopt(state);
    entry.commit(*state, detail::work_kind::submit, options, where);
    return result;
  }

  template <class F>
  future<detail::task_result<F>> offer_timer(detail::deadline due, F&& task,
                                             const task_options& options, detail::site where) {
    detail::require_target(task);
    const detail::submission entry(*scheduler_, detail::request::visit);
    auto* state = new detail::timer_state<std::decay_t<F>>(entry.pool_id(), std::forward<F>(task),
                                                           options.priority);
    auto result = detail::future_access::adopt(state);
    entry.note_made(*state, detail::work_kind::timer, where, options.name);
    detail::arm_or_cancel(entry.submitter(), state->alarm, due);
    return result;
  }

  std::shared_ptr<detail::scheduler> scheduler_;
};

inline detail::scheduler& detail::scheduler_of(const thread_pool& pool) noexcept {
  return *pool.scheduler_;
}

namespace detail {

// Stands for `thread_pool&` in a function that has no room for one more default argument.
struct pool_at_site {
  pool_at_site(thread_pool& owner, site caller = site::current()) noexcept
      : pool(scheduler_of(owner)), where(caller) {}

  scheduler& pool;
  site where;
};

}  // namespace detail

}  // namespace skua
