// Crosses the library's boundary in each way that a missing export or a second copy of its
// thread-local state would break: calls, inlined fast paths and exceptions.

#include <skua/skua.hpp>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

namespace {

template <typename Error, typename Function>
bool throws(Function function) {
  try {
    function();
  } catch (const Error&) {
    return true;
  }
  return false;
}

int fibonacci(skua::thread_pool& pool, int n) {
  if (n < 2) {
    return n;
  }
  const auto [left, right] = skua::fork_join(
      pool, [&] { return fibonacci(pool, n - 1); }, [&] { return fibonacci(pool, n - 2); });
  return left + right;
}

}  // namespace

int main() {
  using namespace std::chrono_literals;

  int status = EXIT_SUCCESS;
  const auto expect = [&](bool holds, const char* behaviour) {
    std::printf("%s: %s\n", holds ? "ok" : "FAILED", behaviour);
    if (!holds) {
      status = EXIT_FAILURE;
    }
  };

  std::atomic<bool> ran_on_pool = false;
  skua::thread_pool pool({.threads = 2});
  expect(pool.size() == 2, "the options take effect");

  pool.execute([&] {
    const skua::blocking_scope blocking;
    pool.execute([&] { ran_on_pool = pool.running_in_this_thread(); });
  });
  pool.wait_idle();
  expect(ran_on_pool, "a task's child runs on the pool");
  expect(pool.stats().completed == 2, "the statistics count both tasks");

  auto result = pool.submit([&] { return fibonacci(pool, 10); });
  expect(result.wait_for(1h) == std::future_status::ready, "a future becomes ready");
  expect(result.get() == 55, "fork-join gives its result");

  auto failure = pool.submit([] { throw std::range_error("expected"); });
  expect(throws<std::range_error>([&] { failure.get(); }), "a future rethrows");

  pool.shutdown();
  expect(throws<skua::rejected_error>([&] { pool.execute([] {}); }), "a stopped pool rejects");
  expect(pool.await_termination(1h), "the pool terminates");
  return status;
}
