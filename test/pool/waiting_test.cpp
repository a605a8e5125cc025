// Waiting inside a task: on futures, on other pools, and under a blocking_scope.

#include "support/sized_pool.hpp"

namespace skua::test {
namespace {

class waiting : public sized_pool {
 protected:
  /// Puts every worker in `wait`, which must last until its latch opens. Only a later task opens
  /// it, so that task needs a spare thread, and must not run on top of a waiter.
  void expect_a_spare_to_stand_in(const std::function<void(latch&)>& wait) {
    thread_local bool is_waiting = false;
    thread_pool pool(options());
    for (const bool queued_before_the_wait : {true, false}) {
      latch started(workers());
      latch may_wait;
      latch released;
      execute_copies(pool, workers(), [&] {
        started.count_down();
        may_wait.wait();
        is_waiting = true;
        wait(released);
        is_waiting = false;
      });
      started.wait();
      if (!queued_before_the_wait) {
        may_wait.count_down();
        std::this_thread::sleep_for(moment);
      }
      pool.execute([&] {
        EXPECT_FALSE(is_waiting);
        EXPECT_TRUE(pool.running_in_this_thread());
        released.count_down();
      });
      may_wait.count_down();
      pool.wait_idle();
    }
    EXPECT_GT(pool.stats().peak_threads, workers());
    EXPECT_EQ(pool.size(), workers());
  }
};
SKUA_AT_EVERY_SIZE(waiting);

/// Submits two children at every level, to each pool in turn, and waits for the older one first.
int submit_tree(thread_pool& pool, thread_pool& next, int depth) {
  if (depth == 0) {
    return 1;
  }
  const auto half = [&pool, &next, depth] {
    EXPECT_TRUE(pool.running_in_this_thread());
    return submit_tree(next, pool, depth - 1);
  };
  auto older = pool.submit(half);
  auto newer = pool.submit(half);
  const int leaves = older.get();
  return leaves + newer.get();
}

TEST_P(waiting, a_task_may_wait_for_its_children) {
  thread_pool pool(options());
  EXPECT_EQ(submit_tree(pool, pool, 9), 512);
}

TEST_P(waiting, waiting_for_children_needs_no_spare_thread) {
  thread_pool pool(options({.max_spare_threads = 0}));
  EXPECT_EQ(submit_tree(pool, pool, 9), 512);
  EXPECT_EQ(pool.stats().peak_threads, workers());
}

TEST_P(waiting, a_timed_wait_for_a_child_sees_it_finish) {
  thread_pool pool(options());
  run_together(pool, workers(),
               [&] { EXPECT_EQ(pool.submit(nothing).wait_for(never), std::future_status::ready); });
}

TEST_P(waiting, a_timed_wait_in_a_task_is_not_held_up_by_the_child) {
  latch timed_out;
  thread_pool pool(options());
  run_inside(pool, [&] {
    EXPECT_EQ(pool.submit(waiting_for(timed_out)).wait_for(1ms), std::future_status::timeout);
    timed_out.count_down();
  });
}

TEST_P(waiting, a_task_may_wait_for_one_that_is_queued_behind_it) {
  std::vector<future<int>> later(workers() * 2);
  counter sum{0};
  thread_pool pool(options({.max_spare_threads = 0}));
  occupation busy(pool);
  for (auto& result : later) {
    pool.execute([&] { sum += static_cast<std::size_t>(result.get()); });
  }
  std::ranges::generate(later, [&] { return pool.submit(returning(1)); });
  busy.release();
  pool.wait_idle();
  EXPECT_EQ(sum, later.size());
}

TEST_P(waiting, a_long_queue_of_tasks_that_each_wait_for_the_next_overflows_no_stack) {
  std::vector<future<int>> results(5'000);
  thread_pool pool(options({.stack_size = std::size_t{256} * 1024}));
  occupation busy(pool);
  for (std::size_t index = 0; index < results.size(); ++index) {
    results[index] = pool.submit([&results, next = index + 1] {
      return next < results.size() ? results[next].get() + 1 : 1;
    });
  }
  busy.release();
  EXPECT_EQ(results.front().get(), 5'000);
}

TEST_P(waiting, a_waiter_never_starts_an_unrelated_task) {
  thread_local int depth = 0;
  thread_pool pool(options());
  const std::function<void()> unrelated = [] { EXPECT_EQ(depth, 0); };
  execute_copies(pool, 500, [&] {
    EXPECT_EQ(++depth, 1);
    pool.execute(unrelated);
    auto child = pool.submit([&] { return fork_tree(pool, 3); });
    pool.execute(unrelated);
    fork_join(pool, [&] { pool.execute(unrelated); }, std::this_thread::yield);
    EXPECT_EQ(child.get(), 8);
    --depth;
  });
  pool.wait_idle();
}

TEST_P(waiting, a_task_may_hold_a_mutex_across_waits) {
  std::mutex mutex;
  int leaves = 0;
  thread_pool pool(options());
  execute_copies(pool, 100, [&] {
    const std::scoped_lock lock(mutex);
    leaves += fork_tree(pool, 6) + submit_tree(pool, pool, 2);
  });
  pool.wait_idle();
  EXPECT_EQ(leaves, 100 * (64 + 4));
}

TEST_P(waiting, a_spare_stands_in_under_a_blocking_scope) {
  expect_a_spare_to_stand_in([](latch& released) {
    const blocking_scope blocking;
    released.wait();
  });
}

TEST_P(waiting, a_spare_stands_in_until_the_outermost_blocking_scope_ends) {
  expect_a_spare_to_stand_in([](latch& released) {
    const blocking_scope outer;
    {
      const blocking_scope inner;
    }
    released.wait();
  });
}

TEST_P(waiting, a_spare_stands_in_for_a_worker_that_waits_for_a_future) {
  thread_pool other(1);
  expect_a_spare_to_stand_in([&](latch& released) { other.submit(waiting_for(released)).get(); });
}

TEST_P(waiting, a_spare_stands_in_for_a_worker_that_waits_for_another_pool) {
  thread_pool other(1);
  expect_a_spare_to_stand_in([&](latch& released) {
    other.execute(waiting_for(released));
    other.wait_idle();
  });
}

TEST_P(waiting, spares_stop_at_max_spare_threads) {
  for (const std::size_t spares : {0U, 3U}) {
    latch started(workers() + spares);
    latch released;
    thread_pool pool(options({.max_spare_threads = spares}));
    execute_copies(pool, workers() + 10, [&] {
      const blocking_scope blocking;
      started.count_down();
      released.wait();
    });
    started.wait();
    std::this_thread::sleep_for(moment);
    released.count_down();
    pool.wait_idle();
    EXPECT_EQ(pool.stats().peak_threads, workers() + spares);
  }
}

TEST_P(waiting, spares_stand_down_when_the_blocking_ends) {
  latch all(workers() + 4);
  overlap_meter meter;
  thread_pool pool(options());
  execute_copies(pool, workers() + 4, [&] {
    const blocking_scope blocking;
    all.arrive_and_wait();
  });
  pool.wait_idle();
  execute_copies(pool, workers() + 4,
                 [&] { meter.during([] { std::this_thread::sleep_for(moment); }); });
  pool.wait_idle();
  EXPECT_LE(meter.peak(), workers());
}

TEST_P(waiting, a_task_may_submit_and_fork_under_a_blocking_scope) {
  thread_pool pool(options());
  const auto work_while_blocking = [&] {
    const blocking_scope blocking;
    EXPECT_EQ(fork_tree(pool, 4) + submit_tree(pool, pool, 2), 20);
    latch child_ran;
    pool.execute(opening(child_ran));
    child_ran.wait();
  };
  run_together(pool, workers(), work_while_blocking);
  work_while_blocking();  // Outside a pool, the scope does nothing.
}

TEST_P(waiting, two_pools_may_wait_for_each_others_tasks) {
  thread_pool first(options());
  thread_pool second(options());
  EXPECT_EQ(submit_tree(first, second, 6), 64);
}

TEST_P(waiting, a_task_may_own_a_pool) {
  thread_pool outer(options());
  run_inside(outer, [&] {
    thread_pool inner(2);
    EXPECT_EQ(submit_tree(inner, outer, 4), 16);
    EXPECT_EQ(fork_tree(inner, 4), 16);
    EXPECT_TRUE(outer.running_in_this_thread());
  });
}

TEST_P(waiting, one_thread_may_feed_many_pools_in_turn) {
  counter runs{0};
  std::vector<std::unique_ptr<thread_pool>> pools(20);
  std::ranges::generate(pools, [] { return std::make_unique<thread_pool>(1); });
  thread_pool feeder(options());
  execute_copies(feeder, 50, [&] {
    for (const auto& pool : pools) {
      pool->execute([&runs, target = pool.get()] {
        EXPECT_TRUE(target->running_in_this_thread());
        ++runs;
      });
    }
  });
  feeder.wait_idle();
  pools.clear();
  EXPECT_EQ(runs, 1'000U);
}

}  // namespace
}  // namespace skua::test
