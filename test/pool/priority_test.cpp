#include <array>
#include <map>

#include "support/sized_pool.hpp"

namespace skua::test {
namespace {

SKUA_SIZED_SUITE(priorities);

constexpr std::array every_priority{priority::low, priority::normal, priority::high};

void resubmit_at(priority level, thread_pool& pool, latch& done) {
  if (!done.is_open()) {
    pool.execute([level, &pool, &done] { resubmit_at(level, pool, done); }, {.priority = level});
  }
}

TEST(start_order, is_by_priority_whether_tasks_come_from_outside_or_inside) {
  for (const bool from_inside : {false, true}) {
    std::vector<priority> started;
    thread_pool pool(1);
    const auto submit = [&] {
      for (const priority level : {priority::normal, priority::low, priority::high}) {
        pool.execute([&started, level] { started.push_back(level); }, {.priority = level});
      }
    };
    if (from_inside) {
      run_inside(pool, submit);
    } else {
      const occupation busy(pool);
      submit();
    }
    pool.wait_idle();
    EXPECT_EQ(started, (std::vector{priority::high, priority::normal, priority::low}));
  }
}

TEST(start_order, holds_within_each_priority) {
  std::map<priority, std::vector<std::size_t>> started;
  thread_pool pool(1);
  occupation busy(pool);
  for (std::size_t number = 0; number < 3'000; ++number) {
    const priority level = every_priority.at(number % 3);
    pool.execute([&started, level, number] { started[level].push_back(number); },
                 {.priority = level, .name = "numbered"});
  }
  busy.release();
  pool.wait_idle();
  for (const priority level : every_priority) {
    EXPECT_EQ(started[level].size(), 1'000U);
    EXPECT_TRUE(std::ranges::is_sorted(started[level]));
  }
}

TEST(start_order, lets_a_high_priority_overtake_a_batch_already_taken) {
  counter runs{0};
  thread_pool pool(1);
  occupation busy(pool);
  latch batch_taken;
  latch submitted;
  pool.execute([&] {
    batch_taken.count_down();
    submitted.wait();
  });
  execute_copies(pool, 200, incrementing(runs));
  busy.release();
  batch_taken.wait();
  auto runs_before = pool.submit([&] { return runs.load(); }, {.priority = priority::high});
  submitted.count_down();
  EXPECT_EQ(runs_before.get(), 0U);
  pool.wait_idle();
}

TEST_P(priorities, each_makes_progress_under_an_endless_stream_of_the_others) {
  thread_pool pool(options());
  for (const priority level : every_priority) {
    latch done;
    for (const priority other : every_priority) {
      if (other != level) {
        execute_copies(pool, 2 * workers(), [&, other] { resubmit_at(other, pool, done); });
      }
    }
    std::this_thread::sleep_for(moment);
    pool.execute(opening(done), {.priority = level});
    pool.wait_idle();
    EXPECT_TRUE(done.is_open());
  }
}

TEST_P(priorities, each_wakes_every_worker_and_is_finished_by_shutdown) {
  for (const priority level : {priority::low, priority::high}) {
    latch all(workers());
    thread_pool pool(options());
    for (std::size_t task = 0; task < workers(); ++task) {
      pool.execute(meeting_at(all), {.priority = level});
    }
    pool.shutdown();
    pool.await_termination();
    EXPECT_TRUE(all.is_open());
  }
}

}  // namespace
}  // namespace skua::test
