// The promises that hold alike for every loop and for a group.

#include <array>
#include <mutex>
#include <numeric>
#include <ranges>

#include "support/sized_pool.hpp"

namespace skua::test {
namespace {

using iteration = std::function<void(std::size_t)>;

/// One way to call a body for each number below a count.
struct construct {
  const char* name;
  void (*run)(thread_pool& pool, std::size_t count, const iteration& body);
};

void run_by_for(thread_pool& pool, std::size_t count, const iteration& body) {
  parallel_for(pool, 0, count, body);
}

void run_by_grain(thread_pool& pool, std::size_t count, const iteration& body) {
  parallel_for(pool, 0, count, body, {.grain = 1});
}

void run_by_for_each(thread_pool& pool, std::size_t count, const iteration& body) {
  parallel_for_each(pool, std::views::iota(0U, static_cast<unsigned>(count)), body);
}

void run_by_reduce(thread_pool& pool, std::size_t count, const iteration& body) {
  const auto one = [&](std::size_t i) {
    body(i);
    return std::size_t{1};
  };
  EXPECT_EQ(parallel_reduce(pool, 0, count, 0, one, std::plus()), count);
}

// A scan may read an item twice, so the body stands for the first read.
void run_by_scan(thread_pool& pool, std::size_t count, const iteration& body) {
  std::vector<int> reads(count);
  const auto one = [&](unsigned i) {
    if (reads[i]++ == 0) {
      body(i);
    }
    return 1U;
  };
  const auto items = std::views::iota(0U, static_cast<unsigned>(count));
  std::vector<unsigned> totals(count);
  parallel_scan(pool, std::views::transform(items, one), totals.begin());
  EXPECT_TRUE(std::ranges::equal(totals, items, {}, [](unsigned total) { return total - 1; }));
}

void run_by_group(thread_pool& pool, std::size_t count, const iteration& body) {
  task_group group(pool);
  for (std::size_t i = 0; i < count; ++i) {
    group.run([&body, i] { body(i); });
  }
  group.wait();
}

class every_construct : public sized_pool {
 protected:
  static void for_each(const std::function<void(const construct&)>& check) {
    for (const construct& each : {construct{"for", run_by_for},
                                  {"grain", run_by_grain},
                                  {"for_each", run_by_for_each},
                                  {"reduce", run_by_reduce},
                                  {"scan", run_by_scan},
                                  {"group", run_by_group}}) {
      SCOPED_TRACE(each.name);
      check(each);
    }
  }

  static void outside_and_inside(thread_pool& pool,
                                 const std::function<void(const construct&)>& check) {
    for_each(check);
    run_inside(pool, [&] { for_each(check); });
  }

  static void expect_each_once(thread_pool& pool, const construct& way, std::size_t count) {
    std::vector<int> visits(count);
    way.run(pool, count, [&](std::size_t i) { ++visits.at(i); });
    EXPECT_EQ(visits, std::vector<int>(count, 1));
  }

