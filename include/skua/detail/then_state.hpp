#pragma once

// The states behind future::then.

#include <cstdint>
#include <exception>
#include <future>
#include <skua/detail/callable.hpp>
#include <skua/detail/future_state.hpp>
#include <skua/detail/manual.hpp>
#include <type_traits>
#include <utility>

namespace skua {

template <class T>
class future;

namespace detail {

template <class G, class T>
concept continues = std::constructible_from<std::decay_t<G>, G> &&
                    ((std::is_void_v<T> && callable_once<std::decay_t<G>>) ||
                     (!std::is_void_v<T> && callable_once<std::decay_t<G>, T>));

template <class G, class T>
decltype(auto) call_with_value(G& function, [[maybe_unused]] future_state<T>& source) {
  if constexpr (std::is_void_v<T>) {
    return detail::call_once(function);
  } else {
    return detail::call_once(function, std::forward<T>(source.value()));
  }
}

template <class G, class T>
using then_result = kept<decltype(detail::call_with_value(std::declval<std::decay_t<G>&>(),
                                                          std::declval<future_state<T>&>()))>;

// A task that becomes a job when its input is ready.
template <class G, class T>
class then_state final : public future_state<then_result<G, T>>, private continuation {
 public:
  template <class Source>
  then_state(std::uint32_t pool, Source&& function) : future_state<then_result<G, T>>(pool) {
    function_.fill([&] { return G(std::forward<Source>(function)); });
  }

  void follow(state_handle<> source) noexcept {
    source_.reset(std::move(source));
    if (!source_.get().continue_with(*this) && input_ready() != nullptr) {
      this->publish();
    }
  }

 private:
  state_base* input_ready() noexcept override { return this->schedule(); }
  shared_input* input() noexcept override { return &source_; }
  void discard() noexcept override { function_.destroy(); }

  void call(runner* /*here*/) override {
    const typename manual<G>::emptier guard{function_};
    struct share {
      shared_input& input;
      ~share() { input.give_back(); }
    } const held{source_};
    auto& source = static_cast<future_state<T>&>(source_.get());
    if (!source.has_value()) {
      this->fail_as(source);
      return;
    }
    this->store([&]() -> decltype(auto) { return call_with_value(function_.get(), source); });
  }

  shared_input source_;
  manual<G> function_;
};

// Turns a future of a future into a future. The outer state, and through its value the inner one,
// live as long as this does, so the consumer can always reach them.
template <class T>
class flatten_state final : public future_state<T>, private continuation {
 public:
  explicit flatten_state(std::uint32_t pool) noexcept
      : future_state<T>(state_base::passive{}, pool) {}

  ~flatten_state() override { state_base::release_nested(std::move(outer_)); }

  void follow(state_handle<future_state<future<T>>> outer) noexcept {
    outer_ = std::move(outer);
    if (!outer_->continue_with(*this) && input_ready() != nullptr) {
      this->publish();
    }
  }

 private:
  [[nodiscard]] future_state<T>* inner() const noexcept {
    return outer_->has_value() ? outer_->value().state_.get() : nullptr;
  }

  // Called for the outer state, and again for the inner one.
  state_base* input_ready() noexcept override {
    future_state<T>* source = inner();
    if (source != nullptr && !source->ready()) {
      if (this->meet()) {
        source->request_cancel();
      }
      if (source->continue_with(*this)) {
        return nullptr;
      }
    }
    try {
      if (!outer_->has_value()) {
        this->fail_as(*outer_);
      } else if (source == nullptr) {
        throw std::future_error(std::future_errc::no_state);
      } else if (!source->has_value()) {
        this->fail_as(*source);
      } else {
        this->store([&]() -> T { return source->take(); });
      }
    } catch (...) {
      this->fail(std::current_exception());
    }
    return this;
  }

  void help_inputs() noexcept override {
    outer_->help();
    if (future_state<T>* source = inner()) {
      source->help();
    }
  }

  // Of this and input_ready(), the second to come passes the request to the inner state.
  bool ask_to_stop() noexcept override {
    const bool never_starts = outer_->request_cancel();
    if (this->meet() && inner() != nullptr) {
      return inner()->request_cancel();
    }
    return never_starts;
  }

  state_handle<future_state<future<T>>> outer_;
};

}  // namespace detail
}  // namespace skua
