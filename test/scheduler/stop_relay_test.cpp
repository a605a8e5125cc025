// shutdown_now() reaching the tasks that have a stop source of their own.

#include "support/sized_pool.hpp"

namespace skua::test {
namespace {

TEST(stop_relay, stops_the_running_tasks_and_none_that_ended_between_them) {
  constexpr std::size_t tasks = 6;
  std::array<std::stop_token, tasks> tokens;
  std::array<latch, tasks> started;
  std::array<latch, tasks> released;
  std::vector<future<void>> results;
  thread_pool pool(tasks);
  for (std::size_t index = 0; index < tasks; ++index) {
    results.push_back(pool.submit([&, index](const std::stop_token& token) {
      tokens.at(index) = token;
      started.at(index).count_down();
      released.at(index).wait();
    }));
    started.at(index).wait();
  }
  // One from the middle, its neighbour, the newest and the oldest.
  for (const std::size_t index : {3U, 2U, 5U, 0U}) {
    released.at(index).count_down();
    results.at(index).get();
  }
  pool.shutdown_now();
  for (std::size_t index = 0; index < tasks; ++index) {
    EXPECT_EQ(tokens.at(index).stop_requested(), index == 1 || index == 4) << index;
    released.at(index).count_down();
  }
}

TEST(stop_relay, lets_a_task_end_the_moment_that_it_is_stopped) {
  for (int round = 0; round < 200; ++round) {
    latch started;
    thread_pool pool(1);
    auto result = pool.submit([&](const std::stop_token& token) {
      started.count_down();
      while (!token.stop_requested()) {
        std::this_thread::yield();
      }
      return round;
    });
    started.wait();
    pool.shutdown_now();
    ASSERT_EQ(result.get(), round);
  }
}

}  // namespace
}  // namespace skua::test
