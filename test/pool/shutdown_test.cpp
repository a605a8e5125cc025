// wait_idle, shutdown, await_termination and the destructor.

#include "support/sized_pool.hpp"

namespace skua::test {
namespace {

SKUA_SIZED_SUITE(stopping);

TEST_P(stopping, wait_idle_covers_children_and_leaves_the_pool_usable) {
  counter leaves{0};
  thread_pool pool(options());
  for (std::size_t round = 0; round < 100; ++round) {
    pool.wait_idle();
    ASSERT_EQ(leaves, round * 32);
    execute_tree(pool, 5, leaves);
  }
}

TEST_P(stopping, wait_idle_holds_every_waiter_until_the_last_task_ends) {
  counter returned{0};
  thread_pool pool(options());
  occupation busy(pool);
  auto waiters = start_threads(4, [&](std::size_t) {
    pool.wait_idle();
    ++returned;
  });
  std::this_thread::sleep_for(moment);
  EXPECT_EQ(returned, 0U);
  busy.release();
  waiters.clear();
  EXPECT_EQ(returned, 4U);
}

TEST_P(stopping, wait_idle_covers_the_callers_tasks_while_others_submit) {
  thread_pool pool(options());
  run_on_threads(3, [&](std::size_t) {
    counter runs{0};
    for (std::size_t round = 1; round <= 300; ++round) {
      pool.execute(incrementing(runs));
      pool.wait_idle();
      EXPECT_EQ(runs, round);
    }
  });
}

TEST_P(stopping, shutdown_does_not_block_and_refuses_outsiders) {
  thread_pool pool(options());
  thread_pool other(1);
  const occupation busy(pool);
  pool.shutdown();
  const auto expect_refusal = [&] {
    EXPECT_EQ(rejection_of([&] { pool.execute(nothing); }), rejection::shut_down);
    EXPECT_EQ(rejection_of([&] { pool.submit(nothing).wait(); }), rejection::shut_down);
  };
  expect_refusal();
  run_inside(other, expect_refusal);
  EXPECT_EQ(pool.stats().rejected, 4U);
}

TEST_P(stopping, shutdown_finishes_queued_tasks_and_takes_their_children) {
  counter leaves{0};
  thread_pool pool(options());
  occupation busy(pool);
  execute_tree(pool, 8, leaves);
  auto nested = pool.submit([&] { return pool.submit(returning(1)).get() + fork_tree(pool, 4); });
  pool.shutdown();
  busy.release();
  pool.await_termination();
  EXPECT_EQ(leaves, 256U);
  EXPECT_EQ(nested.get(), 17);
}

TEST_P(stopping, children_born_after_shutdown_still_get_every_worker) {
  latch all(workers());
  thread_pool pool(options());
  run_inside(pool, [&] {
    pool.shutdown();
    std::this_thread::sleep_for(moment);
    execute_copies(pool, workers() - 1, meeting_at(all));
    all.arrive_and_wait();
  });
  EXPECT_TRUE(pool.await_termination(never));
}

TEST_P(stopping, a_submission_that_races_with_shutdown_is_run_or_rejected) {
  for (std::size_t round = 0; round < 4 + 128 / workers(); ++round) {
    counter accepted{0};
    counter runs{0};
    latch submitting(2);
    thread_pool pool(options());
    auto producers = start_threads(2, [&](std::size_t) {
      submitting.count_down();
      for (int task = 0; task < 2'000; ++task) {
        if (rejection_of([&] { pool.execute(incrementing(runs)); })) {
          break;
        }
        ++accepted;
      }
    });
    submitting.wait();
    pool.shutdown();
    pool.await_termination();
    const std::size_t runs_at_termination = runs;
    producers.clear();
    ASSERT_EQ(runs_at_termination, accepted);
  }
}

TEST_P(stopping, await_termination_needs_both_shutdown_and_the_end_of_the_work) {
  thread_pool pool(options());
  EXPECT_FALSE(pool.await_termination(1ms));
  occupation busy(pool);
  pool.shutdown();
  EXPECT_FALSE(pool.await_termination(1ms));
  EXPECT_FALSE(pool.await_termination(std::chrono::hours::min()));
  busy.release();
  EXPECT_TRUE(pool.await_termination(std::chrono::hours::max()));
  EXPECT_TRUE(pool.await_termination(0s));
  EXPECT_EQ(pool.stats().threads, 0U);
}

// MinGW frees a thread_local object before it runs the destructor.
#ifndef SKUA_TEST_WINDOWS
TEST_P(stopping, any_number_of_threads_may_stop_the_pool_and_see_its_threads_joined) {
  counter ended{0};
  thread_pool pool(options());
  run_together(pool, workers(), [&] {
    thread_local const auto destroyed_at_thread_exit = with_slow_destructor(ended);
    destroyed_at_thread_exit();
  });
  run_on_threads(4, [&](std::size_t) {
    pool.shutdown();
    pool.await_termination();
    EXPECT_EQ(ended, workers());
    pool.wait_idle();
  });
}
#endif

TEST_P(stopping, the_destructor_finishes_what_was_accepted) {
  counter leaves{0};
  {
    thread_pool pool(options());
    execute_tree(pool, 10, leaves);
  }
  EXPECT_EQ(leaves, 1024U);
}

TEST_P(stopping, a_producer_may_outlive_one_pool_and_use_the_next) {
  for (int round = 0; round < 4; ++round) {
    const auto pool = std::make_unique<thread_pool>(options());
    EXPECT_EQ(pool->submit(returning(round)).get(), round);
  }
}

TEST_P(stopping, a_producer_may_end_while_the_pool_is_destroyed) {
  counter runs{0};
  latch submitted(8);
  auto pool = std::make_unique<thread_pool>(options());
  const auto producers = start_threads(8, [&](std::size_t) {
    pool->execute(incrementing(runs));
    submitted.arrive_and_wait();
  });
  submitted.wait();
  pool.reset();
  EXPECT_EQ(runs, 8U);
}

TEST_P(stopping, waiting_for_the_pool_from_its_own_task_is_a_logic_error) {
  thread_pool pool(options());
  run_inside(pool, [&] {
    EXPECT_TRUE(throws<std::logic_error>([&] { pool.wait_idle(); }, "wait_idle"));
    pool.shutdown();
    EXPECT_TRUE(throws<std::logic_error>([&] { pool.await_termination(); }, "await_termination"));
  });
}

}  // namespace
}  // namespace skua::test
