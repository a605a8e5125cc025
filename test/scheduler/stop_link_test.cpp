// shutdown_now() reaching the tasks that have a stop source of their own.

#include "support/sized_pool.hpp"

namespace skua::test {
namespace {

TEST(stop_link, stops_the_running_tasks_and_none_that_ended_between_them) {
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

TEST(stop_link, stops_a_task_and_the_one_that_it_runs_while_waiting_on_each_of_many_workers) {
  constexpr std::size_t workers = 40;
  latch all_busy(workers);
  latch inner_started(workers);
  latch stopped;
  counter asked;
  thread_pool pool(workers);
  const auto inner = [&](const std::stop_token& token) {
    inner_started.count_down();
    stopped.wait();
    asked += token.stop_requested() ? 1 : 0;
  };
  for (std::size_t worker = 0; worker < workers; ++worker) {
    static_cast<void>(pool.submit([&](const std::stop_token& token) {
      all_busy.arrive_and_wait();
      pool.submit(inner).get();
      asked += token.stop_requested() ? 1 : 0;
    }));
  }
  inner_started.wait();
  pool.shutdown_now();
  stopped.count_down();
  pool.await_termination();
  EXPECT_EQ(asked, 2 * workers);
}

TEST(stop_link, lets_a_task_end_the_moment_that_it_is_stopped) {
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
