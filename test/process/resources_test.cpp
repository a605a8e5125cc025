// What a pool costs the process: processor time when idle, and memory after a burst.

#include "support/sanitizers.hpp"

// A sanitizer holds on to freed memory, and may run a thread of its own.
#ifndef SKUA_TEST_SANITIZED

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <list>

#include "support/sized_pool.hpp"

namespace skua::test {
namespace {

SKUA_SIZED_SUITE(memory);

constexpr std::ptrdiff_t mebibyte = 1 << 20;

std::ptrdiff_t resident_bytes() {
  std::ptrdiff_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

/// How much the process grows over `repeats` calls of `body`, after a first that warms it up.
std::ptrdiff_t growth_over(int repeats, const std::function<void()>& body) {
  body();
  const std::ptrdiff_t before = resident_bytes();
  for (int repeat = 0; repeat < repeats; ++repeat) {
    body();
  }
  return resident_bytes() - before;
}

/// Queues half a million small tasks from outside, then as many from a task, and runs them all.
/// Gives the size of the process with the whole backlog waiting.
std::ptrdiff_t run_burst(thread_pool& pool) {
  const auto queue_tasks = [&pool] {
    for (int task = 0; task < 500'000; ++task) {
      pool.execute(nothing);
    }
  };
  std::ptrdiff_t peak = 0;
  std::once_flag once;
  run_together(pool, pool.size(), [&] {
    std::call_once(once, [&] {
      std::jthread(queue_tasks).join();
      queue_tasks();
      peak = resident_bytes();
    });
  });
  return peak;
}

struct activity {
  bool all_asleep = true;
  std::uint64_t context_switches = 0;

  bool operator==(const activity&) const = default;
};

activity activity_of_other_threads() {
  activity total;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
    if (thread.path().filename() == std::to_string(gettid())) {
      continue;
    }
    std::ifstream status(thread.path() / "status");
    for (std::string word; status >> word;) {
      if (word == "State:" && status >> word) {
        total.all_asleep &= word == "S";
      } else if (word.ends_with("ctxt_switches:") && status >> word) {
        total.context_switches += std::stoull(word);
      }
    }
  }
  return total;
}

/// Whether the other threads come to rest, so that none of them runs at all for `period`.
bool other_threads_rest_for(std::chrono::milliseconds period) {
  activity last;
  auto since = std::chrono::steady_clock::now();
  return eventually([&] {
    std::this_thread::sleep_for(moment);
    const activity now = activity_of_other_threads();
    if (std::exchange(last, now) != now || !now.all_asleep) {
      since = std::chrono::steady_clock::now();
    }
    return std::chrono::steady_clock::now() - since >= period;
  });
}

TEST(idle, workers_and_waiters_sleep_without_polling) {
  // All sizes share one period of rest, which is longer than the delay before memory is returned.
  std::list<thread_pool> pools;
  thread_pool blocked(1);
  thread_pool full({.threads = 1, .capacity = 1});
  std::vector<std::jthread> waiters;
  occupation busy(blocked);
  const occupation also_busy(full);
  full.execute(nothing);
  for (const std::size_t workers : {1U, 2U, 8U, 64U}) {
    run_together(pools.emplace_back(workers), workers);
    pools.emplace_back(workers).execute([&] { blocked.submit(nothing).get(); });
  }
  waiters.emplace_back([&] { blocked.submit(nothing).get(); });
  waiters.emplace_back([&] { static_cast<void>(blocked.submit(nothing).wait_for(never)); });
  waiters.emplace_back([&] { blocked.wait_idle(); });
  waiters.emplace_back([&] { pools.front().await_termination(); });
  const auto distant = pools.back().submit_after(never, nothing);
  waiters.emplace_back([&] { full.execute(nothing); });
  latch stolen;
  pools.back().execute([&] {
    fork_join(pools.back(), waiting_for(stolen), [&] {
      stolen.count_down();
      blocked.wait_idle();
    });
  });
  EXPECT_TRUE(other_threads_rest_for(1'200ms));
  pools.front().shutdown();
  busy.release();
  pools.back().wait_idle();
}

TEST(idle, a_pool_without_timers_has_no_thread_but_its_workers) {
  thread_pool pool(2);
  run_together(pool, 2);
  // A joined thread can stay listed for a moment.
  EXPECT_TRUE(eventually([] {
    return std::ranges::distance(std::filesystem::directory_iterator("/proc/self/task")) == 1 + 2;
  }));
}

TEST(idle, one_task_wakes_only_a_few_workers_of_a_large_pool) {
  constexpr std::size_t tasks = 10;
  thread_pool pool(64);
  ASSERT_TRUE(other_threads_rest_for(moment));
  const pool_stats before = pool.stats();
  for (std::size_t task = 0; task < tasks; ++task) {
    pool.submit(nothing).get();
    ASSERT_TRUE(other_threads_rest_for(moment));
  }
  EXPECT_LE(pool.stats().wakes - before.wakes, 3 * tasks);
}

TEST_P(memory, bursts_do_not_add_up_and_their_memory_goes_back) {
  thread_pool pool(options());
  run_together(pool, workers());
  const std::ptrdiff_t before = resident_bytes();
  const std::ptrdiff_t burst = run_burst(pool) - before;
  ASSERT_GT(burst, 4 * mebibyte);
  run_burst(pool);
  run_burst(pool);
  EXPECT_LT(run_burst(pool) - before, 2 * burst);
  EXPECT_TRUE(eventually([&] { return resident_bytes() - before < burst / 3; }))
      << resident_bytes() - before << " of " << burst << " bytes are still held";
}

TEST_P(memory, a_group_gives_a_burst_back_whoever_made_it_and_added_the_tasks) {
  for (const bool in_a_task : {false, true}) {
    thread_pool pool(options());
    run_together(pool, workers());
    const std::ptrdiff_t before = resident_bytes();
    std::optional<task_group> group;
    std::ptrdiff_t burst = 0;
    const auto fill = [&] {
      group.emplace(pool);
      for (int task = 0; task < 600'000; ++task) {
        group->run(nothing);
      }
      burst = resident_bytes() - before;
    };
    std::once_flag once;
    run_together(pool, workers(), [&] {
      std::call_once(once, [&] { in_a_task ? fill() : std::jthread(fill).join(); });
    });
    group->wait();
    ASSERT_GT(burst, 4 * mebibyte);
    EXPECT_TRUE(eventually([&] { return resident_bytes() - before < burst / 3; }))
        << resident_bytes() - before << " of " << burst << " bytes are still held";
  }
}

TEST_P(memory, short_lived_producers_leave_none_behind) {
  thread_pool pool(options());
  run_together(pool, workers());
  const auto produce = [&] { run_on_threads(4, [&](std::size_t) { pool.submit(nothing).get(); }); };
  EXPECT_LT(growth_over(500, produce), mebibyte);
}

TEST_P(memory, a_steady_stream_of_tasks_uses_no_more_than_its_backlog) {
  thread_pool pool(options());
  const auto stream = [&] {
    execute_copies(pool, 1'000, nothing);
    pool.submit(nothing).get();
    pool.wait_idle();
  };
  EXPECT_LT(growth_over(500, stream), 4 * mebibyte);
}

TEST_P(memory, a_million_timers_set_and_cancelled_leave_none_behind) {
  thread_pool pool(options());
  const auto earlier = pool.submit_after(never / 2, nothing);
  EXPECT_LT(growth_over(1'000'000, [&] { pool.submit_after(never, nothing).cancel(); }), mebibyte);
}

TEST(short_lived_pools, leave_no_memory_behind) {
  EXPECT_LT(growth_over(1'000, [] { thread_pool(2).submit(nothing).get(); }), mebibyte);
}

}  // namespace
}  // namespace skua::test

#endif
