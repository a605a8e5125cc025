#include <tuple>
#include <type_traits>
#include <variant>

#include "support/sized_pool.hpp"

namespace skua::test {
namespace {

class forking : public sized_pool {
 protected:
  /// fork_join takes one path on an outside thread and another on a worker.
  void from_outside_and_inside(const std::function<void(thread_pool&)>& check) {
    thread_pool pool(options());
    check(pool);
    run_inside(pool, [&] { check(pool); });
  }

  /// Runs both branches at once, so one of them on another thread.
  static void fork_apart(thread_pool& pool, const std::function<void()>& first,
                         const std::function<void()>& second) {
    latch both(2);
    const auto after_meeting = [&both](const std::function<void()>& branch) {
      return [&both, &branch] {
        {
          const blocking_scope blocking;
          both.arrive_and_wait();
        }
        branch();
      };
    };
    fork_join(pool, after_meeting(first), after_meeting(second));
  }
};
SKUA_AT_EVERY_SIZE(forking);

int fork_ladder(thread_pool& pool, int height) {
  if (height == 0) {
    return 0;
  }
  const auto [below, rung] =
      fork_join(pool, [&] { return fork_ladder(pool, height - 1); }, returning(1));
  return below + rung;
}

TEST_P(forking, gives_results_of_any_kind_in_the_order_of_the_branches) {
  from_outside_and_inside([](thread_pool& pool) {
    int target = 0;
    auto results = fork_join(
        pool, returning(1), nothing,
        [owned = std::make_unique<int>(3)]() mutable { return std::move(owned); },
        [&]() -> int& { return target; });
    static_assert(std::is_same_v<decltype(results),
                                 std::tuple<int, std::monostate, std::unique_ptr<int>, int&>>);
    EXPECT_EQ(std::get<0>(results), 1);
    EXPECT_EQ(*std::get<2>(results), 3);
    EXPECT_EQ(&std::get<3>(results), &target);
  });
}

TEST_P(forking, nests_widely_and_deeply) {
  from_outside_and_inside([](thread_pool& pool) {
    EXPECT_EQ(fork_tree(pool, 14), 1 << 14);
    EXPECT_EQ(fork_ladder(pool, 1'100), 1'100);
  });
}

TEST_P(forking, needs_no_spare_thread_however_many_callers_there_are) {
  thread_pool pool(options({.max_spare_threads = 0}));
  const auto fork = [&] { EXPECT_EQ(fork_tree(pool, 8), 256); };
  execute_copies(pool, 20, fork);
  run_on_threads(4, [&](std::size_t) { fork(); });
  pool.wait_idle();
}

TEST(fork_waiter, runs_a_fork_made_by_its_thiefs_thief) {
  thread_pool pool(2);
  latch forked;
  latch ran;
  std::thread::id runner;
  const auto last = [&] {
    runner = std::this_thread::get_id();
    ran.count_down();
  };
  const auto tell_and_block = [&] {
    forked.count_down();
    ran.wait();
  };
  const auto for_second_thief = [&] { fork_join(pool, tell_and_block, last); };
  const auto for_thief = [&] { fork_join(pool, [&] { ran.wait(); }, for_second_thief); };
  fork_join(pool, [&] { forked.wait(); }, for_thief);
  EXPECT_EQ(runner, std::this_thread::get_id());
}

TEST(fork_waiter, leaves_alone_the_forks_of_a_branch_beside_its_own) {
  thread_pool pool(2);
  latch inner_stolen;
  latch cousin_forked;
  latch inner_over;
  const std::thread::id waiter = std::this_thread::get_id();
  bool ran_inside_wait = false;
  const auto cousin = [&] {
    ran_inside_wait = std::this_thread::get_id() == waiter && !inner_over.is_open();
  };
  const auto tell_and_block = [&] {
    cousin_forked.count_down();
    inner_over.wait();
  };
  const auto beside = [&] {
    inner_stolen.wait();
    fork_join(pool, tell_and_block, cousin);
  };
  const auto keep_waiter_waiting = [&] {
    inner_stolen.count_down();
    cousin_forked.wait();
    std::this_thread::sleep_for(moment);
  };
  const auto inner = [&] {
    fork_join(pool, [&] { cousin_forked.wait(); }, keep_waiter_waiting);
    inner_over.count_down();
  };
  fork_join(pool, inner, beside);
  EXPECT_FALSE(ran_inside_wait);
}

TEST_P(forking, returns_only_when_every_branch_has_ended) {
  from_outside_and_inside([](thread_pool& pool) {
    int written = 0;
    fork_apart(pool, nothing, [&] {
      std::this_thread::sleep_for(moment);
      written = 1;
    });
    EXPECT_EQ(written, 1);
  });
}

TEST_P(forking, leaves_the_callers_frame_alone_after_it_returns) {
  from_outside_and_inside([](thread_pool& pool) {
    for (int round = 0; round < 200; ++round) {
      std::pair<int, int> written;
      fork_apart(pool, [&] { written.first = round; }, [&] { written.second = round; });
      ASSERT_EQ(written, std::pair(round, round));
    }
  });
}

TEST_P(forking, rethrows_the_exception_of_any_branch) {
  from_outside_and_inside([](thread_pool& pool) {
    EXPECT_TRUE(throws<task_error>([&] { fork_join(pool, throwing("1"), returning(0)); }, "1"));
    EXPECT_TRUE(throws<task_error>([&] { fork_join(pool, returning(0), throwing("2")); }, "2"));
    EXPECT_TRUE(throws<task_error>([&] { fork_apart(pool, nothing, throwing("3")); }, "3"));
    EXPECT_EQ(fork_tree(pool, 4), 16);
  });
}

TEST_P(forking, lets_a_running_branch_finish_before_it_rethrows) {
  from_outside_and_inside([](thread_pool& pool) {
    bool finished = false;
    const auto slow = [&] {
      std::this_thread::sleep_for(moment);
      finished = true;
    };
    EXPECT_TRUE(throws<task_error>([&] { fork_apart(pool, throwing("first"), slow); }));
    EXPECT_TRUE(finished);
  });
}

TEST_P(forking, skips_a_branch_that_has_not_started_after_an_exception) {
  counter runs{0};
  thread_pool pool(options());
  latch checked(workers());
  std::once_flag once;
  run_together(pool, workers(), [&] {
    std::call_once(once, [&] {
      EXPECT_TRUE(throws<task_error>([&] { fork_join(pool, throwing("x"), incrementing(runs)); }));
    });
    checked.arrive_and_wait();
  });
  EXPECT_EQ(runs, 0U);
}

TEST_P(forking, rethrows_one_of_two_exceptions_and_reports_the_other) {
  from_outside_and_inside([this](thread_pool& pool) {
    EXPECT_TRUE(throws<task_error>([&] { fork_apart(pool, throwing("both"), throwing("both")); }));
    EXPECT_EQ(take_errors(), messages{"both"});
  });
}

TEST_P(forking, destroys_the_results_that_an_exception_discards) {
  from_outside_and_inside([](thread_pool& pool) {
    auto value = std::make_shared<int>();
    const auto copy_value = [&value] { return value; };
    EXPECT_TRUE(
        throws<task_error>([&] { fork_join(pool, copy_value, throwing("x"), copy_value); }));
    EXPECT_EQ(value.use_count(), 1);
  });
}

TEST_P(forking, a_null_branch_is_an_invalid_argument) {
  from_outside_and_inside([](thread_pool& pool) {
    void (*const null)() = nullptr;
    const std::function<void()> empty;
    EXPECT_TRUE(throws<std::invalid_argument>([&] { fork_join(pool, null, nothing); }));
    EXPECT_TRUE(throws<std::invalid_argument>([&] { fork_join(pool, nothing, empty); }));
  });
}

TEST_P(forking, an_outside_caller_is_rejected_after_shutdown) {
  thread_pool pool(options());
  pool.shutdown();
  EXPECT_EQ(rejection_of([&] { fork_tree(pool, 1); }), rejection::shut_down);
}

TEST_P(forking, an_outside_call_that_has_begun_survives_shutdown) {
  thread_pool pool(options());
  const auto stop_and_fork = [&] {
    pool.shutdown();
    EXPECT_EQ(fork_tree(pool, 6), 64);
  };
  fork_apart(pool, stop_and_fork, stop_and_fork);
}

TEST_P(forking, a_branch_that_waits_for_its_pool_gets_a_logic_error) {
  from_outside_and_inside([](thread_pool& pool) {
    const auto wait = [&] { EXPECT_TRUE(throws<std::logic_error>([&] { pool.wait_idle(); })); };
    fork_apart(pool, wait, wait);
  });
}

}  // namespace
}  // namespace skua::test
