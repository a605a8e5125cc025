#include <array>
#include <list>

#include "support/sized_pool.hpp"

namespace skua::test {
namespace {

SKUA_SIZED_SUITE(strands);

void repost_until(strand& serial, latch& done) {
  if (!done.is_open()) {
    serial.execute([&] { repost_until(serial, done); });
  }
}

TEST_P(strands, run_each_producers_tasks_in_order_and_one_at_a_time) {
  constexpr int tasks = 3'000;
  // Plain integers, so that ThreadSanitizer checks the strand's ordering.
  std::array<int, 4> next{};
  int total = 0;
  thread_pool pool(options());
  strand serial(pool);
  const auto produce = [&](std::size_t producer) {
    for (int number = 0; number < tasks; ++number) {
      serial.execute([&, producer, number] {
        EXPECT_EQ(next.at(producer)++, number);
        ++total;
      });
    }
  };
  pool.execute([&] { produce(3); });
  run_on_threads(3, produce);
  pool.wait_idle();
  EXPECT_EQ(total, 4 * tasks);
}

TEST_P(strands, never_start_a_task_while_the_last_one_waits) {
  overlap_meter meter;
  thread_pool pool(options());
  thread_pool other(1);
  strand serial(pool);
  for (int task = 0; task < 50; ++task) {
    serial.execute([&] { meter.during([&] { other.submit(nothing).get(); }); });
  }
  pool.wait_idle();
  EXPECT_EQ(meter.peak(), 1U);
}

TEST_P(strands, lose_no_task_that_arrives_as_they_run_dry) {
  thread_pool pool(options());
  strand serial(pool);
  for (int round = 0; round < 2'000; ++round) {
    spin_for(round % 50 * 10ns);
    ASSERT_EQ(serial.submit(returning(round)).get(), round);
  }
}

TEST_P(strands, a_task_that_waits_for_one_does_not_jump_the_queue) {
  thread_pool pool(options());
  strand serial(pool);
  run_together(pool, workers(), [&] {
    counter earlier{0};
    serial.execute(incrementing(earlier));
    EXPECT_EQ(serial.submit([&] { return earlier.load(); }).get(), 1U);
  });
}

TEST_P(strands, different_ones_run_in_parallel_on_the_pool) {
  latch all(workers());
  thread_pool pool(options());
  std::list<strand> many;
  for (std::size_t index = 0; index < workers(); ++index) {
    many.emplace_back(pool).execute([&] {
      EXPECT_TRUE(pool.running_in_this_thread());
      all.arrive_and_wait();
    });
  }
  pool.wait_idle();
}

TEST_P(strands, tasks_queued_behind_a_blocked_one_hold_no_worker) {
  latch all(workers());
  counter runs{0};
  thread_pool pool(options({.max_spare_threads = 0}));
  strand serial(pool);
  serial.execute(meeting_at(all));
  for (int task = 0; task < 100; ++task) {
    serial.execute(incrementing(runs));
  }
  execute_copies(pool, workers() - 1, meeting_at(all));
  pool.wait_idle();
  EXPECT_EQ(runs, 100U);
}

TEST_P(strands, busy_ones_do_not_hog_the_workers) {
  latch done(2);
  thread_pool pool(options());
  std::list<strand> busy;
  for (std::size_t index = 0; index < workers(); ++index) {
    repost_until(busy.emplace_back(pool), done);
  }
  strand quiet(pool);
  quiet.execute(opening(done));
  pool.execute(opening(done));
  pool.wait_idle();
  EXPECT_TRUE(done.is_open());
}

TEST_P(strands, go_on_after_an_exception_or_a_cancelled_task) {
  thread_pool pool(options());
  strand serial(pool);
  occupation busy(pool);
  serial.execute(throwing("executed"));
  auto failed = serial.submit(throwing("submitted"));
  auto cancelled = serial.submit(throwing("cancelled"));
  auto last = serial.submit([owned = std::make_unique<int>(1)] { return *owned; });
  EXPECT_TRUE(cancelled.cancel());
  busy.release();
  EXPECT_EQ(last.get(), 1);
  EXPECT_TRUE(fails_with<task_error>(failed, "submitted"));
  EXPECT_TRUE(fails_with<cancelled_error>(cancelled));
  EXPECT_EQ(take_errors(), messages{"executed"});
}

TEST_P(strands, destroy_a_tasks_captures_before_the_next_one_starts) {
  counter destroyed{0};
  thread_pool pool(options());
  strand serial(pool);
  serial.execute(with_slow_destructor(destroyed));
  EXPECT_EQ(serial.submit([&] { return destroyed.load(); }).get(), 1U);
}

TEST_P(strands, accepted_tasks_outlive_the_strand_and_a_graceful_shutdown) {
  counter runs{0};
  thread_pool pool(options());
  occupation busy(pool);
  {
    strand serial(pool);
    for (int task = 0; task < 1'000; ++task) {
      serial.execute(incrementing(runs));
    }
    pool.shutdown();
    EXPECT_EQ(rejection_of([&] { serial.execute(incrementing(runs)); }), rejection::shut_down);
  }
  busy.release();
  pool.await_termination();
  EXPECT_EQ(runs, 1'000U);
}

TEST_P(strands, shutdown_now_cancels_their_tasks_whether_or_not_one_is_running) {
  for (const bool running : {false, true}) {
    latch started;
    thread_pool pool(options());
    strand serial(pool);
    std::optional<occupation> busy;
    if (running) {
      serial.execute(running_until_stopped(started));
      started.wait();
    } else {
      busy.emplace(pool);
    }
    serial.execute(throwing("ran"));
    auto queued = serial.submit(throwing("ran"));
    pool.shutdown_now();
    EXPECT_TRUE(fails_with<cancelled_error>(queued));
    busy.reset();
    pool.await_termination();
    EXPECT_EQ(pool.stats().cancelled, 2U);
  }
}

TEST_P(strands, count_against_the_pools_capacity) {
  thread_pool pool(options({.capacity = 2, .when_full = when_full::reject}));
  strand serial(pool);
  const occupation busy(pool);
  serial.execute(nothing);
  serial.execute(nothing);
  EXPECT_EQ(rejection_of([&] { serial.execute(nothing); }), rejection::full);
}

TEST_P(strands, bad_input_gets_a_clear_error) {
  thread_pool pool(options());
  strand serial(pool);
  EXPECT_TRUE(throws<std::invalid_argument>([&] { serial.execute(std::function<void()>()); }));
  const auto wait_for_a_later_task = [&] { serial.submit(nothing).wait(); };
  EXPECT_TRUE(fails_with<std::logic_error>(serial.submit(wait_for_a_later_task)));
}

}  // namespace
}  // namespace skua::test
