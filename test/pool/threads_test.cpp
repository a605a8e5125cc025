// Threads that come and go, their hooks, their stacks and their CPUs.

#include "support/affinity.hpp"
#include "support/sized_pool.hpp"

namespace skua::test {
namespace {

SKUA_SIZED_SUITE(elastic);
SKUA_SIZED_SUITE(hooks);
SKUA_SIZED_SUITE(placement);

bool settles_at(thread_pool& pool, std::size_t threads) {
  return eventually([&] { return pool.stats().threads == threads; });
}

TEST(impossible_option, includes_those_that_shape_threads) {
  EXPECT_TRUE(is_refused_naming("min_threads", {.threads = 2, .min_threads = 3}));
  EXPECT_TRUE(is_refused_naming("keep_alive", {.keep_alive = -1s}));
  EXPECT_TRUE(is_refused_naming("stack_size", {.stack_size = 1}));
  EXPECT_TRUE(is_refused_naming("cpus", {.cpus = {1'000'000}}));
}

TEST_P(elastic, a_lazy_pool_that_gets_no_work_starts_no_thread) {
  thread_pool pool(options({.min_threads = 0}));
  EXPECT_EQ(pool.size(), workers());
  pool.wait_idle();
  pool.shutdown();
  EXPECT_TRUE(pool.await_termination(never));
  EXPECT_EQ(pool.stats().peak_threads, 0U);
}

TEST_P(elastic, a_lazy_pool_grows_to_its_size_while_work_waits) {
  for (const bool from_inside : {false, true}) {
    latch all(workers());
    thread_pool pool(options({.min_threads = 0, .keep_alive = std::chrono::hours::max()}));
    const auto submit = [&] { execute_copies(pool, 2 * workers(), meeting_at(all)); };
    if (from_inside) {
      pool.execute(submit);
    } else {
      submit();
    }
    pool.shutdown();
    pool.await_termination();
    EXPECT_EQ(pool.stats().peak_threads, workers());
  }
}

TEST_P(elastic, idle_threads_end_down_to_min_threads_and_come_back) {
  thread_pool pool(options({.min_threads = workers() / 2, .keep_alive = 1ms}));
  EXPECT_EQ(pool.stats().threads, workers() / 2);
  for (int round = 0; round < 2; ++round) {
    run_together(pool, workers());
    EXPECT_TRUE(settles_at(pool, workers() / 2));
    std::this_thread::sleep_for(moment);
    EXPECT_EQ(pool.stats().threads, workers() / 2);
  }
  EXPECT_EQ(pool.stats().completed, 2 * workers());
}

TEST_P(elastic, idle_threads_stay_until_keep_alive_has_passed) {
  thread_pool pool(options({.min_threads = 0, .keep_alive = never}));
  run_together(pool, workers());
  std::this_thread::sleep_for(moment);
  EXPECT_EQ(pool.stats().threads, workers());
}

TEST_P(elastic, idle_spares_end) {
  latch all(workers() + 3);
  thread_pool pool(options({.keep_alive = 1ms}));
  execute_copies(pool, workers() + 3, [&] {
    const blocking_scope blocking;
    all.arrive_and_wait();
  });
  pool.wait_idle();
  EXPECT_TRUE(settles_at(pool, workers()));
}

TEST_P(elastic, a_task_that_arrives_as_the_last_thread_retires_still_runs) {
  thread_pool pool(options({.min_threads = 0, .keep_alive = 0s, .spin = 0us}));
  for (int round = 0; round < 300; ++round) {
    spin_for(round % 100 * 1us);
    ASSERT_EQ(pool.submit(returning(round)).get(), round);
  }
}

TEST_P(elastic, a_task_that_arrives_during_the_last_on_thread_stop_still_runs) {
  latch stopping;
  latch submitted;
  const auto linger = [&](std::size_t) {
    stopping.count_down();
    submitted.wait();
  };
  thread_pool pool(options({.min_threads = 0, .keep_alive = 0s, .on_thread_stop = linger}));
  pool.execute(nothing);
  stopping.wait();
  auto result = pool.submit(returning(1));
  submitted.count_down();
  EXPECT_EQ(result.get(), 1);
}

TEST_P(elastic, growing_gives_waiting_tasks_a_worker) {
  thread_pool pool(options());
  const occupation busy(pool);
  auto queued = pool.submit(returning(1));
  pool.resize(workers() + 1);
  EXPECT_EQ(pool.size(), workers() + 1);
  EXPECT_EQ(queued.get(), 1);
}

TEST_P(elastic, shrinking_does_not_block_and_ends_the_surplus_threads) {
  counter leaves{0};
  thread_pool pool(options({.keep_alive = never}));
  pool.resize(workers() + 3);
  std::once_flag once;
  run_together(pool, workers() + 3, [&] {
    execute_tree(pool, 4, leaves);
    std::call_once(once, [&] { pool.resize(1); });
  });
  EXPECT_EQ(leaves, 16 * (workers() + 3));
  EXPECT_EQ(pool.size(), 1U);
  EXPECT_TRUE(settles_at(pool, 1));
}

TEST_P(elastic, resizing_under_load_loses_no_task) {
  counter leaves{0};
  thread_pool pool(options());
  run_on_threads(2, [&](std::size_t thread) {
    for (std::size_t round = 0; round < 20; ++round) {
      execute_tree(pool, 7, leaves);
      pool.resize(1 + (round * 5 + thread) % (workers() + 2));
      EXPECT_EQ(fork_tree(pool, 4), 16);
    }
  });
  pool.resize(workers());
  pool.wait_idle();
  EXPECT_EQ(leaves, 40U * 128U);
  run_together(pool, workers());
}

TEST_P(elastic, an_impossible_size_is_an_invalid_argument_and_changes_nothing) {
  thread_pool pool(options());
  EXPECT_TRUE(throws<std::invalid_argument>([&] { pool.resize(4097); }, "threads"));
  EXPECT_EQ(pool.size(), workers());
}

TEST_P(hooks, thread_hooks_run_once_on_each_thread_with_its_number) {
  thread_local std::optional<std::size_t> own_number;
  std::vector<int> stops(workers());
  const auto on_start = [](std::size_t number) {
    EXPECT_EQ(std::exchange(own_number, number), std::nullopt);
  };
  const auto on_stop = [&](std::size_t number) {
    EXPECT_EQ(own_number, number);
    ++stops.at(number);
  };
  {
    thread_pool pool(options({.on_thread_start = on_start, .on_thread_stop = on_stop}));
    run_together(pool, workers(), [] { EXPECT_TRUE(own_number.has_value()); });
  }
  EXPECT_EQ(stops, std::vector(workers(), 1));
}

TEST_P(hooks, task_hooks_surround_each_task_even_one_that_throws_but_no_fork) {
  thread_local int depth = 0;
  counter finished{0};
  const auto after = [&] {
    --depth;
    ++finished;
  };
  thread_pool pool(options({.before_task = [] { ++depth; }, .after_task = after}));
  pool.execute(throwing("surrounded"));
  execute_copies(pool, 100, [] { EXPECT_EQ(depth, 1); });
  run_inside(pool, [&] { run_inside(pool, [&] { EXPECT_EQ(fork_tree(pool, 6), 64); }); });
  pool.wait_idle();
  EXPECT_EQ(finished, 103U);
  EXPECT_EQ(take_errors(), messages{"surrounded"});
}

TEST_P(hooks, an_exception_from_a_hook_is_reported_and_loses_no_task) {
  const auto thread_hook = [](std::size_t) { throw task_error("hook"); };
  {
    thread_pool pool(options({.on_thread_start = thread_hook,
                              .on_thread_stop = thread_hook,
                              .before_task = throwing("hook"),
                              .after_task = throwing("hook")}));
    run_together(pool, workers());
  }
  EXPECT_EQ(take_errors(), messages(4 * workers(), "hook"));
}

#ifdef SKUA_TEST_INSPECTS_THREADS
TEST_P(placement, threads_get_the_stack_size_asked_for) {
  // Above any usual default, and no multiple of a page.
  constexpr std::size_t asked = 17'000'001;
  thread_pool pool(options({.stack_size = asked}));
  run_together(pool, workers(), [&] { EXPECT_GE(this_thread_stack_size(), asked); });
}
#endif

#ifdef SKUA_TEST_PORTABLE
TEST_P(placement, pinning_is_refused_where_there_is_no_affinity) {
  EXPECT_TRUE(is_refused_naming("cannot be pinned", options({.cpus = {0}})));
}
#else
TEST_P(placement, threads_are_pinned_to_the_cpus_asked_for) {
  const std::vector<std::size_t> last_cpu{this_thread_cpus().back()};
  thread_pool pool(options({.cpus = last_cpu}));
  run_together(pool, workers(), [&] { EXPECT_EQ(this_thread_cpus(), last_cpu); });
}

TEST_P(placement, a_pinned_task_that_restores_the_default_size_counts_the_pools_cpus) {
  thread_pool pool(options({.cpus = {this_thread_cpus().back()}}));
  run_inside(pool, [&] { pool.resize(0); });
  EXPECT_EQ(pool.size(), thread_pool({.min_threads = 0}).size());
}

TEST_P(placement, late_threads_get_the_pools_cpu_mask_and_not_the_submitters) {
  const auto cpus = this_thread_cpus();
  thread_pool pool(options({.min_threads = 0}));
  run_pinned([&] { run_together(pool, workers(), [&] { EXPECT_EQ(this_thread_cpus(), cpus); }); });
}
#endif

}  // namespace
}  // namespace skua::test
