// The rules by which a worker departs from its usual order, on a clock that the test sets.

#include "scheduler/fairness.hpp"

#include <gtest/gtest.h>

#include <chrono>
#include <cstddef>

namespace skua::test {
namespace {

using namespace std::chrono_literals;

std::size_t passes_until_it_runs_out(detail::patience& waiting) {
  std::size_t passes = 1;
  while (!waiting.runs_out()) {
    ++passes;
  }
  return passes;
}

TEST(patience, lasts_long_at_first_and_then_grants_a_steady_share) {
  detail::patience waiting;
  const std::size_t first = passes_until_it_runs_out(waiting);
  const std::size_t later = passes_until_it_runs_out(waiting);
  EXPECT_GT(later, 1U);
  EXPECT_LT(later, first);
  EXPECT_EQ(passes_until_it_runs_out(waiting), later);
  waiting.reset();
  EXPECT_EQ(passes_until_it_runs_out(waiting), first);
}

TEST(patience, grants_one_turn_however_many_passes_are_counted_at_once) {
  detail::patience waiting;
  EXPECT_TRUE(waiting.runs_out(1'000'000));
  EXPECT_FALSE(waiting.runs_out());
}

class fairness_rules : public testing::Test {
 protected:
  // Returns the number of jobs that it took.
  std::size_t run_to_next_tick(std::chrono::nanoseconds job_length) {
    std::size_t jobs = 1;
    while (!rules_.tick_is_due()) {
      EXPECT_FALSE(rules_.tick_is_overdue());
      ++jobs;
    }
    EXPECT_TRUE(rules_.tick_is_overdue());
    now_ += job_length * static_cast<int>(jobs);
    EXPECT_EQ(rules_.tick(now_), jobs);
    return jobs;
  }

  void settle_on(std::chrono::nanoseconds job_length) {
    for (int tick = 0; tick < 20; ++tick) {
      run_to_next_tick(job_length);
    }
  }

  detail::fairness rules_;
  detail::deadline now_{1h};
};

TEST_F(fairness_rules, tiny_jobs_come_in_the_largest_batches) {
  settle_on(10ns);
  EXPECT_EQ(rules_.batch(), detail::largest_batch);
}

TEST_F(fairness_rules, middling_jobs_come_in_smaller_batches) {
  settle_on(10us);
  EXPECT_GT(rules_.batch(), 1U);
  EXPECT_LT(rules_.batch(), detail::largest_batch);
}

TEST_F(fairness_rules, one_tick_of_long_jobs_ends_batching) {
  settle_on(10ns);
  run_to_next_tick(1ms);
  EXPECT_EQ(run_to_next_tick(1ms), 1U);
}

TEST_F(fairness_rules, a_sleep_ends_batching) {
  settle_on(10ns);
  rules_.restart();
  EXPECT_EQ(run_to_next_tick(10ns), 1U);
}

TEST_F(fairness_rules, every_turn_is_granted_while_the_deque_does_not_grow) {
  EXPECT_TRUE(rules_.grants_turn(1000));
  EXPECT_TRUE(rules_.grants_turn(1000));
  EXPECT_TRUE(rules_.grants_turn(999));
}

TEST_F(fairness_rules, a_growing_deque_puts_a_turn_off_for_as_many_jobs_as_it_held) {
  ASSERT_TRUE(rules_.grants_turn(1000));
  std::size_t jobs = 0;
  while (!rules_.grants_turn(1001 + jobs)) {
    jobs += run_to_next_tick(1ms);
  }
  EXPECT_EQ(jobs, 1000U);
}

TEST_F(fairness_rules, patrols_are_spaced_in_time_and_not_in_jobs) {
  run_to_next_tick(10ns);
  EXPECT_TRUE(rules_.patrol_is_due());
  settle_on(10ns);
  EXPECT_FALSE(rules_.patrol_is_due());
  run_to_next_tick(1s);
  EXPECT_TRUE(rules_.patrol_is_due());
}

TEST_F(fairness_rules, a_worker_is_stalled_only_if_its_last_tick_is_long_past) {
  run_to_next_tick(10ns);
  EXPECT_LT(rules_.stalled_before(), now_ - 100us);
  EXPECT_GT(rules_.stalled_before(), now_ - 1s);
}

}  // namespace
}  // namespace skua::test
