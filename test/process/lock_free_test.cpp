// Counts the process's calls to lock and to allocate while a warm pool works.

#include "support/sanitizers.hpp"

// A sanitizer intercepts the same functions, and has skua allocate each task. The portable code
// takes a lock to sleep and to wake.
#if !defined(SKUA_TEST_SANITIZED) && !defined(SKUA_TEST_PORTABLE)

#include "support/interpose.hpp"
#include "support/sized_pool.hpp"

namespace skua::test {
namespace {

counter calls{0};

bool count_call(system_call /*call*/) {
  ++calls;
  return true;
}

/// Waits in a way that the count cannot see.
void yield_until(const counter& count, std::size_t target) {
  while (count < target) {
    std::this_thread::yield();
  }
}

class warm_pool : public sized_pool {
 protected:
  /// Each thread warms up only when the schedule gives it work, so no one round is sure to find
  /// them all warm. But a lock or allocation per task would show in every round.
  void expect_no_calls_from(const std::function<void(thread_pool&)>& round,
                            interposition::observer count = count_call) {
    thread_pool pool(options());
    const interposition counting(count);
    calls = 0;
    run_together(pool, workers());
    ASSERT_GT(calls, 0U) << "the latch's lock went uncounted";
    for (int warm_up = 0; warm_up < 200 && calls > 0; ++warm_up) {
      calls = 0;
      round(pool);
    }
    EXPECT_EQ(calls, 0U);
  }

  counter runs_{0};
};
SKUA_AT_EVERY_SIZE(warm_pool);

TEST_P(warm_pool, executes_from_outside_without_a_lock_or_an_allocation) {
  expect_no_calls_from([this](thread_pool& pool) {
    runs_ = 0;
    for (int task = 0; task < 2'000; ++task) {
      pool.execute(incrementing(runs_));
    }
    yield_until(runs_, 2'000);
  });
}

TEST_P(warm_pool, completes_futures_without_a_lock_or_an_allocation) {
  expect_no_calls_from([](thread_pool& pool) {
    for (int task = 0; task < 200; ++task) {
      EXPECT_EQ(pool.submit(returning(task)).get(), task);
    }
  });
}

TEST_P(warm_pool, runs_tasks_that_take_a_stop_token_without_a_lock) {
  const auto round = [](thread_pool& pool) {
    for (int task = 0; task < 200; ++task) {
      EXPECT_TRUE(
          pool.submit([](const std::stop_token& stop) { return stop.stop_possible(); }).get());
    }
  };
  // A std::stop_source allocates.
  expect_no_calls_from(
      round, [](system_call call) { return call != system_call::lock || count_call(call); });
}

TEST_P(warm_pool, spawns_and_forks_without_a_lock_or_an_allocation) {
  expect_no_calls_from([this](thread_pool& pool) {
    runs_ = 0;
    execute_tree(pool, 10, runs_);
    EXPECT_EQ(pool.submit([&pool] { return fork_tree(pool, 10); }).get(), 1024);
    yield_until(runs_, 1024);
  });
}

TEST_P(warm_pool, steals_without_a_lock_or_an_allocation) {
  expect_no_calls_from([this](thread_pool& pool) {
    runs_ = 0;
    const auto arrive = [this] {
      ++runs_;
      yield_until(runs_, workers());
    };
    const auto spawn_and_arrive = [&] {
      for (std::size_t child = 1; child < workers(); ++child) {
        pool.execute(arrive);
      }
      arrive();
    };
    pool.submit(spawn_and_arrive).get();
    pool.wait_idle();
  });
}

}  // namespace
}  // namespace skua::test

#endif
