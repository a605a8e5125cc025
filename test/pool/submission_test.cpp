// What a task may be, where it runs, and what becomes of its captures and its exceptions.

#include <array>
#include <bit>
#include <cstdint>

#include "support/sized_pool.hpp"

namespace skua::test {
namespace {

SKUA_SIZED_SUITE(submission);

/// Checks, when called, that it was stored whole and at its alignment.
template <std::size_t Size, std::size_t Alignment>
class alignas(Alignment) payload {
 public:
  explicit payload(std::uint8_t fill) { bytes_.fill(fill); }

  void operator()() const {
    EXPECT_EQ(std::bit_cast<std::uintptr_t>(this) % Alignment, 0U);
    EXPECT_EQ(std::ranges::count(bytes_, bytes_.front()), std::ssize(bytes_));
  }

 private:
  std::array<std::uint8_t, Size> bytes_{};
};

TEST_P(submission, every_task_of_every_producer_runs_exactly_once) {
  constexpr std::size_t producers = 4;
  std::vector<int> runs(20'000);
  thread_pool pool(options());
  run_on_threads(producers, [&](std::size_t producer) {
    for (std::size_t task = producer; task < runs.size(); task += producers) {
      pool.execute([&runs, task] { ++runs[task]; });
    }
  });
  pool.wait_idle();
  EXPECT_EQ(std::ranges::count(runs, 1), std::ssize(runs));
}

TEST_P(submission, one_task_may_have_more_children_than_a_deque_starts_with) {
  constexpr std::size_t children = 20'000;
  counter runs{0};
  thread_pool pool(options());
  run_inside(pool, [&] { execute_copies(pool, children, incrementing(runs)); });
  pool.wait_idle();
  EXPECT_EQ(runs, children);
}

TEST_P(submission, an_outside_waiter_never_runs_the_task) {
  thread_pool pool(options());
  const auto outside = std::this_thread::get_id();
  occupation busy(pool);
  auto runner = pool.submit([] { return std::this_thread::get_id(); });
  const std::jthread releaser([&] {
    std::this_thread::sleep_for(moment);
    busy.release();
  });
  EXPECT_NE(runner.get(), outside);
}

TEST_P(submission, running_in_this_thread_is_true_only_on_the_pools_own_threads) {
  thread_pool pool(options());
  thread_pool other(1);
  EXPECT_FALSE(pool.running_in_this_thread());
  run_together(pool, workers(), [&] {
    EXPECT_TRUE(pool.running_in_this_thread());
    EXPECT_FALSE(other.running_in_this_thread());
  });
}

TEST_P(submission, a_task_may_be_move_only_and_mutable) {
  int executed = 0;
  thread_pool pool(options());
  pool.execute([&executed, owned = std::make_unique<int>(1)]() mutable { executed = ++*owned; });
  auto moved_out = pool.submit([owned = std::make_unique<int>(7)]() mutable {  //
    return std::move(owned);
  });
  EXPECT_EQ(*moved_out.get(), 7);
  pool.wait_idle();
  EXPECT_EQ(executed, 2);
}

TEST_P(submission, a_task_may_be_large_or_over_aligned) {
  thread_pool pool(options());
  for (std::uint8_t fill = 0; fill < 50; ++fill) {
    const auto run_both_ways = [&pool](const auto& task) {
      pool.execute(task);
      pool.submit(task).get();
    };
    run_both_ways(payload<17, 32>(fill));
    run_both_ways(payload<201, 1>(fill));
    run_both_ways(payload<64, 4096>(fill));
    run_both_ways(payload<100'000, 8>(fill));
  }
  pool.wait_idle();
  EXPECT_EQ(pool.stats().completed, 400U);
}

TEST_P(submission, an_lvalue_task_is_copied) {
  thread_pool pool(options());
  auto count_calls = [calls = std::vector{0}]() mutable { return ++calls.at(0); };
  EXPECT_EQ(pool.submit(count_calls).get(), 1);
  EXPECT_EQ(pool.submit(count_calls).get(), 1);
  EXPECT_EQ(count_calls(), 1);
}

TEST_P(submission, a_task_whose_copy_throws_leaves_no_trace) {
  thread_pool pool(options());
  const throws_on_copy task;
  const auto submit_both_ways = [&] {
    EXPECT_TRUE(throws<task_error>([&] { pool.execute(task); }, "copy"));
    EXPECT_TRUE(throws<task_error>([&] { pool.submit(task).wait(); }, "copy"));
  };
  submit_both_ways();
  run_inside(pool, submit_both_ways);
  pool.wait_idle();
  EXPECT_EQ(pool.stats().completed, 1U);
  EXPECT_EQ(pool.stats().queued, 0U);
}

TEST_P(submission, a_null_task_is_an_invalid_argument) {
  thread_pool pool(options());
  void (*const null)() = nullptr;
  const std::function<void()> empty;
  EXPECT_TRUE(throws<std::invalid_argument>([&] { pool.execute(null); }, "null"));
  EXPECT_TRUE(throws<std::invalid_argument>([&] { pool.submit(null).wait(); }, "null"));
  EXPECT_TRUE(throws<std::invalid_argument>([&] { pool.execute(empty); }, "empty"));
  EXPECT_TRUE(throws<std::invalid_argument>([&] { pool.submit(empty).wait(); }, "empty"));
  EXPECT_EQ(pool.submit(returning(1)).get(), 1);
}

TEST_P(submission, captures_are_destroyed_before_a_wait_returns) {
  counter destroyed{0};
  thread_pool pool(options());
  const auto result = pool.submit(with_slow_destructor(destroyed));
  result.wait();
  EXPECT_EQ(destroyed, 1U);
  pool.execute(with_slow_destructor(destroyed));
  pool.wait_idle();
  EXPECT_EQ(destroyed, 2U);
}

TEST_P(submission, captures_are_destroyed_before_a_failure_is_ready) {
  counter destroyed{0};
  thread_pool pool(options());
  auto result = pool.submit([capture = with_slow_destructor(destroyed)] { throwing("late")(); });
  result.wait();
  EXPECT_EQ(destroyed, 1U);
  EXPECT_TRUE(fails_with<task_error>(result, "late"));
}

TEST_P(submission, the_destructor_of_a_capture_may_submit) {
  counter runs{0};
  thread_pool pool(options());
  std::shared_ptr<void> capture(nullptr, [&](void*) { pool.execute(incrementing(runs)); });
  pool.execute([capture = std::move(capture)] {});
  pool.wait_idle();
  EXPECT_EQ(runs, 1U);
}

TEST_P(submission, an_exception_from_execute_goes_to_on_error_and_kills_no_worker) {
  thread_pool pool(options());
  run_together(pool, workers(), throwing("seen"));
  EXPECT_EQ(take_errors(), messages(workers(), "seen"));
  pool.execute([] { std::rethrow_exception(std::make_exception_ptr(42)); });
  run_together(pool, workers());
  EXPECT_EQ(take_errors(), messages{"not a std::exception"});
}

TEST_P(submission, an_exception_from_on_error_kills_no_worker) {
  counter calls{0};
  thread_pool pool({.threads = workers(), .on_error = [&](const std::exception_ptr& error) {
                      ++calls;
                      std::rethrow_exception(error);
                    }});
  pool.execute(throwing("rethrown by on_error, as this test intends"));
  run_together(pool, workers());
  EXPECT_EQ(calls, 1U);
}

TEST_P(submission, on_error_may_submit) {
  counter runs{0};
  thread_pool pool({.threads = workers(), .on_error = [&](const std::exception_ptr& /*error*/) {
                      pool.execute(incrementing(runs));
                    }});
  pool.execute(throwing("retried"));
  pool.wait_idle();
  EXPECT_EQ(runs, 1U);
}

}  // namespace
}  // namespace skua::test
