#include <memory>
#include <mutex>

#include "support/sized_pool.hpp"

namespace skua::test {
namespace {

SKUA_SIZED_SUITE(groups);

void run_copies(task_group& group, std::size_t count, const std::function<void()>& task) {
  for (std::size_t copy = 0; copy < count; ++copy) {
    group.run(task);
  }
}

void grow_tree(task_group& group, int depth, counter& leaves) {
  if (depth == 0) {
    ++leaves;
  } else {
    run_copies(group, 2, [&group, depth, &leaves] { grow_tree(group, depth - 1, leaves); });
  }
}

void nest_groups(thread_pool& pool, int depth, counter& leaves) {
  if (depth == 0) {
    ++leaves;
    return;
  }
  task_group group(pool);
  run_copies(group, 3, [&] { nest_groups(pool, depth - 1, leaves); });
  group.wait();
}

std::function<void()> waiting_on_group(task_group& group) {
  return [&group] { group.wait(); };
}

TEST_P(groups, wait_for_the_tasks_that_their_tasks_add) {
  counter leaves{0};
  thread_pool pool(options());
  task_group group(pool);
  group.wait();
  grow_tree(group, 13, leaves);
  group.wait();
  EXPECT_EQ(leaves, 8192U);
}

TEST_P(groups, nest) {
  counter leaves{0};
  thread_pool pool(options());
  run_inside(pool, [&] { nest_groups(pool, 7, leaves); });
  EXPECT_EQ(leaves, 2187U);
}

TEST_P(groups, take_tasks_and_waits_from_many_threads_at_once) {
  thread_pool pool(options());
  task_group group(pool);
  run_on_threads(4, [&](std::size_t) {
    for (std::size_t round = 0; round < 50; ++round) {
      counter runs{0};
      run_copies(group, round, incrementing(runs));
      group.wait();
      EXPECT_EQ(runs, round);
    }
  });
}

TEST_P(groups, lose_no_task_that_arrives_as_they_run_dry_with_nobody_waiting) {
  thread_pool pool(options());
  task_group group(pool);
  for (std::size_t round = 0; round < 1'000; ++round) {
    latch done(1 + (round % 3));
    spin_for(round % 50 * 20ns);
    run_copies(group, 1 + (round % 3), opening(done));
    done.wait();
  }
  pool.wait_idle();
  EXPECT_EQ(pool.stats().completed, 1'999U);
}

TEST_P(groups, occupy_every_worker_while_the_task_that_filled_them_blocks) {
  thread_pool pool(options());
  task_group group(pool);
  for (int round = 0; round < 10; ++round) {
    latch all(workers());
    group.run([&] {
      run_copies(group, workers() - 1, meeting_at(all));
      all.arrive_and_wait();
    });
    pool.wait_idle();
    EXPECT_TRUE(all.is_open());
  }
}

TEST_P(groups, a_busy_one_starves_no_other_task) {
  latch done;
  thread_pool pool(options());
  task_group group(pool);
  const std::function<void()> again = [&] {
    if (!done.is_open()) {
      group.run(again);
    }
  };
  run_copies(group, 2 * workers(), again);
  pool.execute(opening(done));
  pool.wait_idle();
  EXPECT_TRUE(done.is_open());
}

TEST_P(groups, tasks_that_add_themselves_again_starve_none_of_their_group) {
  latch done;
  thread_pool pool(options());
  task_group group(pool);
  latch all(workers());
  const std::function<void()> again = [&] {
    if (!done.is_open()) {
      group.run(again);
    }
  };
  run_copies(group, workers(), [&] {
    all.arrive_and_wait();
    again();
  });
  all.wait();
  group.run(opening(done));
  EXPECT_TRUE(eventually([&] { return done.is_open(); }));
  group.wait();
}

TEST_P(groups, cancel_drops_what_has_not_started_until_the_next_wait) {
  counter runs{0};
  thread_pool pool(options());
  const occupation busy(pool);
  task_group group(pool);
  run_copies(group, 10, incrementing(runs));
  group.cancel();
  run_copies(group, 10, incrementing(runs));
  EXPECT_TRUE(group.cancelled());
  group.wait();
  EXPECT_EQ(runs, 0U);
  EXPECT_EQ(pool.stats().cancelled, 20U);
  EXPECT_FALSE(group.cancelled());
  run_copies(group, 10, incrementing(runs));
  group.wait();
  EXPECT_EQ(runs, 10U);
}

TEST_P(groups, cancel_and_shutdown_now_ask_running_tasks_to_stop) {
  thread_pool pool(options());
  task_group group(pool);
  latch first;
  group.run(running_until_stopped(first));
  first.wait();
  group.cancel();
  group.wait();
  group.run([](const std::stop_token& token) { EXPECT_FALSE(token.stop_requested()); });
  group.wait();
  latch second;
  group.run(running_until_stopped(second));
  second.wait();
  pool.shutdown_now();
  group.wait();
}

TEST_P(groups, the_first_exception_cancels_them_and_is_rethrown_once) {
  latch started;
  thread_pool pool(options());
  task_group group(pool);
  group.run([&](const std::stop_token& token) {
    running_until_stopped(started)(token);
    group.run([] { ADD_FAILURE() << "a task started after the exception"; });
    throw task_error("second");
  });
  started.wait();
  group.run(throwing("first"));
  EXPECT_TRUE(throws<task_error>(waiting_on_group(group), "first"));
  EXPECT_EQ(take_errors(), messages{"second"});
  group.wait();
  group.run(throwing("third"));
  EXPECT_TRUE(throws<task_error>(waiting_on_group(group), "third"));
}

TEST_P(groups, captures_are_destroyed_before_a_wait_or_the_destructor_returns) {
  counter destroyed{0};
  thread_pool pool(options());
  {
    task_group group(pool);
    group.run(with_slow_destructor(destroyed));
    group.run(with_slow_destructor(destroyed));
    group.wait();
    EXPECT_EQ(destroyed, 2U);
    group.run(with_slow_destructor(destroyed));
    group.run(with_slow_destructor(destroyed));
  }
  EXPECT_EQ(destroyed, 4U);
}

TEST_P(groups, the_destructor_reports_an_unread_exception) {
  thread_pool pool(options());
  task_group(pool).run(throwing("unread"));
  EXPECT_EQ(take_errors(), messages{"unread"});
}

TEST_P(groups, the_destructor_cancels_and_waits_when_an_exception_passes) {
  bool finished = false;
  thread_pool pool(options());
  EXPECT_TRUE(throws<task_error>([&] {
    latch started;
    task_group group(pool);
    group.run([&](const std::stop_token& token) {
      running_until_stopped(started)(token);
      std::this_thread::sleep_for(moment);
      finished = true;
    });
    started.wait();
    throw task_error("passing");
  }));
  EXPECT_TRUE(finished);
}

TEST_P(groups, their_own_task_may_drop_the_last_owner) {
  counter runs{0};
  thread_pool pool(options());
  auto group = std::make_unique<task_group>(pool);
  latch added;
  group->run([&] {
    added.wait();
    run_copies(*group, 100, incrementing(runs));
    group.reset();
  });
  added.count_down();
  pool.wait_idle();
  EXPECT_EQ(runs, 100U);
}

TEST_P(groups, bad_input_is_a_clear_error) {
  thread_pool pool(options());
  task_group group(pool);
  const throws_on_copy uncopyable;
  EXPECT_TRUE(throws<task_error>([&] { group.run(uncopyable); }, "copy"));
  EXPECT_TRUE(throws<std::invalid_argument>([&] { run_copies(group, 1, {}); }));
  group.run(waiting_on_group(group));
  EXPECT_TRUE(throws<std::logic_error>(waiting_on_group(group), "never end"));
}

TEST_P(groups, shutdown_refuses_outsiders_and_finishes_their_tasks_and_children) {
  counter leaves{0};
  thread_pool pool(options({.capacity = 1, .when_full = when_full::reject}));
  task_group group(pool);
  occupation busy(pool);
  pool.execute(nothing);
  grow_tree(group, 8, leaves);
  pool.shutdown();
  EXPECT_EQ(rejection_of([&] { group.run(nothing); }), rejection::shut_down);
  busy.release();
  group.wait();
  EXPECT_EQ(leaves, 256U);
}

TEST_P(groups, shutdown_now_drops_their_tasks_and_wait_says_so_even_after_the_pool_is_gone) {
  counter runs{0};
  auto pool = std::make_unique<thread_pool>(options());
  task_group group(*pool);
  occupation busy(*pool);
  run_copies(group, 100, incrementing(runs));
  EXPECT_EQ(pool->shutdown_now(), 100U);
  busy.release();
  pool.reset();
  EXPECT_TRUE(throws<cancelled_error>(waiting_on_group(group)));
  EXPECT_EQ(runs, 0U);
}

TEST_P(groups, a_waiter_reaches_the_tasks_that_a_blocked_worker_added) {
  counter runs{0};
  std::mutex mutex;
  latch added(workers());
  thread_pool pool(options());
  task_group group(pool);
  const std::scoped_lock held(mutex);
  execute_copies(pool, workers(), [&] {
    run_copies(group, 10, incrementing(runs));
    added.arrive_and_wait();
    const std::scoped_lock wanted(mutex);
  });
  added.wait();
  group.wait();
  EXPECT_EQ(runs, 10 * workers());
}

TEST(group_after_a_burst, takes_more_tasks_while_a_waiter_frees_the_adders_deque) {
  constexpr std::size_t burst = 70'000;
  constexpr std::size_t stragglers = 50;
  thread_pool pool(1);
  const occupation busy(pool);
  task_group group(pool);
  for (auto delay = 0us; delay < 100us; delay += 20us) {
    counter runs{0};
    run_copies(group, burst, incrementing(runs));
    const std::jthread waiter([&] { group.wait(); });
    while (runs != burst) {
      std::this_thread::yield();
    }
    for (std::size_t task = 0; task < stragglers; ++task) {
      spin_for(delay / 10);
      group.run(incrementing(runs));
    }
    group.wait();
    EXPECT_EQ(runs, burst + stragglers);
  }
}

TEST_P(groups, a_waiter_needs_no_worker_after_a_shutdown_either) {
  counter runs{0};
  thread_pool pool(options());
  const occupation busy(pool);
  task_group group(pool);
  run_copies(group, 10, incrementing(runs));
  pool.shutdown();
  group.wait();
  EXPECT_EQ(runs, 10U);
}

}  // namespace
}  // namespace skua::test
