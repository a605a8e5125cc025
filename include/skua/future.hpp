#pragma once

#include <chrono>
#include <future>
#include <memory>
#include <skua/detail/callable.hpp>
#include <skua/detail/export.hpp>
#include <skua/detail/future_state.hpp>
#include <skua/detail/then_state.hpp>
#include <skua/duration.hpp>
#include <skua/errors.hpp>
#include <type_traits>
#include <utility>

namespace skua {

template <class T>
class shared_future;

namespace detail {

[[noreturn]] SKUA_API void throw_future_error(std::future_errc code);

template <class T>
struct flattened {
  using type = T;
};

template <class T>
struct flattened<future<T>> {
  using type = T;
};

// How the library's own code makes a future, and gets at its state.
struct future_access {
  template <class T>
  static future<T> adopt(future_state<T>* state) noexcept {
    return future<T>(state);
  }

  // `make` gives a future of a future. It is called last, so that a failure leaves nothing started.
  template <class T, std::invocable Make>
  static future<T> flatten(std::uint32_t pool, Make make) {
    auto flat = std::make_unique<flatten_state<T>>(pool);
    flat->follow(make().state_);
    return future<T>(flat.release());
  }

  template <class T>
  static future_state<T>& state_of(const future<T>& source) {
    return source.state();
  }

  template <class T>
  static state_handle<future_state<T>> detach(future<T>& source) noexcept {
    return std::move(source.state_);
  }
};

// The waits that future and shared_future have in common. On a worker, an untimed wait runs the
// awaited task if it has not started, and any wait that sleeps lets a spare stand in.
template <class Future>
class waitable {
 public:
  [[nodiscard]] bool ready() const { return state().ready(); }

  void wait() const { state().wait_until(never); }

  // NOLINTNEXTLINE(modernize-use-nodiscard): a caller may only want the pause
  std::future_status wait_for(duration limit) const { return wait_to(deadline_after(limit)); }

  template <class Clock, class Duration>
  std::future_status wait_until(std::chrono::time_point<Clock, Duration> limit) const {
    return wait_to(deadline_at(limit));
  }

 private:
  friend Future;
  waitable() = default;

  state_base& state() const { return static_cast<const Future&>(*this).state(); }

  std::future_status wait_to(deadline limit) const {
    return state().wait_until(limit) ? std::future_status::ready : std::future_status::timeout;
  }
};

}  // namespace detail

// The result of a task. Dropping a future neither blocks nor cancels; an exception that it held,
// or comes to hold, goes to the pool's on_error. A future may outlive its pool. Using one that is
// not valid() throws std::future_error.
template <class T>
class future : public detail::waitable<future<T>> {
 public:
  using value_type = T;

  future() noexcept = default;

  [[nodiscard]] bool valid() const noexcept { return state_ != nullptr; }

  // Waits, then gives the value or throws the task's exception. Leaves the future invalid.
  T get() {
    this->wait();
    const auto finished = std::move(state_);
    if (!finished->has_value()) [[unlikely]] {
      finished->throw_error();
    }
    return finished->take();
  }

  // True if the task will never start; get() then throws cancelled_error. Otherwise asks the task
  // to stop, through its std::stop_token. The request also reaches the tasks that this one follows.
  bool cancel() { return state().request_cancel(); }

  // Runs function(value) on the pool once the value is there. An error skips it and passes on. If
  // the function returns a future, the result is that future's.
  template <detail::continues<T> G>
  future<typename detail::flattened<detail::then_result<G, T>>::type> then(
      G&& function, detail::site where = detail::site::current()) && {
    using result = detail::then_result<G, T>;
    using flat_result = detail::flattened<result>::type;
    detail::require_target(function);
    if constexpr (std::is_same_v<result, flat_result>) {
      return chain(std::forward<G>(function), where);
    } else {
      return detail::future_access::flatten<flat_result>(
          state().pool_id(), [&] { return chain(std::forward<G>(function), where); });
    }
  }

  // Leaves this future invalid.
  shared_future<T> share() { return shared_future<T>(std::move(*this)); }

 private:
  template <class>
  friend class future;
  friend class shared_future<T>;
  friend class detail::flatten_state<T>;
  friend class detail::waitable<future>;
  friend struct detail::future_access;

  explicit future(detail::future_state<T>* state) noexcept : state_(state) {}

  detail::future_state<T>& state() const {
    if (!valid()) [[unlikely]] {
      detail::throw_future_error(std::future_errc::no_state);
    }
    return *state_;
  }

  template <class G>
  future<detail::then_result<G, T>> chain(G&& function, detail::site where) {
    const auto pool = state().pool_id();
    auto* next = new detail::then_state<std::decay_t<G>, T>(pool, std::forward<G>(function));
    future<detail::then_result<G, T>> result(next);
    if (detail::pools_may_be_watched.load(std::memory_order_relaxed)) [[unlikely]] {
      detail::note_made(pool, next, {detail::work_kind::continuation, where});
    }
    next->follow(std::move(state_));
    return result;
  }

  detail::state_handle<detail::future_state<T>> state_;
};

// A result that can be copied, and read any number of times from any thread.
template <class T>
class shared_future : public detail::waitable<shared_future<T>> {
 public:
  shared_future() noexcept = default;

  shared_future(future<T>&& source)
      : source_(source.valid() ? std::make_shared<future<T>>(std::move(source)) : nullptr) {}

  [[nodiscard]] bool valid() const noexcept { return source_ != nullptr; }

  // Gives a const reference to the value, which lives as long as any copy of this does.
  decltype(auto) get() const {
    this->wait();
    if (!state().has_value()) [[unlikely]] {
      state().throw_error_and_keep_it();
    }
    if constexpr (!std::is_void_v<T>) {
      return static_cast<const T&>(state().value());
    }
  }

 private:
  friend class detail::waitable<shared_future>;

  detail::future_state<T>& state() const {
    if (!valid()) [[unlikely]] {
      detail::throw_future_error(std::future_errc::no_state);
    }
    return source_->state();
  }

  std::shared_ptr<future<T>> source_;
};

}  // namespace skua
