// The process may do what processes do. Each test runs in a child, where a hang is a failure.

#include <array>

#include "support/child_process.hpp"
#include "support/sanitizers.hpp"
#include "support/sized_pool.hpp"

namespace skua::test {
namespace {

SKUA_SIZED_SUITE(process);

constexpr int chosen_status = 7;

/// Calls `action` when the result is destroyed.
std::shared_ptr<void> on_destruction(std::function<void()> action) {
  return {nullptr, [action = std::move(action)](void*) { action(); }};
}

using submitter = std::function<void(thread_pool&, std::function<void()>)>;

/// Gives `submit` a task that alone owns the pool, and waits for the pool's threads to end.
void leave_pool_to(const submitter& submit, std::size_t workers) {
  // Nothing joins the threads, so these must outlast this call.
  static counter runs{0};
  static latch threads_ended(workers);
  auto owner = std::make_shared<thread_pool>(pool_options{
      .threads = workers, .on_thread_stop = [](std::size_t) { threads_ended.count_down(); }});
  thread_pool& pool = *owner;
  occupation busy(pool);
  submit(pool, [owner = std::move(owner)] { execute_copies(*owner, 100, incrementing(runs)); });
  busy.release();
  threads_ended.wait();
  EXPECT_EQ(runs, 100U);
}

TEST_P(process, a_static_pool_finishes_its_work_at_exit) {
  const auto child = [] {
    static counter leaves{0};
    static const auto check = on_destruction([] {
      if (leaves != 512) {
        std::_Exit(1);
      }
    });
    static thread_pool pool(workers());
    // By the time that this runs, the main thread's thread_local objects are gone.
    static const auto late = on_destruction([] { execute_tree(pool, 8, leaves); });
    pool.submit_after(1ms, nothing).get();
    execute_tree(pool, 8, leaves);
    exit_process(chosen_status);
  };
  EXPECT_EQ(exit_status_of(child), chosen_status);
}

TEST_P(process, the_destructor_of_a_thread_local_object_may_submit) {
  thread_pool pool(options());
  run_on_threads(4, [&](std::size_t) {
    thread_local const auto late = on_destruction([&] { pool.submit(nothing).get(); });
    pool.execute(nothing);
  });
  pool.wait_idle();
  EXPECT_EQ(pool.stats().completed, 8U);
}

TEST_P(process, a_task_may_call_exit) {
  const auto child = [] {
    thread_pool pool(workers());
    run_inside(pool, [] { exit_process(chosen_status); });
  };
  EXPECT_EQ(exit_status_of(child), chosen_status);
}

TEST_P(process, a_task_of_a_static_pool_may_call_exit_while_others_wait_for_it) {
  const auto child = [] {
    static thread_pool pool(workers());
    latch parked;
    pool.execute([] {
      execute_copies(pool, 100, nothing);
      auto exiting = pool.submit([] { exit_process(chosen_status); });
      // A timed wait leaves the task to another thread.
      static_cast<void>(exiting.wait_for(never));
    });
    parked.wait();
  };
  EXPECT_EQ(exit_status_of(child), chosen_status);
}

TEST_P(process, the_last_owner_may_be_dropped_in_any_kind_of_task) {
  using task = std::function<void()>;
  const std::array<submitter, 4> submissions{
      [](thread_pool& pool, task owner) { pool.execute(std::move(owner)); },
      [](thread_pool& pool, task owner) { pool.submit(nothing).then(std::move(owner)); },
      [](thread_pool& pool, task owner) { pool.submit_after(1ms, std::move(owner)); },
      [](thread_pool& pool, task owner) { strand(pool).execute(std::move(owner)); }};
  for (const auto& submit : submissions) {
    EXPECT_EQ(exit_status_of([&] { leave_pool_to(submit, workers()); }), 0)
        << "submission " << &submit - submissions.data();
  }
}

TEST_P(process, a_pools_callbacks_end_with_it_though_a_thread_that_used_it_lives_on) {
  latch used;
  latch checked;
  const auto held = std::make_shared<int>();
  const auto callback = [held](const auto&...) {};
  std::optional<thread_pool> pool;
  pool.emplace(pool_options{.threads = workers(),
                            .on_thread_start = callback,
                            .on_thread_stop = callback,
                            .before_task = callback,
                            .after_task = callback,
                            .on_error = callback});
  const std::jthread guest([&] {
    pool->execute(nothing);
    used.count_down();
    checked.wait();
  });
  used.wait();
  pool.reset();
  EXPECT_EQ(held.use_count(), 2);
  checked.count_down();
}

TEST_P(process, a_forked_child_is_refused_by_an_inherited_pool_and_can_destroy_it) {
  auto pool = std::make_unique<thread_pool>(options());
  const auto timer = pool->submit_after(never, nothing);
  run_together(*pool, workers());
  const auto child = [&] {
    EXPECT_EQ(rejection_of([&] { pool->execute(nothing); }), rejection::shut_down);
    EXPECT_EQ(rejection_of([&] { fork_tree(*pool, 1); }), rejection::shut_down);
    EXPECT_FALSE(pool->try_submit(nothing).has_value());
    pool.reset();
  };
  EXPECT_EQ(exit_status_of(child), 0);
  EXPECT_EQ(pool->submit(returning(1)).get(), 1);
}

TEST_P(process, a_forked_child_can_destroy_a_periodic_task_that_was_running) {
  latch running;
  latch released;
  thread_pool pool(options());
  auto tick = pool.execute_every(1ms, [&] {
    running.count_down();
    released.wait();
  });
  running.wait();
  const auto child = [&] {
    tick = {};
    std::_Exit(chosen_status);
  };
  EXPECT_EQ(exit_status_of(child), chosen_status);
  released.count_down();
}

TEST_P(process, a_child_forked_by_a_task_is_refused_too) {
  thread_pool pool(options());
  run_together(pool, workers());
  const auto child = [&] {
    std::_Exit(rejection_of([&] { pool.execute(nothing); }) ? chosen_status : 1);
  };
  run_inside(pool, [&] { EXPECT_EQ(exit_status_of(child), chosen_status); });
}

TEST_P(process, a_child_forked_in_a_loop_is_refused_after_it) {
  thread_pool pool(options());
  run_together(pool, workers());
  const auto fork_in_a_loop = [&] {
    pid_t child = -1;
    parallel_for(pool, 0, 1, [&](int) { child = fork(); });
    if (child == 0) {
      std::_Exit(rejection_of([&] { pool.execute(nothing); }) ? chosen_status : 1);
    }
    int status = 0;
    ASSERT_EQ(waitpid(child, &status, 0), child);
    EXPECT_TRUE(WIFEXITED(status) && WEXITSTATUS(status) == chosen_status) << status;
  };
  fork_in_a_loop();
  run_inside(pool, fork_in_a_loop);
}

// A sanitizer's own locks and threads do not survive a fork beside running threads.
#ifndef SKUA_TEST_SANITIZED
TEST_P(process, a_child_forked_beside_a_busy_pool_can_make_its_own) {
  latch done;
  auto inherited = std::make_unique<thread_pool>(options());
  resubmit_until(*inherited, done);
  const auto child = [&] {
    counter leaves{0};
    thread_pool own(2);
    execute_tree(own, 10, leaves);
    own.wait_idle();
    EXPECT_EQ(leaves, 1024U);
    inherited.reset();
  };
  for (int round = 0; round < 5; ++round) {
    EXPECT_EQ(exit_status_of(child), 0);
  }
  done.count_down();
}

// The other thread holds the timers' mutex for much of the time.
TEST_P(process, a_child_forked_beside_busy_timers_can_cancel_one_that_it_inherits) {
  thread_pool pool(options());
  auto timer = pool.submit_after(never, nothing);
  const std::jthread setter([&](const std::stop_token& token) {
    while (!token.stop_requested()) {
      pool.submit_after(never, nothing).cancel();
    }
  });
  const auto child = [&] {
    std::_Exit(timer.cancel() && !pool.await_termination(never) ? chosen_status : 1);
  };
  for (int round = 0; round < 10; ++round) {
    ASSERT_EQ(exit_status_of(child), chosen_status);
  }
}
#endif

}  // namespace
}  // namespace skua::test
