// submit_after, submit_at and execute_every.

#include <future>

#include "support/sized_pool.hpp"

namespace skua::test {
namespace {

SKUA_SIZED_SUITE(timers);
SKUA_SIZED_SUITE(periodic_tasks);

using std::chrono::steady_clock;
using instant = steady_clock::time_point;

instant now() { return steady_clock::now(); }

/// The times at which a periodic task's first `count` runs began. The first takes `first_length`.
std::vector<instant> tick_times(thread_pool& pool, pace rhythm, steady_clock::duration period,
                                steady_clock::duration first_length, std::size_t count) {
  std::vector<instant> times;
  latch enough(count);
  const auto record = [&] {
    times.push_back(now());
    if (times.size() == 1) {
      std::this_thread::sleep_for(first_length);
    }
    enough.count_down();
  };
  auto tick = pool.execute_every(period, record, {.pace = rhythm});
  enough.wait();
  tick.cancel();
  pool.wait_idle();
  return times;
}

TEST_P(timers, never_fire_early) {
  thread_pool pool(options());
  std::vector<std::pair<instant, future<instant>>> due;
  for (int timer = 0; timer < 200; ++timer) {
    const auto delay = timer * 37 % 100 * 50us;
    const instant time = now() + delay;
    due.emplace_back(time,
                     timer % 2 == 0 ? pool.submit_after(delay, now) : pool.submit_at(time, now));
  }
  const instant wall_time = now() + 3ms;
  due.emplace_back(wall_time, pool.submit_at(std::chrono::system_clock::now() + 4ms, now));
  for (auto& [time, fired] : due) {
    EXPECT_GE(fired.get(), time);
  }
}

TEST_P(timers, a_task_that_waits_for_one_does_not_start_it_early) {
  thread_pool pool(options());
  run_together(pool, workers(), [&] {
    const instant time = now() + 3ms;
    EXPECT_GE(pool.submit_at(time, now).get(), time);
  });
}

TEST_P(timers, run_on_the_pool_and_pass_on_exceptions) {
  thread_pool pool(options());
  EXPECT_TRUE(pool.submit_after(1ms, [&] { return pool.running_in_this_thread(); }).get());
  EXPECT_TRUE(fails_with<task_error>(pool.submit_after(1ms, throwing("read")), "read"));
  static_cast<void>(pool.submit_after(0ms, throwing("unread")));
  EXPECT_TRUE(eventually([&] { return take_errors() == messages{"unread"}; }));
}

TEST_P(timers, times_saturate_and_a_nearer_timer_overtakes_a_farther_one) {
  thread_pool pool(options());
  const auto far = pool.submit_after(std::chrono::hours::max(), nothing);
  const auto farthest = pool.submit_at(instant::max(), nothing);
  EXPECT_EQ(far.wait_for(moment), std::future_status::timeout);
  EXPECT_EQ(pool.submit_after(1ms, returning(1)).get(), 1);
  EXPECT_EQ(pool.submit_after(std::chrono::hours::min(), returning(2)).get(), 2);
  EXPECT_EQ(pool.submit_at(instant::min(), returning(3)).get(), 3);
  EXPECT_FALSE(far.ready() || farthest.ready());
}

TEST(start_order, of_timers_is_that_of_their_times) {
  std::vector<int> fired;
  std::vector<future<void>> results;
  thread_pool pool(1);
  occupation busy(pool);
  // A timer that is due when it is set may go ahead of an earlier one set later. On a slow machine
  // the times therefore move out until all were set before the first was due.
  instant base;
  for (auto lead = 5ms; now() >= base; lead *= 2) {
    for (auto& result : results) {
      result.cancel();
    }
    results.clear();
    base = now() + lead;
    for (int timer = 0; timer < 100; ++timer) {
      const int rank = timer * 37 % 100;
      results.push_back(
          pool.submit_at(base + rank * 10us, [&fired, rank] { fired.push_back(rank); }));
    }
  }
  busy.release();
  when_all(std::move(results)).wait();
  EXPECT_EQ(fired.size(), 100U);
  EXPECT_TRUE(std::ranges::is_sorted(fired));
}

TEST_P(timers, a_slow_one_delays_no_other_while_a_worker_is_free) {
  for (const pool_options& base : {pool_options{}, pool_options{.min_threads = 0}}) {
    latch all(workers());
    thread_pool pool(options(base));
    for (std::size_t timer = 0; timer < workers(); ++timer) {
      static_cast<void>(pool.submit_after(1ms + timer % 3 * 1ms, meeting_at(all)));
    }
    EXPECT_TRUE(eventually([&] { return all.is_open(); }));
  }
}

TEST_P(timers, fire_while_every_worker_has_an_endless_supply_of_tasks) {
  latch done;
  thread_pool pool(options());
  const auto fired = pool.submit_after(2ms, opening(done));
  run_together(pool, workers(), [&] { resubmit_until(pool, done); });
  fired.wait();
  EXPECT_TRUE(done.is_open());
}

TEST_P(timers, fire_after_a_lazy_pools_keep_alive_has_passed) {
  thread_pool pool(options({.min_threads = 0, .keep_alive = 0s}));
  EXPECT_EQ(pool.submit_after(moment, returning(1)).get(), 1);
}

TEST_P(timers, cancel_frees_the_captures_at_once) {
  counter destroyed{0};
  thread_pool pool(options());
  auto result = pool.submit_after(never, with_slow_destructor(destroyed));
  EXPECT_TRUE(result.cancel());
  EXPECT_EQ(destroyed, 1U);
  EXPECT_TRUE(fails_with<cancelled_error>(result));
}

TEST_P(timers, a_cancel_that_races_with_firing_is_true_exactly_when_the_task_does_not_run) {
  thread_pool pool(options());
  for (int round = 0; round < 300; ++round) {
    counter runs{0};
    auto result = pool.submit_after(20us, incrementing(runs));
    spin_for(round % 100 * 2us);
    const bool cancelled = result.cancel();
    result.wait();
    ASSERT_EQ(runs, cancelled ? 0U : 1U);
  }
}

TEST_P(timers, shutdown_cancels_those_not_yet_due_and_finishes_the_others) {
  thread_pool pool(options());
  occupation busy(pool);
  auto due = pool.submit_after(1ms, returning(1));
  auto not_due = pool.submit_after(never, returning(2));
  auto set_during_shutdown =
      pool.submit([&] { return fails_with<cancelled_error>(pool.submit_after(never, nothing)); });
  std::this_thread::sleep_for(1ms);
  pool.shutdown();
  EXPECT_TRUE(fails_with<cancelled_error>(not_due));
  EXPECT_EQ(rejection_of([&] { pool.submit_after(1ms, nothing).wait(); }), rejection::shut_down);
  busy.release();
  EXPECT_EQ(due.get(), 1);
  EXPECT_TRUE(set_during_shutdown.get());
}

TEST_P(timers, bad_input_is_an_invalid_argument) {
  thread_pool pool(options());
  const std::function<void()> empty;
  EXPECT_TRUE(throws<std::invalid_argument>([&] { pool.submit_after(1ms, empty).wait(); }));
  EXPECT_TRUE(throws<std::invalid_argument>([&] { pool.execute_every(1ms, empty).cancel(); }));
  for (const auto period : {0ms, -1ms}) {
    EXPECT_TRUE(throws<std::invalid_argument>([&] { pool.execute_every(period, nothing).cancel(); },
                                              "period"));
  }
}

TEST_P(periodic_tasks, never_overlap_themselves) {
  overlap_meter meter;
  latch enough(5);
  thread_pool pool(options());
  const auto tick = pool.execute_every(50us, [&] {
    meter.during([] { std::this_thread::sleep_for(1ms); });
    enough.count_down();
  });
  enough.wait();
  EXPECT_EQ(meter.peak(), 1U);
}

TEST_P(periodic_tasks, skip_the_ticks_that_they_missed) {
  thread_pool pool(options());
  const instant start = now();
  const auto times = tick_times(pool, pace::fixed_rate, 2ms, 20ms, 6);
  EXPECT_GE(times.at(0) - start, 2ms);
  // One late tick may follow the long run at once; the next four each have a period of their own.
  EXPECT_GE(times.at(5) - times.at(0), 20ms + 3 * 2ms);
}

TEST_P(periodic_tasks, at_a_fixed_delay_rest_a_whole_period_after_each_run) {
  thread_pool pool(options());
  const auto times = tick_times(pool, pace::fixed_delay, 4ms, 3ms, 3);
  EXPECT_GE(times.at(1) - times.at(0), 3ms + 4ms);
  EXPECT_GE(times.at(2) - times.at(1), 4ms);
}

TEST_P(periodic_tasks, at_a_fixed_rate_count_the_run_as_part_of_the_period) {
  thread_pool pool(options());
  // A late tick looks like a fixed delay, but a fixed delay never gives a gap this short.
  EXPECT_TRUE(eventually([&] {
    const auto times = tick_times(pool, pace::fixed_rate, 4ms, 3ms, 2);
    return times.at(1) - times.at(0) < 3ms + 4ms;
  }));
}

TEST_P(periodic_tasks, go_on_after_reporting_an_exception) {
  latch enough(3);
  thread_pool pool(options());
  const auto tick = pool.execute_every(100us, [&] {
    if (!enough.is_open()) {
      enough.count_down();
      throwing("tick")();
    }
  });
  enough.wait();
  pool.shutdown();
  pool.await_termination();
  EXPECT_EQ(take_errors(), messages(3, "tick"));
}

TEST_P(periodic_tasks, end_on_cancel_or_destruction_or_shutdown_and_free_their_captures) {
  counter destroyed{0};
  auto pool = std::make_unique<thread_pool>(options());
  const auto start = [&] { return pool->execute_every(never, with_slow_destructor(destroyed)); };
  auto tick = start();
  tick.cancel();
  EXPECT_EQ(destroyed, 1U);
  static_cast<void>(start());
  EXPECT_EQ(destroyed, 2U);
  tick = start();
  tick = start();
  EXPECT_EQ(destroyed, 3U);
  pool.reset();
  EXPECT_EQ(destroyed, 4U);
  tick.cancel();
}

TEST_P(periodic_tasks, may_cancel_themselves) {
  counter runs{0};
  latch assigned;
  latch cancelled;
  thread_pool pool(options());
  periodic tick;
  tick = pool.execute_every(50us, [&] {
    assigned.wait();
    if (++runs == 3) {
      tick.cancel();
      cancelled.count_down();
    }
  });
  assigned.count_down();
  cancelled.wait();
  std::this_thread::sleep_for(moment);
  EXPECT_EQ(runs, 3U);
}

}  // namespace
}  // namespace skua::test
