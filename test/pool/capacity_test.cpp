// Back-pressure: capacity, when_full, try_execute and try_submit.

#include "support/sized_pool.hpp"

namespace skua::test {
namespace {

SKUA_SIZED_SUITE(back_pressure);

/// How many more tasks the pool takes, when offered them by several threads at once.
std::size_t free_places(thread_pool& pool) {
  counter taken{0};
  run_on_threads(3, [&](std::size_t) {
    while (pool.try_execute(nothing)) {
      ++taken;
    }
  });
  return taken;
}

TEST(impossible_option, includes_a_capacity_of_zero) {
  EXPECT_TRUE(is_refused_naming("capacity", {.capacity = 0}));
}

TEST_P(back_pressure, capacity_is_exact_every_time_the_queue_fills) {
  for (const std::size_t capacity : {1U, 100U}) {
    thread_pool pool(options({.capacity = capacity}));
    for (int round = 0; round < 3; ++round) {
      pool.wait_idle();
      const occupation busy(pool);
      EXPECT_EQ(free_places(pool), capacity);
    }
  }
}

TEST_P(back_pressure, a_place_is_freed_when_its_task_starts_and_not_before) {
  latch started(workers());
  latch released;
  thread_pool pool(options({.capacity = 200}));
  occupation busy(pool);
  execute_copies(pool, 200, [&] {
    started.count_down();
    released.wait();
  });
  busy.release();
  started.wait();
  EXPECT_EQ(free_places(pool), workers());
  released.count_down();
}

TEST_P(back_pressure, reject_throws_and_says_that_the_pool_is_full) {
  thread_pool pool(options({.capacity = 2, .when_full = when_full::reject}));
  const occupation busy(pool);
  pool.execute(nothing, {.priority = priority::low});
  pool.execute(nothing, {.priority = priority::high});
  EXPECT_EQ(rejection_of([&] { pool.execute(nothing); }), rejection::full);
  EXPECT_EQ(rejection_of([&] { pool.submit(nothing).wait(); }), rejection::full);
  EXPECT_EQ(pool.stats().rejected, 2U);
  pool.shutdown();
  EXPECT_EQ(rejection_of([&] { pool.execute(nothing); }), rejection::shut_down);
}

TEST_P(back_pressure, block_holds_the_producer_until_there_is_room) {
  counter returned{0};
  thread_pool pool(options({.capacity = 1}));
  occupation busy(pool);
  pool.execute(nothing);
  auto producers = start_threads(3, [&](std::size_t) {
    pool.execute(nothing);
    ++returned;
  });
  std::this_thread::sleep_for(moment);
  EXPECT_EQ(returned, 0U);
  busy.release();
  producers.clear();
  EXPECT_EQ(returned, 3U);
}

TEST_P(back_pressure, blocked_producers_lose_no_task_and_no_wake_up) {
  for (const std::size_t capacity : {1U, 16U}) {
    counter runs{0};
    thread_pool pool(options({.capacity = capacity}));
    run_on_threads(4, [&](std::size_t) { execute_copies(pool, 500, incrementing(runs)); });
    pool.wait_idle();
    EXPECT_EQ(runs, 2'000U);
  }
}

TEST_P(back_pressure, caller_runs_uses_the_caller_only_when_the_queue_is_full) {
  std::vector<bool> on_pool;
  thread_pool pool(options({.capacity = 1, .when_full = when_full::caller_runs}));
  const std::function<void()> record = [&] { on_pool.push_back(pool.running_in_this_thread()); };
  occupation busy(pool);
  execute_copies(pool, 2, record);
  EXPECT_TRUE(pool.submit(record).ready());
  pool.execute(throwing("executed"));
  EXPECT_TRUE(fails_with<task_error>(pool.submit(throwing("submitted")), "submitted"));
  pool.shutdown();
  EXPECT_EQ(rejection_of([&] { pool.execute(record); }), rejection::shut_down);
  busy.release();
  pool.await_termination();
  EXPECT_EQ(on_pool, (std::vector{false, false, true}));
  EXPECT_EQ(take_errors(), messages{"executed"});
}

TEST_P(back_pressure, a_refused_try_leaves_the_task_untouched) {
  for (const auto policy : {when_full::block, when_full::reject, when_full::caller_runs}) {
    thread_pool pool(options({.capacity = 1, .when_full = policy}));
    const auto expect_refusal = [&] {
      auto task = [owned = std::make_unique<int>()] { return owned != nullptr; };
      // NOLINTBEGIN(bugprone-use-after-move): that nothing is moved is the point.
      EXPECT_FALSE(pool.try_execute(std::move(task)));
      EXPECT_FALSE(pool.try_submit(std::move(task)).has_value());
      EXPECT_TRUE(task());
      // NOLINTEND(bugprone-use-after-move)
    };
    occupation busy(pool);
    auto accepted = pool.try_submit(returning(1));
    expect_refusal();
    busy.release();
    EXPECT_EQ(accepted.value().get(), 1);
    pool.shutdown();
    expect_refusal();
  }
}

TEST_P(back_pressure, a_task_whose_copy_throws_takes_no_place) {
  thread_pool pool(options({.capacity = 1}));
  const occupation busy(pool);
  const throws_on_copy task;
  EXPECT_TRUE(throws<task_error>([&] { pool.execute(task); }));
  EXPECT_EQ(free_places(pool), 1U);
}

TEST_P(back_pressure, the_pools_own_tasks_bypass_capacity) {
  for (const auto policy : {when_full::block, when_full::reject}) {
    counter leaves{0};
    latch started(workers());
    latch full;
    thread_pool pool(options({.capacity = workers(), .when_full = policy}));
    execute_copies(pool, workers(), [&] {
      started.count_down();
      full.wait();
      execute_tree(pool, 4, leaves);
      EXPECT_TRUE(pool.try_execute(nothing));
      EXPECT_EQ(pool.submit(returning(1), {.priority = priority::low}).get(), 1);
    });
    started.wait();
    EXPECT_EQ(free_places(pool), workers());
    full.count_down();
    pool.wait_idle();
    EXPECT_EQ(leaves, 16 * workers());
  }
}

TEST_P(back_pressure, either_shutdown_releases_blocked_producers) {
  for (const bool now : {false, true}) {
    thread_pool pool(options({.capacity = 1}));
    const occupation busy(pool);
    pool.execute(nothing);
    const auto producers = start_threads(3, [&](std::size_t) {
      EXPECT_EQ(rejection_of([&] { pool.execute(nothing); }), rejection::shut_down);
    });
    std::this_thread::sleep_for(moment);
    if (now) {
      EXPECT_EQ(pool.shutdown_now(), 1U);
    } else {
      pool.shutdown();
    }
  }
}

TEST_P(back_pressure, a_cancelled_task_frees_its_place_at_once_and_only_once) {
  thread_pool pool(options({.capacity = 1}));
  {
    const occupation busy(pool);
    EXPECT_TRUE(pool.submit(nothing).cancel());
    auto queued = pool.try_submit(nothing);
    const std::jthread blocked_producer([&] { pool.execute(nothing); });
    std::this_thread::sleep_for(moment);
    EXPECT_TRUE(queued.value().cancel());
  }
  pool.wait_idle();
  const occupation busy(pool);
  EXPECT_EQ(free_places(pool), 1U);
}

TEST_P(back_pressure, a_spare_stands_in_for_a_worker_blocked_on_another_full_pool) {
  thread_pool full({.threads = 1, .capacity = 1});
  thread_pool pool(options());
  occupation busy(full);
  full.execute(nothing);
  execute_copies(pool, workers(), [&] { full.execute(nothing); });
  run_inside(pool, [&] { busy.release(); });
  pool.wait_idle();
  full.wait_idle();
  EXPECT_EQ(full.stats().completed, workers() + 2);
}

}  // namespace
}  // namespace skua::test
