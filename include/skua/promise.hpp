#pragma once

#include <concepts>
#include <cstdint>
#include <exception>
#include <future>
#include <skua/detail/future_state.hpp>
#include <skua/detail/shared_error.hpp>
#include <skua/future.hpp>
#include <skua/thread_pool.hpp>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace skua {
namespace detail {

template <class T>
class promise_state final : public future_state<T> {
 public:
  explicit promise_state(std::uint32_t pool) noexcept : future_state<T>(pool) { this->defer(); }

  // Does nothing but leave if the future was cancelled.
  template <std::invocable Store>
  void settle(Store store) noexcept {
    if (!this->claim()) {
      this->leave();
      return;
    }
    try {
      store();
    } catch (...) {
      this->fail(std::current_exception());
    }
    this->publish();
  }

  void abandon() noexcept {
    settle([this] {
      this->fail_quietly(
          std::make_exception_ptr(std::future_error(std::future_errc::broken_promise)));
    });
  }
};

}  // namespace detail

// Completes a future from outside the pool. Misuse throws std::future_error, as std::promise does,
// and dropping one that is unset breaks its future. If the future is cancelled first, it completes
// at once and the promise's result is ignored.
template <class T>
class promise {
 public:
  // Continuations run on the thread that sets the result, or that attaches them later.
  promise() : promise(detail::no_pool) {}
  // Continuations run on the pool, and an unread exception goes to its on_error.
  explicit promise(const thread_pool& pool) : promise(detail::id_of(detail::scheduler_of(pool))) {}

  promise(promise&& other) noexcept
      : unset_(std::exchange(other.unset_, nullptr)),
        future_(std::move(other.future_)),
        moved_from_(std::exchange(other.moved_from_, true)) {}

  promise& operator=(promise&& other) noexcept {
    promise replaced(std::move(other));
    std::swap(unset_, replaced.unset_);
    std::swap(future_, replaced.future_);
    std::swap(moved_from_, replaced.moved_from_);
    return *this;
  }

  ~promise() {
    if (unset_ != nullptr) {
      unset_->abandon();
    }
  }

  [[nodiscard]] future<T> get_future() {
    require(future_.valid(), std::future_errc::future_already_retrieved);
    return std::move(future_);
  }

  void set_value()
    requires std::is_void_v<T>
  {
    take_state().settle([] {});
  }

  void set_value(detail::or_monostate<T> value)
    requires(!std::is_void_v<T>)
  {
    auto& state = take_state();
    state.settle([&] { state.store([&]() -> T { return std::forward<T>(value); }); });
  }

  void set_exception(std::exception_ptr error) {
    if (!error) {
      throw std::invalid_argument("skua: set_exception was given a null std::exception_ptr");
    }
    auto& state = take_state();
    detail::outlast_handler(error);
    state.settle([&] { state.fail(std::move(error)); });
  }

 private:
  explicit promise(std::uint32_t pool)
      : unset_(new detail::promise_state<T>(pool)), future_(detail::future_access::adopt(unset_)) {}

  void require(bool allowed, std::future_errc otherwise) const {
    if (!allowed) {
      detail::throw_future_error(moved_from_ ? std::future_errc::no_state : otherwise);
    }
  }

  detail::promise_state<T>& take_state() {
    require(unset_ != nullptr, std::future_errc::promise_already_satisfied);
    return *std::exchange(unset_, nullptr);
  }

  detail::promise_state<T>* unset_;
  future<T> future_;
  bool moved_from_ = false;
};

}  // namespace skua
