// The options that shape a pool's threads, and its statistics.

#include <limits>
#include <set>

#include "support/affinity.hpp"
#include "support/sized_pool.hpp"

namespace skua::test {
namespace {

SKUA_SIZED_SUITE(configuration);
SKUA_SIZED_SUITE(statistics);

#ifdef SKUA_TEST_PORTABLE
TEST(default_size, is_the_number_of_cpus_where_there_is_no_affinity) {
  EXPECT_EQ(thread_pool().size(), std::thread::hardware_concurrency());
}
#else
TEST(default_size, follows_the_cpu_affinity) {
  const thread_pool pool;
  EXPECT_GE(pool.size(), 1U);
  EXPECT_LE(pool.size(), this_thread_cpus().size());
  run_pinned([] { EXPECT_EQ(thread_pool(0).size(), 1U); });
}
#endif

TEST(impossible_option, is_an_invalid_argument_that_names_it) {
  constexpr auto huge = std::numeric_limits<std::size_t>::max();
  EXPECT_TRUE(is_refused_naming("threads", {.threads = 4097}));
  EXPECT_TRUE(is_refused_naming("threads", {.threads = huge}));
  EXPECT_TRUE(is_refused_naming("max_spare_threads", {.max_spare_threads = huge}));
  EXPECT_TRUE(is_refused_naming("spin", {.spin = -1us}));
}

TEST_P(configuration, every_worker_starts_at_once) {
  const thread_pool pool(workers());
  EXPECT_EQ(pool.size(), workers());
  EXPECT_EQ(pool.stats().threads, workers());
}

#ifdef SKUA_TEST_INSPECTS_THREADS
TEST_P(configuration, threads_are_named_after_the_pool_and_numbered) {
  const auto expect_names = [](const pool_options& options, const std::string& prefix) {
    std::mutex mutex;
    std::set<std::string> names;
    thread_pool pool(options);
    run_together(pool, workers(), [&] {
      const std::scoped_lock lock(mutex);
      names.insert(this_thread_name());
    });
    for (std::size_t number = 0; number < workers(); ++number) {
      EXPECT_TRUE(names.contains(prefix + std::to_string(number))) << prefix << number;
    }
  };
  expect_names(options(), "skua-");
  expect_names(options({.name = "decode"}), "decode-");
}

TEST_P(configuration, a_name_too_long_for_the_system_is_shortened) {
  thread_pool pool(options({.name = "a-name-longer-than-linux-allows"}));
  EXPECT_TRUE(pool.submit(this_thread_name).get().starts_with("a-name-"));
}
#endif

TEST_P(configuration, an_endless_spin_delays_neither_waits_nor_shutdown) {
  thread_pool pool(options({.spin = std::chrono::hours::max()}));
  run_together(pool, workers());
  pool.shutdown();
  EXPECT_TRUE(pool.await_termination(never));
}

TEST_P(statistics, are_exact_once_the_pool_is_idle) {
  counter leaves{0};
  thread_pool pool(options());
  execute_tree(pool, 9, leaves);
  run_inside(pool, [&] { pool.submit(nothing).get(); });
  pool.wait_idle();
  const pool_stats stats = pool.stats();
  EXPECT_EQ(stats.completed, 1022U + 2U);
  EXPECT_EQ(stats.queued + stats.failed + stats.cancelled + stats.rejected, 0U);
  EXPECT_GE(stats.peak_threads, stats.threads);
  ASSERT_GE(stats.workers.size(), workers());
  std::uint64_t completed = 0;
  std::uint64_t steals = 0;
  for (const auto& worker : stats.workers) {
    completed += worker.completed;
    steals += worker.steals;
  }
  EXPECT_EQ(completed, stats.completed);
  EXPECT_EQ(steals, stats.steals);
}

TEST_P(statistics, count_the_tasks_that_threw) {
  thread_pool pool(options());
  pool.execute(throwing("executed"));
  EXPECT_TRUE(fails_with<task_error>(pool.submit(throwing("submitted"))));
  pool.wait_idle();
  EXPECT_EQ(pool.stats().failed, 2U);
  EXPECT_EQ(take_errors(), messages{"executed"});
}

TEST_P(statistics, show_the_backlog_while_every_worker_is_blocked) {
  thread_pool pool(options());
  const occupation busy(pool);
  execute_copies(pool, 100, nothing);
  EXPECT_EQ(pool.stats().queued, 100U);
}

TEST_P(statistics, count_steals_sleeps_and_wakes) {
  latch all(workers());
  thread_pool pool(options({.spin = 0us}));
  ASSERT_TRUE(eventually([&] { return pool.stats().sleeps >= workers(); }));
  run_inside(pool, [&] {
    execute_copies(pool, workers() - 1, meeting_at(all));
    all.arrive_and_wait();
  });
  pool.wait_idle();
  const pool_stats stats = pool.stats();
  EXPECT_EQ(stats.steals > 0, workers() > 1);
  EXPECT_GE(stats.wakes, workers());
  EXPECT_LE(stats.useless_wakes, stats.wakes);
}

TEST_P(statistics, may_be_read_under_load_and_never_run_backwards) {
  counter leaves{0};
  thread_pool pool(options());
  execute_tree(pool, 13, leaves);
  std::uint64_t completed = 0;
  while (leaves < 8192) {
    const pool_stats stats = pool.stats();
    ASSERT_LE(std::exchange(completed, stats.completed), stats.completed);
    ASSERT_LE(stats.queued, 2U * 8192U);
  }
}

}  // namespace
}  // namespace skua::test