  /// Teaches this thread that the construct's call site is brief.
  static void run_briefly(thread_pool& pool, const construct& way, std::size_t count) {
    for (int run = 0; run < 40; ++run) {
      way.run(pool, count, [](std::size_t) {});
    }
  }
};
SKUA_AT_EVERY_SIZE(every_construct);

TEST_P(every_construct, needs_no_worker_but_the_caller) {
  thread_pool pool(options({.capacity = 1}));
  const occupation busy(pool);
  pool.execute(nothing);
  for_each([&](const construct& way) { expect_each_once(pool, way, 1'000); });
}

TEST_P(every_construct, lets_as_many_iterations_meet_as_there_are_threads) {
  thread_pool pool(options());
  const auto meet = [&](std::size_t count, bool after_brief_runs) {
    for_each([&](const construct& way) {
      if (after_brief_runs) {
        run_briefly(pool, way, count);
      }
      latch all(count);
      way.run(pool, count, [&](std::size_t) { all.arrive_and_wait(); });
      EXPECT_TRUE(all.is_open());
    });
  };
  // A reduction's blocks cannot depend on the pool's size, and hold one term each up to this count.
  const std::size_t most = std::min<std::size_t>(workers(), 16);
  for (const bool after_brief_runs : {false, true}) {
    meet(2, after_brief_runs);
    meet(most + 1, after_brief_runs);
    run_inside(pool, [&] { meet(most, after_brief_runs); });
  }
}

TEST_P(every_construct, strands_nothing_behind_an_iteration_that_blocks) {
  constexpr std::size_t count = 200;
  thread_pool pool(options());
  for_each([&](const construct& way) {
    run_briefly(pool, way, count);
    latch ends(2);
    way.run(pool, count, [&](std::size_t i) {
      if (i == 0 || i == count - 1) {
        ends.arrive_and_wait();
      }
    });
    EXPECT_TRUE(ends.is_open());
  });
}

TEST_P(every_construct, nests_in_every_other) {
  thread_pool pool(options());
  thread_pool other(2);
  outside_and_inside(pool, [&](const construct& outer) {
    outer.run(pool, 6, [&](std::size_t i) {
      for_each([&](const construct& inner) { expect_each_once(i % 3 ? pool : other, inner, 50); });
    });
  });
}

TEST_P(every_construct, serves_many_outside_callers_at_once) {
  thread_pool pool(options());
  run_on_threads(8, [&](std::size_t caller) {
    for (std::size_t round = 0; round < 10; ++round) {
      for_each([&](const construct& way) { expect_each_once(pool, way, caller * round * 10); });
    }
  });
}

TEST_P(every_construct, finishes_under_a_mutex_that_every_other_worker_blocks_on) {
  std::mutex mutex;
  thread_pool pool(options());
  outside_and_inside(pool, [&](const construct& way) {
    const std::scoped_lock held(mutex);
    execute_copies(pool, 2 * workers(), [&] { const std::scoped_lock wanted(mutex); });
    way.run(pool, 5, [&](std::size_t) { expect_each_once(pool, way, 100); });
  });
}

TEST_P(every_construct, finishes_under_a_mutex_that_each_outer_iteration_takes) {
  std::mutex mutex;
  thread_pool pool(options());
  outside_and_inside(pool, [&](const construct& way) {
    way.run(pool, 20, [&](std::size_t) {
      const std::scoped_lock held(mutex);
      way.run(pool, 8, [](std::size_t) { std::this_thread::yield(); });
    });
    expect_each_once(pool, way, 10);
  });
}

TEST_P(every_construct, leaves_a_threads_scratch_alone_across_a_nested_one) {
  per_thread<std::size_t> scratch;
  thread_pool pool(options());
  outside_and_inside(pool, [&](const construct& way) {
    way.run(pool, 30, [&](std::size_t i) {
      std::size_t& own = scratch.local() = i;
      pool.execute([&] { scratch.local() = SIZE_MAX; });
      way.run(pool, 8, [](std::size_t) { std::this_thread::yield(); });
      EXPECT_EQ(own, i);
    });
  });
}

TEST_P(every_construct, rethrows_one_exception_when_running_work_is_over_and_reports_the_other) {
  thread_pool pool(options());
  for (const bool after_brief_runs : {false, true}) {
    for_each([&](const construct& way) {
      run_briefly(pool, way, after_brief_runs ? 2 : 0);
      latch both(2);
      bool finished = false;
      const iteration meet_and_throw = [&](std::size_t i) {
        both.arrive_and_wait();
        if (i == 1) {
          std::this_thread::sleep_for(moment / 5);
          finished = true;
        }
        throw task_error("either");
      };
      EXPECT_TRUE(throws<task_error>([&] { way.run(pool, 2, meet_and_throw); }, "either"));
      EXPECT_TRUE(finished);
      EXPECT_EQ(take_errors(), messages{"either"});
      expect_each_once(pool, way, 100);
    });
  }
}

TEST_P(every_construct, skips_what_has_not_started_after_an_exception) {
  thread_pool pool(options());
  const occupation busy(pool);
  for_each([&](const construct& way) {
    counter started{0};
    const iteration fail = [&](std::size_t) {
      ++started;
      throw task_error("first");
    };
    EXPECT_TRUE(throws<task_error>([&] { way.run(pool, 1'000, fail); }));
    EXPECT_EQ(started, 1U);
  });
}

TEST_P(every_construct, is_refused_after_shutdown_unless_it_is_part_of_accepted_work) {
  thread_pool pool(options());
  run_inside(pool, [&] {
    pool.shutdown();
    for_each([&](const construct& way) { expect_each_once(pool, way, 1'000); });
  });
  for_each([&](const construct& way) {
    EXPECT_EQ(rejection_of([&] { expect_each_once(pool, way, 10); }), rejection::shut_down);
  });
}

}  // namespace
}  // namespace skua::test
