#pragma once

// One small program for each feature. Any call in them may fail for want of memory or a thread;
// what they check is that a call which did not fail did all its work.

#include <unistd.h>

#include <array>
#include <cstdio>
#include <numeric>
#include <string>
#include <system_error>
#include <vector>

#include "support/sized_pool.hpp"

namespace skua::test {

/// Whether `call` succeeded. It may fail only in the two ways that running out is reported.
bool attempt(const auto& call) {
  try {
    call();
  } catch (const std::bad_alloc&) {
    return false;
  } catch (const std::system_error&) {
    return false;
  }
  return true;
}

inline void use_a_group(thread_pool& pool) {
  counter runs{0};
  std::size_t accepted = 0;
  task_group group(pool);
  for (int count = 0; count < 3; ++count) {
    accepted += attempt([&] { group.run([&](const std::stop_token&) { ++runs; }); }) ? 1U : 0U;
  }
  group.wait();
  EXPECT_EQ(runs, accepted);
}

inline void use_nested_groups(thread_pool& pool) {
  counter runs{0};
  task_group outer(pool);
  outer.run([&] {
    use_a_group(pool);
    ++runs;
  });
  fork_join(pool, [&] { outer.run(incrementing(runs)); }, [&] { outer.run(incrementing(runs)); });
  pool.submit([&] { outer.wait(); }).get();
  EXPECT_EQ(runs, 3U);
}

inline void use_loops(thread_pool& pool) {
  per_thread<int> visits;
  parallel_for(pool, 0, 8, [&](int) { ++visits.local(); }, {.grain = 1});
  EXPECT_EQ(std::accumulate(visits.begin(), visits.end(), 0), 8);

  constexpr int size = 10'000;
  std::vector<int> numbers(size, -1);
  parallel_scan(pool, numbers, numbers.begin());
  parallel_sort(pool, numbers);
  const auto is_in_place = [&](std::size_t at) {
    return numbers[at] == static_cast<int>(at) - size;
  };
  EXPECT_EQ(parallel_reduce(pool, 0U, numbers.size(), 0, is_in_place, std::plus{}), size);
}

inline void use_combinators(thread_pool& pool) {
  promise<int> source(pool);
  std::vector<future<int>> inputs;
  inputs.push_back(
      source.get_future().then([&](int value) { return pool.submit(returning(value)); }));
  inputs.push_back(pool.submit(returning(1)));
  source.set_value(1);
  EXPECT_EQ(when_any(std::move(inputs)).share().get().value, 1);
}

inline task<int> sleep_and_submit(thread_pool& pool) {
  co_await pool.schedule();
  co_await pool.sleep_for(10us);
  co_return co_await pool.submit(returning(1));
}

inline void use_coroutines(thread_pool& pool) {
  auto both = when_all(sleep_and_submit(pool), sleep_and_submit(pool));
  EXPECT_EQ(spawn(pool, std::move(both)).get(), std::tuple(1, 1));
}

inline void use_timers(thread_pool& pool) {
  auto far_off = pool.submit_after(never, returning(1));
  EXPECT_TRUE(far_off.cancel());
  EXPECT_EQ(pool.submit_after(10us, returning(1)).get(), 1);
  const periodic tick = pool.execute_every(10us, nothing);
  pool.submit_after(100us, nothing).get();
}

inline void use_a_strand(thread_pool& pool) {
  const strand in_order(pool);
  const auto runs = std::make_shared<int>(0);
  const int accepted = attempt([&] { in_order.execute([runs] { ++*runs; }); }) ? 1 : 0;
  EXPECT_EQ(in_order.submit([runs] { return *runs; }).get(), accepted);
}

inline void use_the_profiler(thread_pool& pool) {
  const std::string path = testing::TempDir() + "skua-failure-" + std::to_string(getpid());
  attempt([&] {
    const profiler recording(path);
    EXPECT_EQ(pool.submit(returning(1)).get(), 1);
    EXPECT_EQ(fork_tree(pool, 1), 2);
    EXPECT_GE(pool.stats().completed, 1U);
  });
  std::remove(path.c_str());
}

inline void shut_down_abruptly(thread_pool& pool) {
  const auto timer = pool.submit_after(never, nothing);
  const auto queued = pool.submit(nothing);
  pool.shutdown_now();
  EXPECT_TRUE(timer.ready());
  queued.wait();
}

struct feature_workload {
  const char* name;
  void (*use)(thread_pool&);
};

inline constexpr std::array<feature_workload, 9> feature_workloads{{
    {"group", use_a_group},
    {"nested groups", use_nested_groups},
    {"loops", use_loops},
    {"combinators", use_combinators},
    {"coroutines", use_coroutines},
    {"timers", use_timers},
    {"strand", use_a_strand},
    {"profiler", use_the_profiler},
    {"shutdown_now", shut_down_abruptly},
}};

}  // namespace skua::test
