// Groups that a task makes, which start out secluded on that task's thread.

#include <memory>
#include <optional>
#include <thread>

#include "support/sized_pool.hpp"

namespace skua::test {
namespace {

SKUA_SIZED_SUITE(nested_groups);

/// Runs `body` as a task, while every other worker is held and an older job is there to be stolen.
/// `body` gets a function that lets the others go.
void run_secluded(thread_pool& pool,
                  const std::function<void(const std::function<void()>&)>& body) {
  latch held(pool.size());
  latch freed;
  execute_copies(pool, pool.size() - 1, [&] {
    held.count_down();
    freed.wait();
  });
  pool.execute([&] {
    held.arrive_and_wait();
    pool.execute(nothing);
    body([&] { freed.count_down(); });
    freed.count_down();
  });
  pool.wait_idle();
}

TEST_P(nested_groups, are_not_stranded_when_their_maker_blocks) {
  thread_pool pool(workers() + 1);
  run_secluded(pool, [&](const auto& free_others) {
    latch ran(3);
    task_group group(pool);
    for (int task = 0; task < 3; ++task) {
      group.run([&] { ran.count_down(); });
    }
    free_others();
    ran.wait();
  });
  EXPECT_EQ(pool.stats().completed, pool.size() + 4);
}

TEST_P(nested_groups, take_tasks_and_a_wait_from_outside_while_their_maker_adds) {
  thread_pool pool(options());
  for (int round = 0; round < 20; ++round) {
    run_secluded(pool, [&](const auto& /*free_others*/) {
      counter ran;
      task_group group(pool);
      group.run([&] { ++ran; });
      std::jthread outsider([&] {
        group.run([&] { ++ran; });
        group.wait();
      });
      for (int task = 0; task < 98; ++task) {
        group.run([&] { ++ran; });
        spin_for(round * 100ns);
      }
      group.wait();
      outsider.join();
      EXPECT_EQ(ran, 100U);
    });
  }
}

TEST_P(nested_groups, end_in_any_order_and_may_outlive_the_task) {
  thread_pool pool(options());
  counter ran;
  std::optional<task_group> survivor;
  run_secluded(pool, [&](const auto& /*free_others*/) {
    std::optional<task_group> first(pool);
    task_group second(pool);
    survivor.emplace(pool);
    for (task_group* group : {&*first, &second, &*survivor, &*first}) {
      group->run([&] { ++ran; });
    }
    first.reset();
    EXPECT_EQ(ran, 2U);
    second.wait();
    EXPECT_EQ(ran, 3U);
  });
  EXPECT_EQ(ran, 4U);
}

TEST_P(nested_groups, leave_a_task_with_the_pool_when_their_outside_thread_ends) {
  thread_pool pool(options());
  occupation busy(pool);
  task_group left_behind(pool);
  latch ran;
  run_on_threads(1, [&](std::size_t) {
    fork_join(pool, [&] { left_behind.run([&] { ran.count_down(); }); }, nothing);
  });
  busy.release();
  ran.wait();
  EXPECT_NO_THROW(left_behind.wait());
}

/// The only worker runs a task of the caller's group, which calls `make_inner` with a task and with
/// a function that holds the worker by calling `hold`.
bool waiter_runs_inner_task(const std::function<void(thread_pool&, const std::function<void()>&,
                                                     const std::function<void()>&)>& make_inner,
                            const std::function<void(latch&)>& hold) {
  thread_pool pool(1);
  latch made;
  latch ran;
  std::thread::id runner;
  const std::function<void()> inner_task = [&] {
    runner = std::this_thread::get_id();
    ran.count_down();
  };
  task_group outer(pool);
  outer.run([&] {
    make_inner(pool, inner_task, [&] {
      made.count_down();
      hold(ran);
    });
  });
  made.wait();
  outer.wait();
  ran.wait();
  return runner == std::this_thread::get_id();
}

// AddressSanitizer would move the group off the stack.
[[gnu::no_sanitize_address, gnu::noinline]] void with_group_on_stack(
    thread_pool& pool, const std::function<void()>& task, const std::function<void()>& meanwhile) {
  task_group inner(pool);
  inner.run(task);
  meanwhile();
}

TEST(group_waiter, runs_the_tasks_of_a_group_that_one_of_its_own_must_wait_for) {
  EXPECT_TRUE(waiter_runs_inner_task(with_group_on_stack, [](latch& ran) { ran.wait(); }));
}

TEST(group_waiter, leaves_alone_what_its_tasks_need_not_wait_for) {
  const auto briefly = [](latch& /*ran*/) { std::this_thread::sleep_for(moment); };
  EXPECT_FALSE(waiter_runs_inner_task(
      [](thread_pool& pool, const auto& task, const auto& meanwhile) {
        pool.execute(task);
        meanwhile();
      },
      briefly));
  std::unique_ptr<task_group> on_heap;
  EXPECT_FALSE(waiter_runs_inner_task(
      [&](thread_pool& pool, const auto& task, const auto& meanwhile) {
        on_heap = std::make_unique<task_group>(pool);
        on_heap->run(task);
        meanwhile();
      },
      briefly));
}

}  // namespace
}  // namespace skua::test
