// A future's value, its waits, its exception and its lifetime.

#include <bit>
#include <cstdint>
#include <future>
#include <limits>

#include "support/sized_pool.hpp"

namespace skua::test {
namespace {

SKUA_SIZED_SUITE(futures);

using std::future_status;
using std::chrono::hours;
using std::chrono::steady_clock;
using std::chrono::system_clock;

/// Has no default constructor, and checks its alignment wherever it is moved to.
class alignas(256) awkward_result {
 public:
  explicit awkward_result(int value) : value_(value) {}
  awkward_result(awkward_result&& other) noexcept : value_(other.value_) {
    EXPECT_EQ(std::bit_cast<std::uintptr_t>(this) % alignof(awkward_result), 0U);
  }
  awkward_result(const awkward_result&) = delete;
  awkward_result& operator=(const awkward_result&) = delete;
  awkward_result& operator=(awkward_result&&) = delete;
  ~awkward_result() = default;

  [[nodiscard]] int value() const { return value_; }

 private:
  int value_;
};

TEST_P(futures, each_gives_the_value_of_its_own_task) {
  thread_pool pool(options());
  std::vector<future<int>> results(2'000);
  int number = 0;
  std::ranges::generate(results, [&] { return pool.submit(returning(number++)); });
  for (; !results.empty(); results.pop_back()) {
    ASSERT_EQ(results.back().get(), --number);
  }
}

TEST_P(futures, a_result_may_be_a_reference) {
  int target = 0;
  thread_pool pool(options());
  future<int&> result = pool.submit([&]() -> int& { return target; });
  EXPECT_EQ(&result.get(), &target);
}

TEST_P(futures, a_result_may_be_over_aligned_and_unassignable) {
  thread_pool pool(options());
  EXPECT_EQ(pool.submit([] { return awkward_result(5); }).get().value(), 5);
}

TEST_P(futures, a_result_is_destroyed_whether_read_or_not) {
  auto value = std::make_shared<int>();
  const auto copy_value = [&value] { return value; };
  thread_pool pool(options());
  occupation busy(pool);
  static_cast<void>(pool.submit(copy_value));
  busy.release();
  pool.submit(copy_value).wait();
  EXPECT_EQ(pool.submit(copy_value).get(), value);
  pool.wait_idle();
  EXPECT_EQ(value.use_count(), 1);
}

TEST_P(futures, one_is_valid_until_it_is_read_or_moved_from) {
  thread_pool pool(options());
  future<int> first;
  EXPECT_FALSE(first.valid());
  first = pool.submit(returning(1));
  first.wait();
  EXPECT_TRUE(first.valid() && first.ready());
  future<int> second;
  std::swap(first, second);
  EXPECT_FALSE(first.valid());
  EXPECT_EQ(second.get(), 1);
  EXPECT_FALSE(second.valid());
  EXPECT_TRUE(fails_with<std::future_error>(second));
  EXPECT_TRUE(throws<std::future_error>([&] { second.wait(); }));
  EXPECT_TRUE(throws<std::future_error>([&] { static_cast<void>(second.wait_for(0s)); }));
}

TEST_P(futures, a_timed_wait_times_out_and_never_early) {
  thread_pool pool(options());
  const occupation busy(pool);
  const auto result = pool.submit(nothing);
  const auto start = steady_clock::now();
  EXPECT_EQ(result.wait_for(2ms), future_status::timeout);
  EXPECT_GE(steady_clock::now() - start, 2ms);
  EXPECT_EQ(result.wait_until(start + 4ms), future_status::timeout);
  EXPECT_GE(steady_clock::now() - start, 4ms);
  EXPECT_EQ(result.wait_until(system_clock::now() + 1ms), future_status::timeout);
  EXPECT_EQ(result.wait_for(0s), future_status::timeout);
  EXPECT_EQ(result.wait_for(hours::min()), future_status::timeout);
  EXPECT_EQ(result.wait_until(steady_clock::time_point::min()), future_status::timeout);
  EXPECT_EQ(result.wait_until(system_clock::time_point::min()), future_status::timeout);
  EXPECT_FALSE(result.ready());
}

TEST_P(futures, a_wait_too_long_to_represent_lasts_until_the_result) {
  using real_seconds = std::chrono::duration<double>;
  using unsigned_seconds = std::chrono::duration<std::uint64_t>;
  thread_pool pool(options());
  const auto slow = [&] { return pool.submit([] { std::this_thread::sleep_for(moment); }); };
  constexpr auto ready = future_status::ready;
  EXPECT_EQ(slow().wait_for(std::chrono::nanoseconds::max()), ready);
  EXPECT_EQ(slow().wait_for(hours::max()), ready);
  EXPECT_EQ(slow().wait_for(unsigned_seconds::max()), ready);
  EXPECT_EQ(slow().wait_for(real_seconds(std::numeric_limits<double>::infinity())), ready);
  EXPECT_EQ(slow().wait_until(steady_clock::time_point::max()), ready);
  EXPECT_EQ(slow().wait_until(std::chrono::time_point<system_clock, hours>::max()), ready);
}

TEST_P(futures, a_wait_that_times_out_as_the_task_ends_loses_nothing) {
  thread_pool pool(options({.spin = 0us}));
  for (int round = 0; round < 500; ++round) {
    auto result = pool.submit(returning(round));
    if (result.wait_for(round * 100ns) == future_status::ready) {
      ASSERT_TRUE(result.ready());
    }
    ASSERT_EQ(result.get(), round);
  }
}

TEST_P(futures, several_threads_may_wait_for_one) {
  thread_pool pool(options());
  occupation busy(pool);
  const auto result = pool.submit(nothing);
  const auto waiters = start_threads(4, [&](std::size_t) {
    result.wait();
    EXPECT_TRUE(result.ready());
  });
  std::this_thread::sleep_for(moment);
  busy.release();
}

TEST_P(futures, get_rethrows_the_tasks_own_exception_and_nothing_is_reported) {
  thread_pool pool(options());
  auto result = pool.submit(throwing("mine"));
  EXPECT_TRUE(fails_with<task_error>(result, "mine"));
  EXPECT_FALSE(result.valid());
}

TEST_P(futures, an_exception_dropped_unread_goes_to_on_error) {
  thread_pool pool(options());
  occupation busy(pool);
  static_cast<void>(pool.submit(throwing("dropped early")));
  busy.release();
  pool.submit(throwing("dropped late")).wait();
  auto replaced = pool.submit(throwing("replaced"));
  replaced = pool.submit(returning(1));
  pool.wait_idle();
  EXPECT_EQ(take_errors(), (messages{"dropped early", "dropped late", "replaced"}));
}

TEST_P(futures, an_exception_dropped_as_the_task_ends_is_reported_once) {
  thread_pool pool(options());
  for (int round = 0; round < 500; ++round) {
    static_cast<void>(pool.submit(throwing("raced")).wait_for(round * 20ns));
  }
  pool.wait_idle();
  EXPECT_EQ(take_errors().size(), 500U);
}

TEST_P(futures, dropping_one_neither_blocks_nor_cancels) {
  counter runs{0};
  thread_pool pool(options());
  occupation busy(pool);
  static_cast<void>(pool.submit(incrementing(runs)));
  busy.release();
  pool.wait_idle();
  EXPECT_EQ(runs, 1U);
}

TEST_P(futures, one_may_outlive_its_pool_and_the_thread_that_made_it) {
  future<int> value;
  future<int> read;
  future<int> unread;
  run_on_threads(1, [&](std::size_t) {
    thread_pool pool(options());
    value = pool.submit([&] { return pool.submit(returning(3)); }).get();
    read = pool.submit(throwing("read"));
    unread = pool.submit(throwing("unread"));
  });
  EXPECT_EQ(value.get(), 3);
  EXPECT_TRUE(fails_with<task_error>(read, "read"));
  unread = {};
  EXPECT_EQ(take_errors(), messages{"unread"});
}

TEST_P(futures, a_task_that_waits_for_itself_gets_a_logic_error) {
  future<void> own;
  thread_pool pool(options());
  occupation busy(pool);
  own = pool.submit([&] { EXPECT_TRUE(throws<std::logic_error>([&] { own.wait(); })); });
  busy.release();
  pool.wait_idle();
}

}  // namespace
}  // namespace skua::test
