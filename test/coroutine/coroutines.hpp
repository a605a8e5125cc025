#pragma once

// Coroutines that tests share. Each takes a reference only to what outlives it.

#include <coroutine>
#include <cstddef>
#include <exception>
#include <skua/skua.hpp>
#include <utility>

#include "support/sized_pool.hpp"

namespace skua::test {

inline task<int> giving(int value) { co_return value; }

inline task<int> summing(int count, task<int> (*term)(int) = giving) {
  int total = 0;
  for (int step = 0; step < count; ++step) {
    total += co_await term(1);
  }
  co_return total;
}

/// Gives `depth`, plus what `bottom` gives.
inline task<int> descending(int depth, task<int> bottom) {
  if (depth == 0) {
    co_return co_await bottom;
  }
  co_return 1 + co_await descending(depth - 1, std::move(bottom));
}

inline task<int> descending_by_when_all(int depth) {
  if (depth == 0) {
    co_return 0;
  }
  const auto [below, one] = co_await when_all(descending_by_when_all(depth - 1), giving(1));
  co_return below + one;
}

// NOLINTBEGIN(readability-convert-member-functions-to-static): called on an instance
template <class Start, class End>
struct foreign_promise {
  Start initial_suspend() { return {}; }
  End final_suspend() noexcept { return {}; }
  void return_void() {}
  void unhandled_exception() { std::terminate(); }
};
// NOLINTEND(readability-convert-member-functions-to-static)

/// Another library's coroutine, which starts at once and frees itself.
struct foreign_coroutine {
  struct promise_type : foreign_promise<std::suspend_never, std::suspend_never> {
    // NOLINTNEXTLINE(readability-convert-member-functions-to-static): called on an instance
    foreign_coroutine get_return_object() { return {}; }
  };
};

/// Runs `work` from outside any pool, until it first suspends.
inline future<int> start_here(task<int> work) {
  promise<int> outcome;
  future<int> result = outcome.get_future();
  [](task<int> started, promise<int> end) -> foreign_coroutine { end.set_value(co_await started); }(
                                              std::move(work), std::move(outcome));
  return result;
}

/// Gives the value by way of a foreign coroutine that awaits a task in its turn.
inline task<int> giving_by_foreign_code(int value) { co_return co_await start_here(giving(value)); }

/// A stack that a thousand nested resumptions would overflow.
inline pool_options with_small_stack() {
  return {.threads = 2, .stack_size = std::size_t{256} * 1024};
}

inline void expect_constant_stack() {
  thread_pool pool(with_small_stack());
  EXPECT_EQ(spawn(pool, summing(1'000'000)).get(), 1'000'000);
  EXPECT_EQ(spawn(pool, descending(50'000, giving(1))).get(), 50'001);
  EXPECT_EQ(spawn(pool, descending_by_when_all(20'000)).get(), 20'000);
  EXPECT_EQ(spawn(pool, summing(20'000, giving_by_foreign_code)).get(), 20'000);
}

}  // namespace skua::test
