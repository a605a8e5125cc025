#pragma once

#include <skua/detail/callable.hpp>
#include <skua/detail/export.hpp>
#include <skua/detail/origin.hpp>
#include <skua/detail/pooled.hpp>
#include <skua/detail/stop_link.hpp>
#include <skua/detail/submission.hpp>
#include <skua/thread_pool.hpp>
#include <stop_token>
#include <type_traits>
#include <utility>

namespace skua {
namespace detail {

class group_state;

// Stopped when the group is cancelled.
SKUA_API std::stop_source stop_source_of(group_state& group);

class SKUA_API group_task : public pooled {
 public:
  virtual ~group_task() = default;
  virtual void call(group_state& group) = 0;
};

// Owns the task, even if it throws.
SKUA_API void add_to(group_state& group, runner& here, group_task* task);

template <class F>
class group_task_for final : public group_task {
 public:
  template <class Source>
  group_task_for(std::in_place_t /*tag*/, Source&& task) : task_(std::forward<Source>(task)) {}

  void call([[maybe_unused]] group_state& group) override {
    if constexpr (takes_stop_token<F>) {
      std::stop_source stop = stop_source_of(group);
      const stop_link link(*current, stop);
      static_cast<void>(call_once(task_, stop.get_token()));
    } else {
      static_cast<void>(call_once(task_));
    }
  }

 private:
  F task_;
};

}  // namespace detail

// Tasks that are waited for together. They take no place under the pool's capacity.
class SKUA_API task_group {
 public:
  explicit task_group(thread_pool& pool);
  task_group(const task_group&) = delete;
  task_group& operator=(const task_group&) = delete;

  // Waits for the tasks; if an exception is passing, it cancels them first. An exception that
  // wait() has not rethrown goes to on_error.
  ~task_group();

  // From any thread, the group's own tasks included. Throws rejected_error if an outsider calls it
  // after shutdown.
  template <runnable F>
  void run(F&& task, detail::site where = detail::site::current()) {
    detail::require_target(task);
    using stored = detail::group_task_for<std::decay_t<F>>;
    if (detail::is_inside_unwatched(pool_)) {
      detail::add_to(*state_, *detail::current, new stored(std::in_place, std::forward<F>(task)));
      return;
    }
    const detail::submission entry(pool_, detail::request::visit);
    detail::group_task* added = new stored(std::in_place, std::forward<F>(task));
    if (entry.submitter().is_observed()) [[unlikely]] {
      entry.submitter().note_made(added, {detail::work_kind::group, where});
    }
    detail::add_to(*state_, entry.submitter(), added);
  }

  // Waits for every task, and meanwhile runs only those, and those of groups that they wait for.
  // Rethrows the first exception, which also cancelled the group, or throws cancelled_error if
  // shutdown_now() dropped a task. The group is then as new. Throws std::logic_error from the
  // group's own task.
  void wait();

  // Until wait() returns, tasks that have not started are dropped, and those running are asked to
  // stop through their std::stop_token.
  void cancel() noexcept;
  [[nodiscard]] bool cancelled() const noexcept;

 private:
  detail::scheduler& pool_;
  detail::group_state* state_;
  int exceptions_at_start_;
};

}  // namespace skua
