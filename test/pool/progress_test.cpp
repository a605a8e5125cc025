// No work is stranded and nothing starves. Each test ends only if the task in question runs.

#include <numeric>

#include "support/sized_pool.hpp"

namespace skua::test {
namespace {

class progress : public sized_pool {
 protected:
  /// `start` must lead to one arrival per worker at the latch that it is given. Every arrival
  /// blocks unseen, so a single stranded task is a hang.
  void expect_every_worker_to_arrive(const std::function<void(thread_pool&, latch&)>& start) {
    for (const pool_options& base : {pool_options{}, pool_options{.spin = 0us}}) {
      thread_pool pool(options(base));
      for (std::size_t round = 0; round < 4 + 256 / workers(); ++round) {
        latch all(workers());
        start(pool, all);
        pool.wait_idle();
        ASSERT_TRUE(all.is_open());
      }
    }
  }
};
SKUA_AT_EVERY_SIZE(progress);

void spawn_chain(thread_pool& pool, latch& all, std::size_t length) {
  pool.execute([&pool, &all, length] {
    if (length > 1) {
      spawn_chain(pool, all, length - 1);
    }
    all.arrive_and_wait();
  });
}

void fork_arrivals(thread_pool& pool, latch& all, std::size_t count) {
  if (count == 1) {
    all.arrive_and_wait();
    return;
  }
  const auto arrivals = [&](std::size_t part) {
    return [&pool, &all, part] { fork_arrivals(pool, all, part); };
  };
  fork_join(pool, arrivals(count / 2), arrivals(count - count / 2));
}

TEST_P(progress, a_burst_from_outside_reaches_every_worker) {
  expect_every_worker_to_arrive(
      [](thread_pool& pool, latch& all) { execute_copies(pool, workers(), meeting_at(all)); });
}

TEST_P(progress, a_batch_behind_a_blocked_task_is_shared_out) {
  expect_every_worker_to_arrive([](thread_pool& pool, latch& all) {
    const occupation busy(pool);
    execute_copies(pool, workers(), meeting_at(all));
  });
}

TEST_P(progress, the_children_of_a_blocked_task_reach_every_worker) {
  expect_every_worker_to_arrive([](thread_pool& pool, latch& all) {
    run_inside(pool, [&] {
      execute_copies(pool, workers() - 1, meeting_at(all));
      all.arrive_and_wait();
    });
  });
}

TEST_P(progress, a_chain_of_tasks_that_spawn_and_block_reaches_every_worker) {
  expect_every_worker_to_arrive(
      [](thread_pool& pool, latch& all) { spawn_chain(pool, all, workers()); });
}

TEST_P(progress, the_forks_of_blocked_branches_reach_every_worker) {
  expect_every_worker_to_arrive([](thread_pool& pool, latch& all) {
    run_inside(pool, [&] { fork_arrivals(pool, all, workers()); });
  });
}

TEST_P(progress, the_forks_of_an_outside_thread_reach_the_workers) {
  expect_every_worker_to_arrive(
      [](thread_pool& pool, latch& all) { fork_arrivals(pool, all, workers()); });
}

TEST_P(progress, no_wake_up_is_lost_whenever_the_task_arrives) {
  for (const pool_options& base : {pool_options{}, pool_options{.spin = 0us}}) {
    thread_pool pool(options(base));
    for (int round = 0; round < 2'000; ++round) {
      // Sweeps the submission across the workers' way from searching to sleep.
      spin_for(round % 100 * 300ns);
      ASSERT_EQ(pool.submit(returning(round)).get(), round);
    }
  }
}

TEST_P(progress, an_outside_task_gets_past_self_resubmitting_ones_short_or_long) {
  thread_pool pool(options());
  for (const auto length : {0ms, 2ms}) {
    latch done;
    latch started(workers());
    execute_copies(pool, workers(), [&] {
      started.arrive_and_wait();
      resubmit_until(pool, done, length);
    });
    started.wait();
    pool.execute(opening(done));
    pool.wait_idle();
    EXPECT_TRUE(done.is_open());
  }
}

TEST_P(progress, an_old_local_task_gets_past_newer_ones) {
  latch done(workers());
  thread_pool pool(options());
  run_together(pool, workers(), [&] {
    pool.execute(opening(done));
    resubmit_until(pool, done);
  });
  EXPECT_TRUE(done.is_open());
}

TEST_P(progress, a_task_between_two_self_resubmitting_ones_runs) {
  latch done(workers());
  thread_pool pool(options());
  run_together(pool, workers(), [&] {
    resubmit_until(pool, done);
    pool.execute(opening(done));
    resubmit_until(pool, done);
  });
  EXPECT_TRUE(done.is_open());
}

TEST_P(progress, a_quiet_producer_and_a_local_task_get_past_a_busy_producer) {
  constexpr std::size_t backlog = 1'000;
  counter waiting{0};
  latch flooded;
  latch done(2);
  thread_pool pool(options());
  // Each task holds its worker until the backlog is topped up, so the flood never runs dry.
  const std::function<void()> flood_task = [&] {
    while (waiting < backlog / 2 && !done.is_open()) {
      std::this_thread::yield();
    }
    --waiting;
  };
  const std::jthread busy_producer([&] {
    while (!done.is_open()) {
      for (; waiting < backlog && !done.is_open(); ++waiting) {
        pool.execute(flood_task);
      }
      flooded.count_down();
      std::this_thread::yield();
    }
  });
  flooded.wait();
  run_inside(pool, [&] {
    pool.execute(opening(done));
    done.count_down();
  });
  EXPECT_TRUE(eventually([&] { return done.is_open(); }));
}

TEST(start_order, one_worker_starts_one_producers_tasks_in_the_order_given) {
  std::vector<int> given(20'000);
  // NOLINTNEXTLINE(modernize-use-ranges): GCC 12 builds this too
  std::iota(given.begin(), given.end(), 0);
  std::vector<int> started;
  thread_pool pool(1);
  occupation busy(pool);
  for (const int number : given) {
    const auto record = [&started, number] { started.push_back(number); };
    if (number % 3 == 0) {
      static_cast<void>(pool.submit(record));
    } else {
      pool.execute(record);
    }
    // The first half is a backlog; the second races with the worker.
    if (number == std::ssize(given) / 2) {
      busy.release();
    }
  }
  pool.wait_idle();
  EXPECT_EQ(started, given);
}

TEST(start_order, the_order_holds_when_the_tasks_have_children) {
  std::vector<int> started;
  counter leaves{0};
  thread_pool pool(1);
  occupation busy(pool);
  for (int number = 0; number < 500; ++number) {
    pool.execute([&, number] {
      started.push_back(number);
      execute_tree(pool, number % 8, leaves);
    });
  }
  busy.release();
  pool.wait_idle();
  EXPECT_EQ(started.size(), 500U);
  EXPECT_TRUE(std::ranges::is_sorted(started));
}

}  // namespace
}  // namespace skua::test
