// when_all and when_any.

#include <future>
#include <numeric>
#include <tuple>
#include <variant>

#include "support/sized_pool.hpp"

namespace skua::test {
namespace {

SKUA_SIZED_SUITE(combining);

template <class... Rest>
std::vector<future<int>> inputs_of(Rest... rest) {
  std::vector<future<int>> inputs;
  (inputs.push_back(std::move(rest)), ...);
  return inputs;
}

std::vector<future<int>> submit_numbers(thread_pool& pool, int count) {
  std::vector<future<int>> inputs;
  inputs.reserve(static_cast<std::size_t>(count));
  for (int number = 0; number < count; ++number) {
    inputs.push_back(pool.submit(returning(number)));
  }
  return inputs;
}

future<int> ready_with(int value) {
  promise<int> source;
  source.set_value(value);
  return source.get_future();
}

TEST_P(combining, when_all_keeps_the_order_of_its_inputs_inside_and_outside_the_pool) {
  std::vector<int> numbers(1'000);
  // NOLINTNEXTLINE(modernize-use-ranges): GCC 12 builds this too
  std::iota(numbers.begin(), numbers.end(), 0);
  thread_pool pool(options());
  const auto gather = [&] { EXPECT_EQ(when_all(submit_numbers(pool, 1'000)).get(), numbers); };
  gather();
  run_inside(pool, gather);
}

TEST_P(combining, when_all_of_several_types_and_pools_gives_a_tuple) {
  thread_pool pool(options());
  thread_pool other(1);
  auto [number, none, owned] =
      when_all(pool.submit(returning(1)), other.submit(nothing), pool.submit([] {
        return std::make_unique<int>(3);
      })).get();
  EXPECT_EQ(number, 1);
  EXPECT_EQ(none, std::monostate{});
  EXPECT_EQ(*owned, 3);
}

TEST_P(combining, when_all_takes_void_inputs_and_continues_on_their_pool) {
  counter runs{0};
  thread_pool pool(options());
  std::vector<future<void>> inputs(100);
  std::ranges::generate(inputs, [&] { return pool.submit(incrementing(runs)); });
  const auto on_pool = [&](auto&&...) { return pool.running_in_this_thread(); };
  EXPECT_TRUE(when_all(std::move(inputs)).then(on_pool).get());
  EXPECT_EQ(runs, 100U);
}

TEST_P(combining, neither_is_ready_while_an_input_is_still_running) {
  latch released;
  thread_pool pool(options());
  thread_pool other(2);
  const auto running = [&] {
    latch started;
    auto result = other.submit([&] {
      started.count_down();
      released.wait();
      return 0;
    });
    started.wait();
    return result;
  };
  auto all = when_all(inputs_of(pool.submit(throwing("early")), running()));
  auto any = when_any(inputs_of(running(), pool.submit(returning(5))));
  EXPECT_EQ(all.wait_for(moment), std::future_status::timeout);
  pool.wait_idle();
  EXPECT_FALSE(any.ready());
  released.count_down();
  EXPECT_TRUE(fails_with<task_error>(all, "early"));
  const auto first = any.get();
  EXPECT_EQ(first.index, 1U);
  EXPECT_EQ(first.value, 5);
}

TEST_P(combining, when_every_input_fails_one_error_is_rethrown_and_the_other_reported) {
  thread_pool pool(options());
  const auto failures = [&] {
    auto inputs = inputs_of(pool.submit(throwing("twin")), pool.submit(throwing("twin")));
    pool.wait_idle();
    return inputs;
  };
  EXPECT_TRUE(fails_with<task_error>(when_all(failures())));
  pool.wait_idle();
  EXPECT_EQ(take_errors(), messages{"twin"});
  EXPECT_TRUE(fails_with<task_error>(when_any(failures())));
  pool.wait_idle();
  EXPECT_EQ(take_errors(), messages{"twin"});
}

TEST_P(combining, when_any_passes_over_a_failure_and_reports_it) {
  thread_pool pool(options());
  promise<int> winner;
  auto any = when_any(inputs_of(pool.submit(throwing("loser")), winner.get_future()));
  pool.wait_idle();
  winner.set_value(1);
  EXPECT_EQ(any.get().index, 1U);
  pool.wait_idle();
  EXPECT_EQ(take_errors(), messages{"loser"});
}

TEST_P(combining, when_any_cancels_queued_inputs_and_stops_running_ones) {
  latch started;
  thread_pool pool(options());
  thread_pool other(1);
  const occupation busy(pool);
  auto running = other.submit(running_until_stopped(started));
  started.wait();
  auto any = when_any(inputs_of(pool.submit(returning(0)), std::move(running), ready_with(9)));
  EXPECT_EQ(any.get().value, 9);
}

TEST_P(combining, when_any_picks_one_winner_from_a_race) {
  thread_pool pool(options());
  for (int round = 0; round < 300; ++round) {
    const auto first = when_any(submit_numbers(pool, 8)).get();
    ASSERT_EQ(first.index, static_cast<std::size_t>(first.value));
  }
}

TEST_P(combining, cancelling_the_result_cancels_the_inputs) {
  thread_pool pool(options());
  const occupation busy(pool);
  auto all = when_all(submit_numbers(pool, 3));
  auto any = when_any(submit_numbers(pool, 3));
  all.cancel();
  any.cancel();
  EXPECT_TRUE(fails_with<cancelled_error>(all));
  EXPECT_TRUE(fails_with<cancelled_error>(any));
}

TEST(combining_bad_input, no_inputs_is_ready_for_when_all_and_invalid_for_when_any) {
  EXPECT_EQ(when_all(inputs_of()).get(), std::vector<int>{});
  EXPECT_TRUE(throws<std::invalid_argument>([] { when_any(inputs_of()).wait(); }));
}

TEST(combining_bad_input, an_invalid_future_is_a_future_error) {
  const auto inputs = [] { return inputs_of(ready_with(1), future<int>()); };
  EXPECT_TRUE(throws<std::future_error>([&] { when_all(inputs()).wait(); }));
  EXPECT_TRUE(throws<std::future_error>([&] { when_any(inputs()).wait(); }));
}

}  // namespace
}  // namespace skua::test
