#pragma once

// What counts as a task, and how one is called.

#include <concepts>
#include <functional>
#include <skua/detail/export.hpp>

#include <stop_token>
#include <type_traits>
#include <utility>

namespace skua {
namespace detail {

// A task is called once: as an rvalue if it allows that, as an lvalue otherwise.
template <class F, class... Args>
concept callable_once = std::invocable<F, Args...> || std::invocable<F&, Args...>;

template <class F, class... Args>
decltype(auto) call_once(F& function, Args&&... args) {
  if constexpr (std::invocable<F, Args...>) {
    return std::invoke(std::move(function), std::forward<Args>(args)...);
  } else {
    return std::invoke(function, std::forward<Args>(args)...);
  }
}

template <class F>
concept takes_stop_token = !callable_once<F> && callable_once<F, std::stop_token>;

// `get_token` is called only for a task that takes one.
template <class F, class GetToken>
decltype(auto) call_task(F& task, GetToken get_token) {
  if constexpr (takes_stop_token<F>) {
    return detail::call_once(task, get_token());
  } else {
    return detail::call_once(task);
  }
}

// An lvalue reference stays one; anything else is kept by value.
template <class R>
using kept = std::conditional_t<std::is_lvalue_reference_v<R>, R, std::remove_cvref_t<R>>;

template <class F>
using task_result = kept<decltype(detail::call_task(std::declval<std::decay_t<F>&>(),
                                                    std::declval<std::stop_token (*)()>()))>;

[[noreturn]] SKUA_API void throw_empty_task();

template <class F>
inline constexpr bool is_nullable = std::is_pointer_v<F> || std::is_member_pointer_v<F>;

// std::function, std::move_only_function and their like.
template <template <class> class Wrapper, class Signature>
  requires std::is_function_v<Signature> &&
               std::constructible_from<Wrapper<Signature>, std::nullptr_t>
inline constexpr bool is_nullable<Wrapper<Signature>> = true;

template <class F>
void require_target(const F& function) {
  if constexpr (is_nullable<F>) {
    if (!function) [[unlikely]] {
      throw_empty_task();
    }
  }
}

}  // namespace detail

// Can be stored, and called with nothing or with a std::stop_token.
template <class F>
concept runnable =
    std::constructible_from<std::decay_t<F>, F> &&
    (detail::callable_once<std::decay_t<F>> || detail::takes_stop_token<std::decay_t<F>>);

}  // namespace skua
