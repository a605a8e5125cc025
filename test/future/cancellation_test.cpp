// future::cancel, stop tokens and shutdown_now.

#include "support/sized_pool.hpp"

namespace skua::test {
namespace {

SKUA_SIZED_SUITE(cancellation);

TEST_P(cancellation, a_queued_task_never_starts_and_its_future_completes_at_once) {
  counter destroyed{0};
  thread_pool pool(options());
  occupation busy(pool);
  auto result = pool.submit(with_slow_destructor(destroyed));
  EXPECT_TRUE(result.cancel());
  EXPECT_TRUE(result.ready());
  EXPECT_EQ(destroyed, 1U);
  EXPECT_TRUE(result.cancel());
  EXPECT_TRUE(fails_with<cancelled_error>(result));
  busy.release();
  pool.wait_idle();
  const pool_stats stats = pool.stats();
  EXPECT_EQ(stats.cancelled, 1U);
  EXPECT_EQ(stats.completed, workers());
  EXPECT_EQ(stats.queued, 0U);
}

TEST_P(cancellation, a_running_or_finished_task_keeps_its_result) {
  latch started;
  latch asked;
  thread_pool pool(options());
  auto result = pool.submit([&] {
    started.count_down();
    asked.wait();
    return 1;
  });
  started.wait();
  EXPECT_FALSE(result.cancel());
  EXPECT_FALSE(result.ready());
  asked.count_down();
  result.wait();
  EXPECT_FALSE(result.cancel());
  EXPECT_EQ(result.get(), 1);
}

TEST_P(cancellation, asks_a_running_task_to_stop) {
  latch started;
  thread_pool pool(options());
  auto result = pool.submit(running_until_stopped(started));
  started.wait();
  EXPECT_FALSE(result.cancel());
  EXPECT_EQ(result.get(), 1);
}

TEST_P(cancellation, neither_another_tasks_cancel_nor_a_graceful_shutdown_asks_for_a_stop) {
  latch stopping;
  thread_pool pool(options());
  const auto expect_no_stop = [&](const std::stop_token& token) {
    stopping.wait();
    EXPECT_TRUE(token.stop_possible());
    EXPECT_FALSE(token.stop_requested());
  };
  latch started;
  auto other = pool.submit(running_until_stopped(started));
  pool.execute(expect_no_stop);
  auto submitted = pool.submit(expect_no_stop);
  started.wait();
  EXPECT_FALSE(other.cancel());
  pool.shutdown();
  stopping.count_down();
  submitted.get();
  pool.await_termination();
}

TEST_P(cancellation, that_races_with_the_start_is_true_exactly_when_the_task_does_not_run) {
  thread_pool pool(options());
  for (int round = 0; round < 2'000; ++round) {
    counter runs{0};
    auto result = pool.submit(incrementing(runs));
    spin_for(round % 100 * 30ns);
    const bool cancelled = result.cancel();
    ASSERT_EQ(bool{fails_with<cancelled_error>(result)}, cancelled);
    ASSERT_EQ(runs, cancelled ? 0U : 1U);
  }
}

TEST_P(cancellation, that_races_with_the_start_is_never_missed_by_the_token) {
  latch started;
  thread_pool pool(options());
  for (int round = 0; round < 500; ++round) {
    auto result = pool.submit(running_until_stopped(started));
    spin_for(round % 100 * 30ns);
    const bool cancelled = result.cancel();
    ASSERT_EQ(bool{fails_with<cancelled_error>(result)}, cancelled);
  }
}

TEST_P(cancellation, shutdown_now_counts_and_completes_what_had_not_started) {
  counter runs{0};
  counter destroyed{0};
  std::vector<future<void>> results;
  latch spawned;
  latch released;
  thread_pool pool(options());
  const auto queue_five = [&] {
    pool.execute(with_slow_destructor(destroyed));
    pool.execute(incrementing(runs));
    for (const priority level : {priority::low, priority::normal, priority::high}) {
      results.push_back(pool.submit(incrementing(runs), {.priority = level}));
    }
  };
  latch started(workers());
  std::once_flag once;
  execute_copies(pool, workers(), [&] {
    started.arrive_and_wait();
    std::call_once(once, queue_five);
    spawned.count_down();
    released.wait();
  });
  spawned.wait();
  queue_five();
  EXPECT_TRUE(pool.submit(nothing).cancel());
  EXPECT_EQ(pool.shutdown_now(), 10U);
  EXPECT_EQ(pool.shutdown_now(), 0U);
  EXPECT_EQ(destroyed, 2U);
  for (auto& result : results) {
    EXPECT_TRUE(result.ready() && fails_with<cancelled_error>(result));
  }
  EXPECT_EQ(rejection_of([&] { pool.execute(nothing); }), rejection::shut_down);
  released.count_down();
  pool.await_termination();
  EXPECT_EQ(runs, 0U);
  EXPECT_EQ(pool.stats().cancelled, 11U);
}

TEST_P(cancellation, shutdown_now_asks_running_tasks_to_stop_even_after_shutdown) {
  for (const bool submitted : {false, true}) {
    latch started(workers());
    thread_pool pool(options());
    for (std::size_t task = 0; task < workers(); ++task) {
      if (submitted) {
        static_cast<void>(pool.submit(running_until_stopped(started)));
      } else {
        pool.execute(running_until_stopped(started));
      }
    }
    started.wait();
    pool.shutdown();
    EXPECT_EQ(pool.shutdown_now(), 0U);
    EXPECT_TRUE(pool.await_termination(never));
  }
}

TEST_P(cancellation, after_shutdown_now_a_running_tasks_children_are_cancelled_but_its_forks_run) {
  counter runs{0};
  thread_pool pool(options());
  run_inside(pool, [&] {
    pool.shutdown_now();
    pool.execute(incrementing(runs));
    EXPECT_TRUE(fails_with<cancelled_error>(pool.submit(incrementing(runs))));
    EXPECT_EQ(fork_tree(pool, 6), 64);
  });
  pool.await_termination();
  EXPECT_EQ(runs, 0U);
}

TEST_P(cancellation, a_submission_that_races_with_shutdown_now_is_run_cancelled_or_rejected) {
  for (std::size_t round = 0; round < 4 + 64 / workers(); ++round) {
    counter runs{0};
    counter cancelled{0};
    counter accepted{0};
    thread_pool pool(options());
    auto producers = start_threads(2, [&](std::size_t) {
      std::vector<future<void>> results;
      while (auto result =
                 results.size() < 1'000 ? pool.try_submit(incrementing(runs)) : std::nullopt) {
        results.push_back(std::move(*result));
        ++accepted;
      }
      for (auto& result : results) {
        cancelled += fails_with<cancelled_error>(result) ? 1U : 0U;
      }
    });
    while (accepted == 0) {
      std::this_thread::yield();
    }
    const std::size_t counted = pool.shutdown_now();
    producers.clear();
    pool.await_termination();
    ASSERT_EQ(runs + cancelled, accepted);
    ASSERT_LE(counted, cancelled);
    ASSERT_EQ(pool.stats().cancelled, cancelled);
  }
}

}  // namespace
}  // namespace skua::test
