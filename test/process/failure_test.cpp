// Fails the k-th thread creation or allocation of a program, for every k. Each k gets a child
// process of its own, so that it meets cold caches.

#include <array>

#include "feature_workloads.hpp"
#include "support/child_process.hpp"
#include "support/interpose.hpp"
#include "support/sized_pool.hpp"

namespace skua::test {
namespace {

struct fault {
  system_call call;
  /// Whether the calls after the k-th fail too.
  bool lasts;
};

fault planned;
std::atomic<int> calls_before_fault{0};

bool fail_as_planned(system_call call) {
  if (call != planned.call) {
    return true;
  }
  const int left = calls_before_fault.fetch_sub(1, std::memory_order_relaxed);
  return left > 0 || (left < 0 && !planned.lasts);
}

/// Submits in every way, and keeps count of what the pool accepted.
class workload {
 public:
  void run_on(thread_pool& pool) {
    spawn(pool);
    expect_run_if([&] {
      pool.execute([task = task(), large = std::array<char, 4'000>{}] {
        if (large.back() == 0) {
          task();
        }
      });
    });
    expect_run_if([&] { pool.execute(task(), {.priority = priority::high}); });
    expect_run_if([&] { pool.execute([task = task()](const std::stop_token&) { task(); }); });
    expect_run_if([&] { strand(pool).execute(task()); });
    expect_run_if([&] { pool.submit(task()).wait(); });
    // A continuation is submitted when its input is ready, so its future is what reports a failure.
    expect_run_if([&] { pool.submit(nothing).then(task()).get(); });
    expect_run_if([&] {
      timer_ = pool.submit_after(100us, task());
      timer_.wait_for(moment);
    });
    attempt([&] { pool.execute([this, &pool] { spawn_and_fork(pool); }); });
    attempt([&] { pool.resize(pool.size() + 1); });
    attempt([&] { EXPECT_EQ(fork_tree(pool, 2), 4); });
    attempt([&] { when_all(pool.submit(nothing), pool.submit(nothing)).get(); });
    pool.wait_idle();
  }

  void expect_nothing_lost() {
    if (timer_.valid()) {
      EXPECT_NO_THROW(timer_.get());
    }
    EXPECT_EQ(runs_, accepted_);
  }

 private:
  // Enough to outgrow a deque and a slab, unless each task is an allocation to be failed in turn.
#ifdef SKUA_TEST_SANITIZED
  static constexpr int burst = 2;
#else
  static constexpr int burst = 3'000;
#endif

  // Small enough that std::function does not allocate.
  std::function<void()> task() { return incrementing(runs_); }

  void expect_run_if(const auto& submit) { accepted_ += attempt(submit) ? 1U : 0U; }

  void spawn(thread_pool& pool) {
    for (int count = 0; count < burst; ++count) {
      expect_run_if([&] { pool.execute(task()); });
    }
  }

  void spawn_and_fork(thread_pool& pool) {
    spawn(pool);
    attempt([&] { EXPECT_EQ(fork_tree(pool, 2), 4); });
    attempt([] { const blocking_scope blocking; });
  }

