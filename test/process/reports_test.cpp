// What reaches the standard error stream.

#include "support/child_process.hpp"
#include "support/sanitizers.hpp"
#include "support/sized_pool.hpp"

namespace skua::test {
namespace {

TEST(standard_error, gets_one_line_for_an_exception_when_there_is_no_on_error) {
  const auto throw_in_a_task = [] {
    thread_pool(1).execute(throwing("disk on fire"));
    exit_process(0);
  };
  EXPECT_EXIT(throw_in_a_task(), testing::ExitedWithCode(0), "^[^\n]*disk on fire[^\n]*\n$");
}

TEST(standard_error, gets_no_sanitizers_report_when_a_handler_outlasts_the_reader_of_its_promise) {
  promise<void> source;
  future<void> result = source.get_future();
  std::atomic<bool> read{false};  // relaxed, so that it orders nothing
  const std::jthread setter([&] {
    try {
      throw std::runtime_error("late");
    } catch (...) {
      source.set_exception(std::current_exception());
      while (!read.load(std::memory_order_relaxed)) {
        std::this_thread::yield();
      }
    }
  });
  try {
    result.get();
    ADD_FAILURE() << "nothing was thrown";
  } catch (const std::runtime_error& error) {
    EXPECT_STREQ(error.what(), "late");
  }
  read.store(true, std::memory_order_relaxed);
}

TEST(standard_error, gets_no_sanitizers_report_when_on_error_outlasts_the_reader_of_its_exception) {
  std::exception_ptr handed;
  latch is_handed;
  std::atomic<bool> read{false};  // relaxed, so that it orders nothing
  thread_pool pool({.threads = 1, .on_error = [&](const std::exception_ptr& error) {
                      handed = error;
                      is_handed.count_down();
                      while (!read.load(std::memory_order_relaxed)) {
                        std::this_thread::yield();
                      }
                    }});
  pool.execute(throwing("handed over"));
  is_handed.wait();
  EXPECT_TRUE(throws<task_error>([&] { std::rethrow_exception(std::exchange(handed, nullptr)); },
                                 "handed over"));
  read.store(true, std::memory_order_relaxed);
  std::this_thread::sleep_for(moment);  // any use of the pool could order the read
}

TEST(standard_error, gets_no_sanitizers_report_when_a_shared_futures_owners_end_in_any_order) {
  for (const bool last_one_reads : {false, true}) {
    thread_pool pool(1);
    std::array<shared_future<void>, 2> copies;
    copies.fill(pool.submit([] { throw std::runtime_error("shared"); }).share());
    std::atomic<int> turn{0};  // relaxed, so that it orders nothing
    const auto pass_turn_and_await = [&](int wanted) {
      turn.fetch_add(1, std::memory_order_relaxed);
      while (turn.load(std::memory_order_relaxed) < wanted) {
        std::this_thread::yield();
      }
    };
    const std::jthread first([&] {
      try {
        shared_future(std::move(copies[0])).get();
      } catch (const std::runtime_error& error) {
        EXPECT_STREQ(error.what(), "shared");
      }
      pass_turn_and_await(0);
    });
    try {
      const shared_future last = std::move(copies[1]);
      if (last_one_reads) {
        last.get();
      }
      pass_turn_and_await(2);
    } catch (const std::runtime_error&) {
      pass_turn_and_await(2);
    }
  }
}

#ifdef SKUA_TEST_THREAD_SANITIZER
TEST(standard_error, gets_thread_sanitizers_report_of_a_race_between_two_tasks) {
  const auto race = [] {
    // A whole word: ThreadSanitizer remembers only four accesses to each, and a neighbour's count.
    std::int64_t contested = 0;
    // Relaxed, so that taking turns orders nothing. Both tasks start before either writes: one that
    // starts after the other has ended can be truly ordered by the scheduler, and is then no race.
    std::atomic<int> turn{0};
    const auto write_at = [&](int own_turn) {
      return [&, own_turn] {
        turn.fetch_add(1, std::memory_order_relaxed);
        while (turn.load(std::memory_order_relaxed) != own_turn) {
          std::this_thread::yield();
        }
        ++contested;
        turn.fetch_add(1, std::memory_order_relaxed);
      };
    };
    {
      thread_pool pool(2);
      pool.execute(write_at(3));
      pool.execute(write_at(2));
    }
    exit_process(0);
  };
  EXPECT_DEATH(race(), "ThreadSanitizer: data race");
}
#endif

}  // namespace
}  // namespace skua::test
