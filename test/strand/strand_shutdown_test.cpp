#include <atomic>
#include <cstddef>
#include <thread>

#include "scheduler/scheduler.hpp"
#include "support/sized_pool.hpp"

#ifdef SKUA_TEST_LINUX
#include "support/child_process.hpp"
#endif

namespace skua::test {
namespace {

SKUA_SIZED_SUITE(strand_shutdown);

TEST_P(strand_shutdown, counts_the_tasks_behind_a_running_one_once) {
  latch started;
  latch may_end;
  thread_pool pool(options());
  strand serial(pool);
  {
    // The runner takes these three together, and finds the later ones on the stack.
    const occupation busy(pool);
    serial.execute([&] {
      started.count_down();
      may_end.wait();
    });
    serial.execute(throwing("ran"));
    serial.execute(throwing("ran"));
  }
  started.wait();
  auto queued = serial.submit(throwing("ran"));
  EXPECT_TRUE(serial.submit(throwing("ran")).cancel());
  EXPECT_EQ(pool.shutdown_now(), 3U);
  EXPECT_EQ(pool.shutdown_now(), 0U);
  may_end.count_down();
  EXPECT_TRUE(fails_with<cancelled_error>(queued));
  pool.await_termination();
  EXPECT_EQ(pool.stats().cancelled, 4U);
}

TEST_P(strand_shutdown, counts_exactly_the_tasks_that_never_run) {
  constexpr std::size_t tasks = 2'000;
  for (std::size_t round = 0; round < 20; ++round) {
    std::atomic<std::size_t> ran = 0;
    thread_pool pool(options());
    const strand serial(pool);
    {
      const occupation busy(pool);
      for (std::size_t task = 0; task < tasks; ++task) {
        serial.execute([&] { ++ran; });
      }
    }
    while (ran < round) {
      std::this_thread::yield();
    }
    const std::size_t cancelled = pool.shutdown_now();
    pool.await_termination();
    ASSERT_EQ(ran + cancelled, tasks);
  }
}

#ifdef SKUA_TEST_LINUX
TEST(strand_in_a_forked_child, can_be_made_though_the_parent_was_counting_strands) {
  // Forks while the pool's list of strands is locked, and counts the child's exit status.
  struct forking_queue final : detail::side_queue {
    mutable thread_pool pool{{.threads = 1, .min_threads = 0}};

    [[nodiscard]] std::size_t count_waiting_tasks() const noexcept override {
      return static_cast<std::size_t>(exit_status_of([this] {
        {
          const strand serial(pool);
        }
        _exit(3);
      }));
    }
  } queue;
  detail::side_queues& list = detail::scheduler_of(queue.pool).feature_queues;
  const auto entry = list.add(queue);
  EXPECT_EQ(list.count_waiting_tasks(), 3U);
  list.remove(entry);
}
#endif

}  // namespace
}  // namespace skua::test