  counter accepted_{0};
  counter runs_{0};
  future<void> timer_;
};

void survive_fault(const pool_options& options) {
  workload work;
  std::optional<thread_pool> pool;
  {
    const interposition failing(fail_as_planned);
    if (!attempt([&] { pool.emplace(options); })) {
      return;
    }
    work.run_on(*pool);
  }
  work.expect_nothing_lost();
  EXPECT_EQ(pool->submit(returning(1)).get(), 1);
}

/// Here the fault ends soon after it begins, since a feature may have to wait for that. Nothing
/// more is submitted then, so the pool must recover by itself.
void survive_fault_in(const feature_workload& feature, bool inside, const pool_options& options) {
  thread_pool pool(options);
  std::optional<interposition> failing;
  latch started(2);
  latch done;
  const std::jthread user([&] {
    started.arrive_and_wait();
    const auto use = [&] { attempt([&] { feature.use(pool); }); };
    if (inside) {
      attempt([&] { pool.submit(use).get(); });
    } else {
      use();
    }
    done.count_down();
  });
  failing.emplace(fail_as_planned);
  started.count_down();
  for (int turns_left = 25; turns_left > 0 && !done.is_open();) {
    std::this_thread::sleep_for(200us);
    turns_left -= calls_before_fault < 0 ? 1 : 0;
  }
  failing.reset();
  done.wait();
  pool.wait_idle();
}

/// Gives the number of calls that `survive` makes, having failed each in turn.
int fail_each_call(const std::function<void()>& survive) {
  constexpr int fault_not_reached = 2;
  int status = 0;
  int k = 0;
  for (; status == 0; ++k) {
    calls_before_fault = k;
    status = exit_status_of([&] {
      const testing::TestResult& result =
          *testing::UnitTest::GetInstance()->current_test_info()->result();
      const int earlier_failures = result.total_part_count();
      survive();
      exit_process(result.total_part_count() != earlier_failures ? 1
                   : calls_before_fault >= 0                     ? fault_not_reached
                                                                 : 0);
    });
  }
  EXPECT_EQ(status, fault_not_reached) << "at call " << k;
  return k - 1;
}

/// The profiler makes hundreds of calls, the same ones wherever it starts. A sanitizer is here to
/// find leaks, and makes each child many times slower.
bool is_worth_its_children(const feature_workload& feature, bool inside) {
#ifdef SKUA_TEST_SANITIZED
  return inside && !planned.lasts && feature.use != use_the_profiler;
#else
  return !inside || feature.use != use_the_profiler;
#endif
}

void expect_to_survive_each(fault plan) {
  planned = plan;
  for (const pool_options& options :
       {pool_options{.threads = 3}, pool_options{.threads = 2, .min_threads = 0, .capacity = 64}}) {
    SCOPED_TRACE(options.threads);
    EXPECT_GT(fail_each_call([&] { survive_fault(options); }), 0) << "no call was intercepted";
  }
  // One worker, so that a task which waits needs a spare.
  const pool_options lazy{
      .threads = 1, .min_threads = 0, .on_error = [](const std::exception_ptr& error) {
        EXPECT_FALSE(attempt([&] { std::rethrow_exception(error); }));
      }};
  for (const feature_workload& feature : feature_workloads) {
    for (const bool inside : {false, true}) {
      if (!is_worth_its_children(feature, inside)) {
        continue;
      }
      SCOPED_TRACE(testing::Message() << feature.name << (inside ? " in a task" : ""));
      EXPECT_GT(fail_each_call([&] { survive_fault_in(feature, inside, lazy); }), 0);
    }
  }
}

TEST(failure, of_any_one_thread_creation_loses_nothing) {
  expect_to_survive_each({.call = system_call::create_thread, .lasts = false});
}

TEST(failure, of_all_thread_creation_from_any_point_loses_nothing) {
  expect_to_survive_each({.call = system_call::create_thread, .lasts = true});
}

TEST(failure, of_a_spare_that_an_outsider_needs_is_made_good_while_the_outsider_waits) {
  thread_pool pool(1);
  promise<void> gate;
  latch started;
  pool.execute([&started, opened = gate.get_future()] {
    started.count_down();
    opened.wait();
  });
  started.wait();
  std::this_thread::sleep_for(moment);  // so that the worker is asleep, and does not try itself
  planned = {.call = system_call::create_thread, .lasts = false};
  calls_before_fault = 0;
  const interposition failing(fail_as_planned);
  pool.submit([&] { gate.set_value(); }).get();
  EXPECT_LT(calls_before_fault, -1) << "the spare did not start at the second attempt";
}

// Clang's ThreadSanitizer lets neither malloc nor operator new be replaced.
#ifndef SKUA_TEST_THREAD_SANITIZER
TEST(failure, of_any_one_allocation_loses_nothing) {
  expect_to_survive_each({.call = system_call::allocate, .lasts = false});
}

TEST(failure, of_all_allocation_from_any_point_loses_nothing) {
  expect_to_survive_each({.call = system_call::allocate, .lasts = true});
}
#endif

}  // namespace
}  // namespace skua::test
