#pragma once

// Coroutines. Suspending holds no worker. When a pool shuts down under a suspended coroutine, the
// coroutine unwinds with cancelled_error, on the thread that cancels it.

#include <array>
#include <coroutine>
#include <cstddef>
#include <exception>
#include <skua/detail/future_state.hpp>
#include <skua/detail/manual.hpp>
#include <skua/detail/task_awaiters.hpp>
#include <skua/detail/task_promise.hpp>
#include <skua/errors.hpp>
#include <skua/future.hpp>
#include <skua/thread_pool.hpp>
#include <skua/when.hpp>
#include <stdexcept>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace skua {

namespace detail {
struct task_access;
}  // namespace detail

// A coroutine that starts when it is awaited or spawned, and can be so once. Using an empty one
// throws std::invalid_argument.
template <class T = void>
class [[nodiscard]] task {
 public:
  using promise_type = detail::task_promise<T>;

  task() noexcept = default;
  task(task&& other) noexcept : frame_(std::exchange(other.frame_, nullptr)) {}

  task& operator=(task&& other) noexcept {
    task replaced(std::move(other));
    std::swap(frame_, replaced.frame_);
    return *this;
  }

  ~task() {
    if (frame_) {
      frame_.destroy();
    }
  }

  [[nodiscard]] bool valid() const noexcept { return static_cast<bool>(frame_); }

  // Leaves this empty.
  auto operator co_await() {
    static_cast<void>(frame());
    return awaiter(std::move(*this));
  }

 private:
  friend promise_type;
  friend detail::task_access;

  class awaiter;

  explicit task(std::coroutine_handle<promise_type> frame) noexcept : frame_(frame) {}

  [[nodiscard]] std::coroutine_handle<promise_type> frame() const {
    if (!frame_) [[unlikely]] {
      throw std::invalid_argument("skua: the task is empty: it was moved from, or awaited before");
    }
    return frame_;
  }

  std::coroutine_handle<promise_type> frame_;
};

template <class T>
class task<T>::awaiter final : public std::suspend_always, private detail::task_listener {
 public:
  explicit awaiter(task&& awaited) noexcept : awaited_(std::move(awaited)) {}

  template <class Promise>
  bool await_suspend(std::coroutine_handle<Promise> waiter) noexcept {
    waiter_ = waiter;
    awaited_.frame_.promise().spawned_sleepers = detail::sleepers_of(waiter);
    awaited_.frame_.promise().listener = this;
    return detail::descend(waiter, awaited_.frame_);
  }

  T await_resume() {
    const task finished = std::move(awaited_);
    return finished.frame_.promise().take_result();
  }

 private:
  std::coroutine_handle<> task_done() noexcept override { return waiter_; }

  task awaited_;
  std::coroutine_handle<> waiter_;
};

namespace detail {

struct task_access {
  template <class T>
  static auto frame_of(const task<T>& source) {
    return source.frame();
  }
};

template <class T>
or_monostate<T> take_result(const task<T>& finished) {
  return value_of<T>(
      [&]() -> T { return task_access::frame_of(finished).promise().take_result(); });
}

// The result of a coroutine that has started. It is ready once the frame is destroyed.
template <class T>
class running_task final : public future_state<T>, private task_listener {
 public:
  static future<T> start(task<T>& work) {
    const auto frame = task_access::frame_of(work);
    auto* state = new running_task(current->pool_id, work);
    future<T> result = future_access::adopt(state);
    frame.promise().listener = state;
    frame.promise().spawned_sleepers = &state->sleepers_;
    resume(frame);
    return result;
  }

 private:
  running_task(std::uint32_t pool, task<T>& work) noexcept
      : future_state<T>(state_base::passive{}, pool), work_(std::move(work)) {}

  std::coroutine_handle<> task_done() noexcept override {
    try {
      const task<T> finished = std::move(work_);
      this->store([&]() -> T { return task_access::frame_of(finished).promise().take_result(); });
    } catch (const cancelled_error&) {
      this->fail_quietly(std::current_exception());
    } catch (...) {
      this->fail(std::current_exception());
    }
    return publish_result(*this);
  }

  bool ask_to_stop() noexcept override {
    sleepers_.interrupt();
    return false;
  }

  task<T> work_;
  sleepers sleepers_;
};

}  // namespace detail

// Starts the task on the pool. It is submitted as any task is, and can be cancelled until it
// starts. After that, cancel() makes sleep_for throw cancelled_error, in it and in the tasks that
// it awaits.
template <class T>
future<T> spawn(thread_pool& pool, task<T> work, const task_options& options = {},
                detail::site where = detail::site::current()) {
  static_cast<void>(detail::task_access::frame_of(work));
  auto start = [work = std::move(work)]() mutable { return detail::running_task<T>::start(work); };
  return detail::future_access::flatten<T>(detail::id_of(detail::scheduler_of(pool)), [&] {
    return pool.submit(std::move(start), options, where);
  });
}

template <class T>
detail::future_awaiter<T> operator co_await(future<T>&& source) noexcept {
  return detail::future_awaiter<T>(std::move(source));
}

// Runs the tasks in parallel on the awaiting coroutine's pool, and ends when all have. Gives their
// results, with std::monostate for void, or throws the first one's error; others go to on_error.
template <class... Ts>
  requires(sizeof...(Ts) >= 1)
task<std::tuple<detail::or_monostate<Ts>...>> when_all(task<Ts>... tasks) {
  std::array<detail::task_branch, sizeof...(Ts)> branches;
  std::size_t next = 0;
  (branches[next++].set(detail::task_access::frame_of(tasks)), ...);
  detail::all_tasks_awaiter all(branches);
  co_await all;
  co_return std::tuple<detail::or_monostate<Ts>...>(detail::take_result(tasks)...);
}

// Tasks of void give a task of void.
template <class T>
task<detail::all_values<T>> when_all(std::vector<task<T>> tasks) {
  std::vector<detail::task_branch> branches(tasks.size());
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    branches[i].set(detail::task_access::frame_of(tasks[i]));
  }
  detail::all_tasks_awaiter all(branches);
  co_await all;
  if constexpr (!std::is_void_v<T>) {
    detail::all_values<T> values;
    values.reserve(tasks.size());
    for (const task<T>& each : tasks) {
      values.push_back(detail::take_result(each));
    }
    co_return values;
  }
}

}  // namespace skua
