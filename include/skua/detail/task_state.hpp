#pragma once

// The state of a submitted task: the task, and later its result, in one block.

#include <cstdint>
#include <skua/detail/callable.hpp>
#include <skua/detail/future_state.hpp>
#include <skua/detail/manual.hpp>
#include <skua/detail/stop_link.hpp>
#include <stop_token>
#include <type_traits>
#include <utility>
#include <variant>

namespace skua::detail {

template <class F>
class task_state : public future_state<task_result<F>> {
 public:
  template <class Source>
  task_state(std::uint32_t pool, Source&& task) : future_state<task_result<F>>(pool) {
    task_.fill([&] { return F(std::forward<Source>(task)); });
  }

 protected:
  void discard() noexcept override { task_.destroy(); }

 private:
  void call([[maybe_unused]] runner* here) final {
    const typename manual<F>::emptier guard{task_};
    if constexpr (takes_stop_token<F>) {
      const stop_link link(*here, stop_);
      this->store([&]() -> decltype(auto) { return call_once(task_.get(), stop_.get_token()); });
    } else {
      this->store([&]() -> decltype(auto) { return call_once(task_.get()); });
    }
  }

  bool ask_to_stop() noexcept final {
    if constexpr (takes_stop_token<F>) {
      stop_.request_stop();
    }
    return false;
  }

  manual<F> task_;
  [[no_unique_address]] std::conditional_t<takes_stop_token<F>, std::stop_source, std::monostate>
      stop_;
};

}  // namespace skua::detail
