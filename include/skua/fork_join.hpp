#pragma once

#include <concepts>
#include <skua/detail/callable.hpp>
#include <skua/detail/fork.hpp>
#include <skua/detail/runner.hpp>
#include <skua/thread_pool.hpp>
#include <tuple>

namespace skua {

// Calls the functions, in parallel if a worker is free, and returns their results as a tuple, with
// std::monostate for void. The calling thread takes part. If one throws, those after it that
// have not started are skipped, those running finish, and then the exception is rethrown.
template <std::invocable... Fs>
  requires(sizeof...(Fs) >= 2)
[[gnu::always_inline]] inline std::tuple<detail::branch_result<Fs>...> fork_join(
    detail::pool_at_site pool, Fs&&... functions) {
  (detail::require_target(functions), ...);
  if (detail::is_inside_unwatched(pool.pool)) [[likely]] {
    return detail::join<Fs...>(*detail::current, functions...);
  }
  return detail::visit_and_join<Fs...>(pool.pool, pool.where, functions...);
}

}  // namespace skua
