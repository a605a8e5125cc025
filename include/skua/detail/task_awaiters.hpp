#pragma once

// Awaiting a future, and several tasks at once.

#include <atomic>
#include <coroutine>
#include <cstddef>
#include <cstdint>
#include <skua/detail/export.hpp>
#include <skua/detail/future_state.hpp>
#include <skua/detail/resumption.hpp>
#include <skua/detail/task_promise.hpp>
#include <skua/future.hpp>
#include <span>
#include <utility>

namespace skua::detail {

// Publishes a finished coroutine's result. If that leaves a coroutine to go on in this thread, it
// is returned rather than resumed, so that a chain of any length completes in a loop.
SKUA_API std::coroutine_handle<> publish_result(state_base& result) noexcept;

// The coroutine goes on in the pool where it suspended, or else in the future's. With neither, it
// goes on in the thread that completes the future.
class SKUA_API state_awaiter : public resumption, private continuation {
 protected:
  using resumption::resumption;
  ~state_awaiter() = default;

  // False if the state is ready.
  bool follow(state_base& source, std::coroutine_handle<> waiter) noexcept;

 private:
  state_base* input_ready() noexcept override;

  std::uint32_t pool_id_ = no_pool;
};

template <class T>
class future_awaiter final : public state_awaiter {
 public:
  explicit future_awaiter(future<T> source) noexcept
      : state_awaiter(site{}), source_(std::move(source)) {}

  [[nodiscard]] bool await_ready(site caller = site::current()) {
    where_ = caller;
    return source_.ready();
  }

  bool await_suspend(std::coroutine_handle<> waiter) {
    return follow(future_access::state_of(source_), waiter);
  }

  T await_resume() {
    throw_if_cancelled();
    return source_.get();
  }

 private:
  future<T> source_;
};

class all_tasks_awaiter;

// One task of a when_all, and the job that starts it.
class SKUA_API task_branch final : public resumption, private task_listener {
 public:
  task_branch() noexcept : resumption(site{}) {}

  template <class T>
  void set(std::coroutine_handle<task_promise<T>> task) noexcept {
    waiter_ = task;
    promise_ = &task.promise();
    where_ = promise_->where;
  }

  std::size_t cancel(runner& here) noexcept override;

 private:
  friend all_tasks_awaiter;

  std::coroutine_handle<> task_done() noexcept override;

  task_promise_base* promise_ = nullptr;
  all_tasks_awaiter* all_ = nullptr;
};

// Runs the first task here and offers the others to this thread's pool. Outside any pool they take
// turns on this thread. It ends when all have, and then rethrows the first one's error.
class SKUA_API all_tasks_awaiter {
 public:
  explicit all_tasks_awaiter(std::span<task_branch> branches) noexcept
      : branches_(branches), unfinished_(branches.size()) {}

  [[nodiscard]] bool await_ready() const noexcept { return branches_.empty(); }

  template <class Promise>
  bool await_suspend(std::coroutine_handle<Promise> waiter) noexcept {
    return start(waiter, sleepers_of(waiter));
  }

  void await_resume() const;

 private:
  friend task_branch;

  bool start(std::coroutine_handle<> waiter, sleepers* list) noexcept;

  std::span<task_branch> branches_;
  std::atomic<std::size_t> unfinished_;
  std::coroutine_handle<> waiter_;
};

}  // namespace skua::detail
