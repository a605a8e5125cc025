#pragma once

// The part of a skua::task that lives in its coroutine's frame.

#include <concepts>
#include <coroutine>
#include <cstddef>
#include <exception>
#include <skua/detail/manual.hpp>
#include <skua/detail/origin.hpp>
#include <skua/detail/pooled.hpp>
#include <skua/detail/resumption.hpp>
#include <type_traits>
#include <utility>

namespace skua {

template <class T>
class task;

namespace detail {

// Whoever started a task.
class task_listener {
 public:
  // May destroy the task's frame. Returns the coroutine to run next, if any.
  virtual std::coroutine_handle<> task_done() noexcept = 0;

 protected:
  ~task_listener() = default;
};

class task_promise_base {
 public:
  // NOLINTNEXTLINE(misc-new-delete-overloads): the sized delete below is its partner
  static void* operator new(std::size_t size) { return pooled::operator new(size); }
  static void operator delete(void* frame, std::size_t size) noexcept {
    pooled::operator delete(frame, size);
  }

  std::suspend_always initial_suspend(site coroutine = site::current()) noexcept {
    where = coroutine;
    return {};
  }

  struct final_awaiter : std::suspend_always {
    task_listener* listener;

    void await_suspend(std::coroutine_handle<> self) const noexcept {
      if (const std::coroutine_handle<> next = listener->task_done()) {
        hand_over(self, next);
      }
    }
  };

  [[nodiscard]] final_awaiter final_suspend() const noexcept { return {{}, listener}; }
  void unhandled_exception() noexcept { error = std::current_exception(); }

  site where;
  task_listener* listener = nullptr;
  sleepers* spawned_sleepers = nullptr;
  std::exception_ptr error;
};

template <class T>
class task_result_holder : public task_promise_base {
 public:
  template <std::convertible_to<T> U = T>
  void return_value(U&& value) {
    value_.fill([&]() -> T { return std::forward<U>(value); });
    has_value_ = true;
  }

 protected:
  ~task_result_holder() {
    if (has_value_) {
      value_.destroy();
    }
  }

  T take_value() { return std::forward<T>(value_.get()); }

 private:
  manual<T> value_;
  bool has_value_ = false;
};

template <>
class task_result_holder<void> : public task_promise_base {
 public:
  void return_void() noexcept {}

 protected:
  static void take_value() noexcept {}
};

template <class T>
class task_promise final : public task_result_holder<T> {
 public:
  task<T> get_return_object() noexcept {
    return task<T>(std::coroutine_handle<task_promise>::from_promise(*this));
  }

  // For a finished task.
  T take_result() {
    if (this->error) {
      std::rethrow_exception(std::exchange(this->error, nullptr));
    }
    return this->take_value();
  }
};

}  // namespace detail
}  // namespace skua
