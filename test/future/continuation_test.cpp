// then, promise and share.

#include <future>

#include "support/sized_pool.hpp"

namespace skua::test {
namespace {

SKUA_SIZED_SUITE(continuations);
SKUA_SIZED_SUITE(sharing);

int add_one(int value) { return value + 1; }

int must_be_skipped(int value) {
  ADD_FAILURE() << "a continuation ran that should have been skipped";
  return value;
}

future<int> chain_of(int length, future<int> head) {
  for (int link = 0; link < length; ++link) {
    head = std::move(head).then(add_one);
  }
  return head;
}

future<int> count_down_through_futures(thread_pool& pool, int steps) {
  return pool.submit(returning(steps)).then([&pool](int left) {
    return left == 0 ? pool.submit(returning(0)) : count_down_through_futures(pool, left - 1);
  });
}

TEST_P(continuations, pass_values_of_any_kind_along) {
  int target = 0;
  thread_pool pool(options());
  auto result = pool.submit(nothing)
                    .then([] { return std::make_unique<int>(4); })
                    .then([&](std::unique_ptr<int> owned) -> int& { return target = *owned; })
                    .then([](int& same) { ++same; });
  result.get();
  EXPECT_EQ(target, 5);
}

TEST_P(continuations, run_on_the_pool_whether_added_before_during_or_after_the_task) {
  thread_pool pool(options());
  const auto on_pool = [&] { return pool.running_in_this_thread(); };
  for (int round = 0; round < 500; ++round) {
    auto first = pool.submit(nothing);
    spin_for(round % 100 * 30ns);
    if (round % 10 == 0) {
      first.wait();
    }
    ASSERT_TRUE(std::move(first).then(on_pool).get());
  }
}

TEST_P(continuations, an_error_skips_them_and_passes_on) {
  thread_pool pool(options());
  auto failed = pool.submit(throwing("first")).then(must_be_skipped).then(must_be_skipped);
  EXPECT_TRUE(fails_with<task_error>(failed, "first"));
  failed = pool.submit(nothing).then(throwing("second")).then(must_be_skipped);
  EXPECT_TRUE(fails_with<task_error>(failed, "second"));
}

TEST_P(continuations, an_error_that_nobody_reads_is_reported_once) {
  thread_pool pool(options());
  static_cast<void>(pool.submit(throwing("unread")).then(must_be_skipped).then(must_be_skipped));
  pool.wait_idle();
  EXPECT_EQ(take_errors(), messages{"unread"});
}

TEST_P(continuations, a_returned_future_is_flattened_and_holds_no_worker) {
  thread_pool pool(options({.max_spare_threads = 0}));
  promise<int> inner;
  future<int> outer = pool.submit(nothing).then([&] { return inner.get_future(); });
  ASSERT_TRUE(eventually([&] { return pool.stats().completed > 0; }));
  {
    const occupation every_worker(pool);
    EXPECT_FALSE(outer.ready());
  }
  inner.set_value(3);
  EXPECT_EQ(outer.get(), 3);
}

TEST_P(continuations, a_returned_future_passes_on_its_error_or_its_invalidity) {
  thread_pool pool(options());
  const auto flatten = [&](future<int> inner) {
    return pool.submit(nothing).then([inner = std::move(inner)]() mutable {  //
      return std::move(inner);
    });
  };
  EXPECT_TRUE(fails_with<task_error>(flatten(pool.submit(throwing("inner"))), "inner"));
  EXPECT_TRUE(fails_with<std::future_error>(flatten({})));
}

TEST_P(continuations, captures_are_destroyed_before_the_result_is_ready_even_if_skipped) {
  counter destroyed{0};
  thread_pool pool(options());
  const auto ran = pool.submit(nothing).then(with_slow_destructor(destroyed));
  ran.wait();
  EXPECT_EQ(destroyed, 1U);
  auto skipped = pool.submit([] { throwing("skip")(); }).then(with_slow_destructor(destroyed));
  skipped.wait();
  EXPECT_EQ(destroyed, 2U);
  EXPECT_TRUE(fails_with<task_error>(skipped));
}

TEST_P(continuations, a_task_may_wait_for_them) {
  thread_pool pool(options());
  run_together(pool, workers(),
               [&] { EXPECT_EQ(chain_of(3, pool.submit(returning(0))).get(), 3); });
}

TEST_P(continuations, bypass_capacity_and_survive_a_graceful_shutdown) {
  thread_pool pool(options({.capacity = 1, .when_full = when_full::reject}));
  occupation busy(pool);
  auto result = chain_of(100, pool.submit(returning(0)));
  pool.shutdown();
  busy.release();
  pool.await_termination();
  EXPECT_TRUE(result.ready());
  EXPECT_EQ(result.get(), 100);
}

TEST_P(continuations, are_skipped_once_they_or_their_task_are_cancelled) {
  thread_pool pool(options());
  occupation busy(pool);
  auto first = pool.submit(returning(0));
  EXPECT_TRUE(first.cancel());
  auto after_cancelled = std::move(first).then(must_be_skipped);
  auto cancelled = pool.submit(returning(0)).then(must_be_skipped);
  EXPECT_TRUE(cancelled.cancel());
  auto stopped = pool.submit(returning(0)).then(must_be_skipped);
  pool.shutdown_now();
  busy.release();
  EXPECT_TRUE(fails_with<cancelled_error>(after_cancelled));
  EXPECT_TRUE(fails_with<cancelled_error>(cancelled));
  EXPECT_TRUE(fails_with<cancelled_error>(stopped));
}

TEST_P(continuations, are_rejected_when_their_pool_is_gone) {
  auto pool = std::make_unique<thread_pool>(options());
  promise<int> late(*pool);
  auto result = late.get_future().then(must_be_skipped);
  pool.reset();
  late.set_value(1);
  EXPECT_TRUE(fails_with<rejected_error>(result));
}

TEST_P(continuations, bad_input_gets_a_clear_error) {
  thread_pool pool(options());
  int (*const null)(int) = nullptr;
  EXPECT_TRUE(throws<std::invalid_argument>([&] { pool.submit(returning(0)).then(null).wait(); }));
  EXPECT_TRUE(throws<std::future_error>([] { future<int>().then(add_one).wait(); }));
}

TEST(long_chain, of_a_million_continuations_does_not_overflow_the_stack) {
  thread_pool pool(2);
  promise<int> head(pool);
  auto tail = chain_of(1'000'000, head.get_future());
  head.set_value(0);
  EXPECT_EQ(tail.get(), 1'000'000);
}

TEST(long_chain, does_not_overflow_a_small_stack_however_it_ends) {
  constexpr int length = 20'000;
  thread_pool pool({.threads = 1, .stack_size = std::size_t{256} * 1024});
  run_inside(pool, [&] {
    promise<int> without_pool;
    auto completed = chain_of(length, without_pool.get_future());
    without_pool.set_value(0);
    EXPECT_EQ(completed.get(), length);
    EXPECT_TRUE(fails_with<task_error>(chain_of(length, pool.submit(throwing("head")))));
    EXPECT_TRUE(chain_of(length, pool.submit(returning(0))).cancel());
    EXPECT_EQ(count_down_through_futures(pool, length).get(), 0);
  });
}

TEST(long_chain, does_not_hold_the_worker) {
  constexpr int length = 20'000;
  thread_pool pool(1);
  latch begun;
  latch other_submitted;
  auto tail = chain_of(length, pool.submit([&] {
    begun.count_down();
    other_submitted.wait();
    return 0;
  }));
  begun.wait();
  auto overtook = pool.submit([&] { return !tail.ready(); });
  other_submitted.count_down();
  EXPECT_TRUE(overtook.get());
  EXPECT_EQ(tail.get(), length);
}

TEST(promises, carry_a_value_or_an_exception_to_a_waiter) {
  promise<std::unique_ptr<int>> value;
  promise<void> failure;
  auto value_result = value.get_future();
  auto failure_result = failure.get_future();
  EXPECT_FALSE(value_result.ready());
  const std::jthread setter([&] {
    value.set_value(std::make_unique<int>(2));
    failure.set_exception(std::make_exception_ptr(task_error("set")));
  });
  EXPECT_EQ(*value_result.get(), 2);
  EXPECT_TRUE(fails_with<task_error>(failure_result, "set"));
}

TEST(promises, one_that_is_dropped_or_replaced_breaks_its_future) {
  const std::string broken = std::future_error(std::future_errc::broken_promise).what();
  auto orphan = promise<int>().get_future();
  EXPECT_TRUE(fails_with<std::future_error>(orphan, broken));
  promise<int> replaced;
  auto result = replaced.get_future().then(must_be_skipped);
  replaced = promise<int>();
  EXPECT_TRUE(fails_with<std::future_error>(result, broken));
}

TEST(promises, misuse_gets_a_clear_error) {
  promise<int> once;
  auto result = once.get_future();
  EXPECT_TRUE(throws<std::future_error>([&] { static_cast<void>(once.get_future()); }));
  EXPECT_TRUE(throws<std::invalid_argument>([&] { once.set_exception(nullptr); }));
  once.set_value(1);
  EXPECT_TRUE(throws<std::future_error>([&] { once.set_value(2); }));
  EXPECT_EQ(result.get(), 1);
}

TEST(promises, continuations_run_on_the_pool_given_or_else_on_the_completing_thread) {
  thread_pool pool(1);
  const auto own_thread = [] { return std::this_thread::get_id(); };
  promise<void> with_pool(pool);
  promise<void> without_pool;
  auto on_pool = with_pool.get_future().then(own_thread);
  auto on_setter = without_pool.get_future().then(own_thread);
  run_on_threads(1, [&](std::size_t) {
    with_pool.set_value();
    without_pool.set_value();
    EXPECT_EQ(on_setter.get(), own_thread());
  });
  EXPECT_EQ(on_pool.get(), pool.submit(own_thread).get());
}

TEST_P(sharing, every_copy_gives_the_same_value_inside_and_outside_the_pool) {
  thread_pool pool(options());
  occupation busy(pool);
  shared_future<int> shared;
  EXPECT_FALSE(shared.valid());
  const auto read = [&shared] { EXPECT_EQ(&shared_future<int>(shared).get(), &shared.get()); };
  execute_copies(pool, 10, read);
  shared = pool.submit(returning(6)).share();
  auto readers = start_threads(3, [&](std::size_t) { read(); });
  EXPECT_EQ(shared.wait_for(1ms), std::future_status::timeout);
  busy.release();
  readers.clear();
  pool.wait_idle();
  EXPECT_EQ(shared.get(), 6);
}

TEST_P(sharing, an_exception_is_rethrown_each_time_or_else_reported_once) {
  thread_pool pool(options());
  {
    const auto read = pool.submit(throwing("read")).share();
    EXPECT_TRUE(fails_with<task_error>(read, "read"));
    EXPECT_TRUE(fails_with<task_error>(shared_future<int>(read), "read"));
    const std::vector copies(3, pool.submit(throwing("unread")).share());
  }
  pool.wait_idle();
  EXPECT_EQ(take_errors(), messages{"unread"});
}

}  // namespace
}  // namespace skua::test
