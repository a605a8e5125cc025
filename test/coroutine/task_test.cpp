#include <memory>
#include <numeric>
#include <variant>

#include "coroutine/coroutines.hpp"

namespace skua::test {
namespace {

SKUA_SIZED_SUITE(coroutines);

// A frame that has one of these lives exactly as long as the test's copy has company.
using witness = std::shared_ptr<int>;

template <class Function>
task<int> calling(Function function) {
  function();
  co_return 0;
}

task<int> doing(std::function<void()> function) { return calling(std::move(function)); }
task<int> failing(const char* message) { return doing(throwing(message)); }

task<int> awaiting(future<int> source, witness /*frame*/ = {}) {
  co_return co_await std::move(source);
}

task<int> sleeping(thread_pool& pool, duration delay, witness /*frame*/ = {}) {
  co_await pool.sleep_for(delay);
  co_return 1;
}

task<int> moving_to(thread_pool& pool) {
  co_await pool.schedule();
  co_return 1;
}

task<int> in_turn(task<int> first, task<int> second, witness /*frame*/ = {}) {
  const int value = co_await first;
  co_return value + co_await second;
}

task<int> together(std::vector<task<int>> tasks) {
  const std::vector<int> values = co_await when_all(std::move(tasks));
  co_return std::reduce(values.begin(), values.end());
}

std::vector<task<int>> tasks_from(std::size_t count, const std::function<task<int>(int)>& make) {
  std::vector<task<int>> tasks(count);
  std::ranges::generate(tasks, [&, number = 0]() mutable { return make(number++); });
  return tasks;
}

task<int> checking_it_is_on(thread_pool& pool) {
  return doing([&pool] { EXPECT_TRUE(pool.running_in_this_thread()); });
}

task<int> hopping_tree(thread_pool& pool, int depth, witness frame) {
  co_await pool.schedule();
  if (depth == 0) {
    co_return 1;
  }
  const auto [left, right] =
      co_await when_all(hopping_tree(pool, depth - 1, frame), hopping_tree(pool, depth - 1, frame));
  co_return left + right;
}

task<int> descending_by_spawn(thread_pool& pool, int depth, task<int> bottom) {
  task<int> next =
      depth == 0 ? std::move(bottom) : descending_by_spawn(pool, depth - 1, std::move(bottom));
  co_return co_await spawn(pool, std::move(next));
}

/// Another library's awaitable, which passes the suspended coroutine to `take`.
struct foreign_awaiter : std::suspend_always {
  const std::function<void(std::coroutine_handle<>)>* take;
  void await_suspend(std::coroutine_handle<> waiter) const { (*take)(waiter); }
};

task<int> passed_to(const std::function<void(std::coroutine_handle<>)>& take) {
  co_await foreign_awaiter{{}, &take};
  co_return 1;
}

TEST_P(coroutines, start_only_when_spawned_or_awaited_and_then_on_the_pool) {
  counter runs{0};
  const witness frames = std::make_shared<int>();
  thread_pool pool(options());
  {
    const task<int> dropped = in_turn(doing(incrementing(runs)), giving(1), frames);
    EXPECT_EQ(frames.use_count(), 2);
  }
  EXPECT_EQ(frames.use_count(), 1);
  EXPECT_EQ(runs, 0U);
  EXPECT_EQ(spawn(pool, in_turn(checking_it_is_on(pool), giving(7))).get(), 7);
}

TEST_P(coroutines, give_nothing_a_reference_or_a_move_only_value) {
  int target = 0;
  thread_pool pool(options());
  const auto none = []() -> task<> { co_return; };
  const auto reference = [](int& to) -> task<int&> { co_return to; };
  const auto owner = []() -> task<std::unique_ptr<int>> { co_return std::make_unique<int>(3); };
  spawn(pool, none()).get();
  EXPECT_EQ(&spawn(pool, reference(target)).get(), &target);
  const std::tuple<std::monostate, int&, std::unique_ptr<int>> all =
      spawn(pool, when_all(none(), reference(target), owner())).get();
  EXPECT_EQ(&std::get<1>(all), &target);
  EXPECT_EQ(*std::get<2>(all), 3);
  spawn(pool, when_all(std::vector<task<>>())).get();
}

TEST_P(coroutines, an_empty_task_or_future_is_a_clear_error) {
  thread_pool pool(options());
  EXPECT_TRUE(throws<std::invalid_argument>([&] { spawn(pool, task<int>()); }, "empty"));
  EXPECT_TRUE(fails_with<std::invalid_argument>(spawn(pool, in_turn({}, {})), "empty"));
  EXPECT_TRUE(fails_with<std::invalid_argument>(spawn(pool, together(std::vector<task<int>>(2)))));
  EXPECT_TRUE(fails_with<std::future_error>(spawn(pool, awaiting({}))));
}

TEST_P(coroutines, an_exception_reaches_the_future_or_else_on_error) {
  thread_pool pool(options());
  EXPECT_TRUE(fails_with<task_error>(spawn(pool, descending(3, failing("deep"))), "deep"));
  EXPECT_TRUE(fails_with<task_error>(spawn(pool, awaiting(pool.submit(throwing("a")))), "a"));
  spawn(pool, in_turn(moving_to(pool), failing("unread")));
  pool.wait_idle();
  EXPECT_EQ(take_errors(), messages{"unread"});
}

TEST_P(coroutines, frames_are_destroyed_before_the_future_is_ready) {
  counter destroyed{0};
  thread_pool pool(options());
  spawn(pool, calling(with_slow_destructor(destroyed))).wait();
  EXPECT_EQ(destroyed, 1U);
  const auto slow = [&](int) { return calling(with_slow_destructor(destroyed)); };
  spawn(pool, together(tasks_from(3, slow))).wait();
  EXPECT_EQ(destroyed, 4U);
}

TEST_P(coroutines, cancelling_a_spawn_ends_its_present_and_later_sleeps) {
  thread_pool pool(options());
  const auto frame = std::make_shared<int>();
  auto asleep = spawn(pool, when_all(sleeping(pool, never, frame),
                                     in_turn(moving_to(pool), sleeping(pool, never, frame))));
  promise<int> go_on;
  auto not_yet = spawn(pool, in_turn(awaiting(go_on.get_future()), sleeping(pool, never, frame)));
  pool.wait_idle();
  EXPECT_FALSE(asleep.cancel());
  EXPECT_FALSE(not_yet.cancel());
  go_on.set_value(1);
  EXPECT_TRUE(fails_with<cancelled_error>(asleep));
  EXPECT_TRUE(fails_with<cancelled_error>(not_yet));
  EXPECT_EQ(frame.use_count(), 1);
}

TEST_P(coroutines, a_spawn_is_admitted_and_cancelled_as_any_task_is) {
  const witness frames = std::make_shared<int>();
  thread_pool pool(options({.capacity = 1, .when_full = when_full::reject}));
  const occupation busy(pool);
  const auto submit = [&] { return spawn(pool, sleeping(pool, never, frames)); };
  future<int> queued = submit();
  EXPECT_EQ(rejection_of(submit), rejection::full);
  EXPECT_TRUE(queued.cancel());
  EXPECT_EQ(frames.use_count(), 1);
  EXPECT_TRUE(fails_with<cancelled_error>(queued));
  pool.shutdown();
  EXPECT_EQ(rejection_of(submit), rejection::shut_down);
  EXPECT_EQ(frames.use_count(), 1);
}

TEST_P(coroutines, schedule_moves_to_the_pool_even_if_it_is_full_but_not_once_shut_down) {
  thread_pool pool(options({.capacity = 1, .when_full = when_full::reject}));
  occupation busy(pool);
  pool.execute(nothing);
  future<int> moved = start_here(in_turn(moving_to(pool), checking_it_is_on(pool)));
  busy.release();
  EXPECT_EQ(moved.get(), 1);
  pool.shutdown();
  EXPECT_TRUE(
      fails_with<rejected_error>(spawn(*std::make_unique<thread_pool>(1), moving_to(pool))));
}

TEST_P(coroutines, one_that_reschedules_for_ever_starves_nothing) {
  latch done;
  thread_pool pool(options());
  const auto spinning = [&]() -> task<> {
    while (!done.is_open()) {
      co_await pool.schedule();
    }
  };
  for (std::size_t worker = 0; worker < workers(); ++worker) {
    spawn(pool, spinning());
  }
  pool.execute(opening(done));
  pool.wait_idle();
  EXPECT_TRUE(done.is_open());
}

TEST_P(coroutines, sleep_for_never_ends_early) {
  thread_pool pool(options());
  const auto start = std::chrono::steady_clock::now();
  EXPECT_EQ(spawn(pool, in_turn(sleeping(pool, moment), checking_it_is_on(pool))).get(), 1);
  EXPECT_GE(std::chrono::steady_clock::now() - start, moment);
  EXPECT_EQ(spawn(pool, sleeping(pool, -1s)).get(), 1);
}

TEST_P(coroutines, suspending_holds_no_worker) {
  std::vector<promise<int>> inputs(200);
  thread_pool pool(options({.max_spare_threads = 0}));
  std::vector<future<int>> results;
  for (promise<int>& input : inputs) {
    spawn(pool, sleeping(pool, never));
    results.push_back(spawn(pool, in_turn(awaiting(input.get_future()), checking_it_is_on(pool))));
  }
  pool.wait_idle();
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    inputs[i].set_value(5);
    EXPECT_EQ(results[i].get(), 5);
  }
}

TEST_P(coroutines, a_future_may_complete_just_as_it_is_awaited) {
  thread_pool pool(options());
  for (int round = 0; round < 1'000; ++round) {
    promise<int> input;
    future<int> result = spawn(pool, awaiting(input.get_future()));
    spin_for(round % 100 * 20ns);
    input.set_value(round);
    ASSERT_EQ(result.get(), round);
  }
}

TEST_P(coroutines, when_all_keeps_the_order_of_its_tasks) {
  std::vector<int> expected(1'000);
  // NOLINTNEXTLINE(modernize-use-ranges): GCC 12 builds this too
  std::iota(expected.begin(), expected.end(), 0);
  thread_pool pool(options());
  EXPECT_EQ(spawn(pool, when_all(tasks_from(expected.size(), giving))).get(), expected);
  EXPECT_EQ(spawn(pool, hopping_tree(pool, 10, {})).get(), 1024);
  EXPECT_EQ(start_here(together(tasks_from(5, giving))).get(), 10);
}

TEST_P(coroutines, when_all_runs_its_tasks_side_by_side) {
  latch all(workers());
  thread_pool pool(options());
  const auto meeting = [&](int) { return doing(meeting_at(all)); };
  EXPECT_EQ(spawn(pool, together(tasks_from(workers(), meeting))).get(), 0);
}

TEST_P(coroutines, when_all_waits_for_all_then_throws_the_first_error_and_reports_the_rest) {
  thread_pool pool(options());
  auto all = spawn(pool, when_all(giving(1), failing("first"),
                                  in_turn(sleeping(pool, moment), failing("late"))));
  EXPECT_TRUE(fails_with<task_error>(all, "first"));
  EXPECT_EQ(take_errors(), messages{"late"});
}

TEST_P(coroutines, a_task_that_waits_for_one_runs_nothing_else) {
  static thread_local bool is_waiting = false;
  thread_pool pool(options());
  run_inside(pool, [&] {
    future<int> result = spawn(pool, hopping_tree(pool, 4, {}));
    execute_copies(pool, 100, [] { EXPECT_FALSE(is_waiting); });
    is_waiting = true;
    EXPECT_EQ(result.get(), 16);
    is_waiting = false;
  });
}

TEST_P(coroutines, foreign_code_may_resume_one_at_once_or_from_another_thread) {
  thread_pool pool(options());
  thread_pool other(1);
  using taker = std::function<void(std::coroutine_handle<>)>;
  for (const taker& take : {taker([](auto waiter) { waiter.resume(); }),
                            taker([&](auto waiter) { other.execute([waiter] { waiter(); }); })}) {
    const auto round_trip = [&](int) {
      return in_turn(descending(2, passed_to(take)), in_turn(summing(3), moving_to(pool)));
    };
    EXPECT_EQ(spawn(pool, together(tasks_from(200, round_trip))).get(), 200 * 7);
  }
}

TEST_P(coroutines, shutdown_finishes_those_that_run_and_unwinds_those_that_sleep) {
  const witness frames = std::make_shared<int>();
  thread_pool pool(options());
  const auto asleep = [&](int) { return sleeping(pool, never, frames); };
  future<int> sleepers = spawn(pool, descending_by_spawn(pool, 3, together(tasks_from(9, asleep))));
  pool.wait_idle();
  occupation busy(pool);
  future<int> late_sleeper = spawn(pool, asleep(0));
  future<int> runner = spawn(pool, descending_by_spawn(pool, 3, hopping_tree(pool, 6, frames)));
  pool.shutdown();
  busy.release();
  pool.await_termination();
  EXPECT_EQ(frames.use_count(), 1);
  EXPECT_EQ(runner.get(), 64);
  EXPECT_TRUE(fails_with<cancelled_error>(sleepers));
  EXPECT_TRUE(fails_with<cancelled_error>(late_sleeper));
}

TEST_P(coroutines, shutdown_now_at_any_moment_leaves_no_frame) {
  const witness frames = std::make_shared<int>();
  for (int round = 0; round < (workers() > 8 ? 5 : 40); ++round) {
    thread_pool pool(options());
    const auto endless = [&](int number) {
      task<int> work = in_turn(hopping_tree(pool, number, frames), sleeping(pool, never, frames));
      return descending_by_spawn(pool, number % 3, std::move(work));
    };
    future<int> result = spawn(pool, together(tasks_from(9, endless)));
    spin_for(round * 10us);
    pool.shutdown_now();
    pool.await_termination();
    ASSERT_EQ(frames.use_count(), 1);
    ASSERT_TRUE(fails_with<cancelled_error>(result));
  }
}

TEST(coroutine_stack, is_constant_over_ready_awaits_and_deep_recursion) { expect_constant_stack(); }

TEST(coroutine_stack, is_constant_while_a_chain_that_outlived_its_pool_unwinds) {
  const witness frames = std::make_shared<int>();
  promise<int> input;
  future<int> result;
  {
    thread_pool pool(2);
    result = spawn(pool, descending_by_spawn(pool, 20'000, awaiting(input.get_future(), frames)));
  }
  thread_pool other(with_small_stack());
  run_inside(other, [&] { input.set_value(1); });
  EXPECT_EQ(frames.use_count(), 1);
  EXPECT_TRUE(fails_with<cancelled_error>(result));
}

/// Another library's lazy coroutine, which starts and ends by symmetric transfer.
struct transferring : std::suspend_always {
  struct returning_to_waiter : std::suspend_always {
    template <class Promise>
    [[nodiscard]] auto await_suspend(std::coroutine_handle<Promise> self) const noexcept {
      return self.promise().waiter;
    }
  };

  struct promise_type : foreign_promise<std::suspend_always, returning_to_waiter> {
    transferring get_return_object() {
      return {{}, std::coroutine_handle<promise_type>::from_promise(*this)};
    }

    std::coroutine_handle<> waiter;
  };

  [[nodiscard]] std::coroutine_handle<> await_suspend(std::coroutine_handle<> waiter) const {
    frame.promise().waiter = waiter;
    return frame;
  }

  std::coroutine_handle<promise_type> frame;
};

TEST(coroutine_stack, a_foreign_coroutine_goes_on_at_the_depth_where_it_awaited_a_ready_task) {
  std::vector<const void*> depths;
  const auto note_depth = [&]() __attribute__((noinline)) {
    depths.push_back(__builtin_frame_address(0));
  };
  const auto foreign = [&]() -> transferring {
    note_depth();
    co_await giving(1);
    note_depth();
  };
  const auto outer = [&]() -> task<> {
    const transferring inner = foreign();
    co_await inner;
    inner.frame.destroy();
  };
  thread_pool pool(1);
  spawn(pool, outer()).get();
  EXPECT_EQ(depths.at(0), depths.at(1));
}

}  // namespace
}  // namespace skua::test
