// Recordings of real pools. A time is checked only against a bound that no schedule can break.

#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <mutex>
#include <optional>
#include <skua/mutex.hpp>
#include <skua/profiler.hpp>
#include <skua/skua.hpp>
#include <string>
#include <thread>

#include "profile/profiling.hpp"
#include "support/sync.hpp"

namespace skua::test {
namespace {

using namespace std::chrono_literals;

task<> hop_onto(thread_pool& pool) { co_await pool.schedule(); }

TEST_F(profiling, counts_every_job_and_times_a_sample_of_tiny_ones) {
  constexpr std::uint64_t tasks = 100'000;
  std::string where;
  const json pool = record({.threads = 2}, [&](thread_pool& subject) {
    for (std::uint64_t count = 0; count < tasks; ++count) {
      subject.execute([] {});
      where = where.empty() ? line_above() : std::move(where);
    }
  });
  const json site = find_by(pool.at("sites"), "site", where);
  EXPECT_EQ(site.at("count"), tasks);
  EXPECT_EQ(site.at("made_by_guests"), tasks);
  EXPECT_LT(site.at("timed"), tasks / 2);
  EXPECT_NEAR(site.at("own").at("count"), tasks, tasks / 10.0);
  EXPECT_EQ(pool.at("completed"), tasks);
  EXPECT_EQ(sum_over(pool.at("workers"), "started"), tasks);
  EXPECT_EQ(pool.at("samples").back().at("made"), tasks);
  EXPECT_EQ(pool.at("producers").at(0).at("site"), where);
}

void fork_evenly(thread_pool& pool, int levels) {
  if (levels != 0) {
    const auto half = [&] { fork_evenly(pool, levels - 1); };
    fork_join(pool, half, half);
  }
}

TEST_F(profiling, counts_every_branch_of_tiny_forks_and_times_a_sample) {
  constexpr std::uint64_t branches = (2U << 16U) - 2;
  const json pool = record({.threads = 2}, [](thread_pool& subject) { fork_evenly(subject, 16); });
  const json site = find_by(pool.at("sites"), "kind", "fork");
  EXPECT_EQ(site.at("count"), branches);
  EXPECT_LT(site.at("timed"), branches / 2);
  EXPECT_NEAR(site.at("own").at("count"), branches, branches / 10.0);
  EXPECT_EQ(pool.at("samples").back().at("started"), branches);
}

TEST_F(profiling, times_every_long_task) {
  const json pool = record({.threads = 4}, [](thread_pool& subject) {
    for (int count = 0; count < 400; ++count) {
      subject.execute([] { sleep_at_least(200us); }, {.name = "long"});
    }
  });
  const json site = find_by(pool.at("sites"), "name", "long");
  EXPECT_EQ(site.at("timed"), 400);
  EXPECT_GE(site.at("running").at("total_ns"), 400 * 200'000);
}

TEST_F(profiling, covers_every_way_to_make_work) {
  const json pool = record({.threads = 2}, [](thread_pool& subject) {
    const auto nothing = [] {};
    subject.execute(nothing);
    subject.submit(nothing).then(nothing).get();
    subject.submit_after(1ms, nothing).get();
    strand(subject).submit(nothing).get();
    fork_join(subject, nothing, nothing);
    task_group group(subject);
    group.run(nothing);
    group.wait();
    parallel_for(subject, 0, 100, [](int) {});
    spawn(subject, hop_onto(subject)).get();
  });
  for (const char* kind : {"execute", "submit", "continuation", "timer", "strand", "fork", "group",
                           "loop", "coroutine"}) {
    const json site = find_by(pool.at("sites"), "kind", kind);
    EXPECT_EQ(site.at("file"), __FILE__) << kind;
    EXPECT_GE(site.at("timed"), 1) << kind;
  }
}

TEST_F(profiling, sees_each_task_beside_the_hooks_when_the_queue_is_bounded) {
  std::atomic<unsigned> hooked{0};
  const pool_options options{
      .threads = 1, .capacity = 1, .when_full = when_full::caller_runs, .before_task = [&] {
        ++hooked;
      }};
  const json pool = record(options, [](thread_pool& subject) {
    latch started;
    latch released;
    subject.execute([&] {
      started.count_down();
      released.wait();
    });
    started.wait();
    subject.execute([] {});  // takes the one place
    subject.execute([] {});  // runs here
    released.count_down();
    strand(subject).execute([] {});
    subject.wait_idle();
  });
  EXPECT_EQ(hooked, 4U);
  EXPECT_EQ(sum_over(pool.at("sites"), "timed"), 4U);
  EXPECT_EQ(pool.at("guests").at("started"), 1);
}

TEST_F(profiling, sees_a_task_start_that_was_queued_before_the_recording) {
  thread_pool pool({.threads = 1, .name = "subject"});
  std::optional<profiler> recorder;
  pool.execute([&] {
    pool.execute([] {});
    recorder.emplace(path);
  });
  pool.wait_idle();
  recorder.reset();
  const json summary = find_by(read_summary(path).at("pools"), "name", "subject");
  EXPECT_EQ(sum_over(summary.at("workers"), "started"), 1U);
}

TEST_F(profiling, counts_a_timer_as_queued_only_once_it_is_due) {
  const auto start = std::chrono::steady_clock::now();
  std::chrono::nanoseconds until_run{};
  const json pool = record({.threads = 1}, [&](thread_pool& subject) {
    subject.submit_after(20ms, [&] { until_run = std::chrono::steady_clock::now() - start; }).get();
  });
  const json queued = find_by(pool.at("sites"), "kind", "timer").at("queued");
  EXPECT_LE(queued.at("max_ns"), (until_run - 19ms).count());
}

TEST_F(profiling, sees_a_task_sleep) {
  const json split = record_site([](thread_pool&) { std::this_thread::sleep_for(20ms); })["split"];
  EXPECT_GE(split.at("measured_ns"), 20 * one_ms);
  EXPECT_LT(split.at("on_cpu_ns"), split.at("measured_ns"));
  EXPECT_NE(split.at("asleep_ns"), 0);
}

TEST_F(profiling, leaves_blocking_scopes_and_waits_out_of_a_tasks_own_time) {
  const json site = record_site([](thread_pool& pool) {
    {
      const blocking_scope blocking;
      std::this_thread::sleep_for(10ms);
    }
    promise<void> unkept;
    unkept.get_future().wait_for(10ms);
    pool.submit([] { std::this_thread::sleep_for(10ms); }).get();
  });
  EXPECT_GE(site.at("blocked_ns"), 10 * one_ms);
  EXPECT_GT(site.at("waiting_ns"), 0);
  const std::uint64_t accounted = site.at("own").at("total_ns").get<std::uint64_t>() +
                                  site.at("blocked_ns").get<std::uint64_t>() +
                                  site.at("waiting_ns").get<std::uint64_t>();
  EXPECT_LE(accounted, site.at("running").at("total_ns"));
}

TEST_F(profiling, sees_a_backlog_a_blocked_producer_and_an_idle_worker_before_they_end) {
  profiler recorder(path);
  thread_pool pool({.threads = 2, .capacity = 3, .name = "subject"});
  const auto seen = [&] { return find_by(read_summary(path).at("pools"), "name", "subject"); };
  latch release;
  latch both_started(2);
  const auto hold_worker = [&] {
    both_started.count_down();
    release.wait();
  };
  pool.execute(hold_worker, {.name = "alone"});
  EXPECT_TRUE(eventually([&] {
    const json pools = read_summary(path).at("pools");
    return !pools.empty() && sum_over(pools.back().at("sites"), "idle_beside_ns") != 0;
  }));
  pool.execute(hold_worker);
  both_started.wait();
  const std::jthread producer([&] {
    for (int count = 0; count < 4; ++count) {
      pool.execute([] {});
    }
  });
  EXPECT_TRUE(eventually([&] { return seen().at("guests").at("full_queue_ns") != 0; }));
  EXPECT_EQ(seen().at("samples").back().at("queued"), 3);
  EXPECT_EQ(read_summary(path).at("complete"), false);
  release.count_down();
}

TEST_F(profiling, sees_an_outside_thread_wait) {
  const json pool = record({.threads = 1}, [](thread_pool& subject) {
    subject.submit_after(never, [] {}).wait_for(moment);
  });
  EXPECT_GT(pool.at("guests").at("waiting_ns"), 0);
}

TEST_F(profiling, says_who_stole_from_whom) {
  const json pool = record({.threads = 2}, [](thread_pool& subject) {
    latch both(2);
    const auto meet = [&] { both.arrive_and_wait(); };
    subject.submit([&] { fork_join(subject, meet, meet); }).get();
  });
  const json thief = find_by(pool.at("workers"), "steals_won", 1);
  EXPECT_EQ(thief.at("stolen_from").at(0).at("victim"), 1 - thief.at("number").get<int>());
}

TEST_F(profiling, covers_only_its_own_span_of_a_pool_that_outlives_it) {
  thread_pool pool({.threads = 2, .name = "subject"});
  for (const int tasks : {3, 5}) {
    pool.submit([] {}).get();
    pool.wait_idle();
    profiler recorder(path);
    for (int count = 0; count < tasks; ++count) {
      pool.execute([] {});
    }
    pool.wait_idle();
    recorder.stop();
    const json seen = find_by(read_summary(path).at("pools"), "name", "subject");
    EXPECT_EQ(seen.at("completed"), tasks);
    EXPECT_EQ(sum_over(seen.at("sites"), "count"), tasks);
    EXPECT_EQ(seen.at("ended"), false);
  }
}

TEST_F(profiling, starts_and_stops_while_the_pool_is_busy) {
  thread_pool pool(3);
  mutex shared;
  std::uint64_t added = 0;
  std::uint64_t rounds = 0;
  const auto add = [&] {
    const std::scoped_lock lock(shared);
    ++added;
  };
  {
    const std::jthread load([&](const std::stop_token& stop) {
      for (; !stop.stop_requested(); ++rounds) {
        pool.submit([&] { fork_join(pool, add, add); }).then(add).get();
      }
    });
    for (int count = 0; count < 10; ++count) {
      profiler recorder(path);
      thread_pool(1).execute([] {});
      EXPECT_TRUE(recorder.stop());
    }
  }
  EXPECT_EQ(added, 3 * rounds);
  EXPECT_EQ(read_summary(path).at("complete"), true);
}

TEST_F(profiling, gives_a_second_profiler_a_copy) {
  const std::string other = (folder / "other.json").string();
  profiler first(other);
  const json pool = record({.threads = 1}, [](thread_pool& subject) { subject.execute([] {}); });
  EXPECT_TRUE(first.stop());
  EXPECT_FALSE(first.stop());
  EXPECT_EQ(find_by(read_summary(other).at("pools"), "name", "subject"), pool);
}

TEST_F(profiling, bounds_the_sites_and_loses_no_count) {
  const json pool = record({.threads = 1}, [](thread_pool& subject) {
    for (int count = 0; count < 1000; ++count) {
      const std::string name = "request " + std::to_string(count);
      subject.execute([] {}, {.name = name});
    }
  });
  EXPECT_LE(pool.at("sites").size(), 256U);
  EXPECT_EQ(sum_over(pool.at("sites"), "count"), 1000U);
  EXPECT_EQ(find_by(pool.at("sites"), "name", nullptr).at("file"), __FILE__);
}

TEST_F(profiling, thins_out_the_samples_of_a_long_run) {
  // Long enough for 300 samples.
  const json pool =
      record({.threads = 1}, [](thread_pool&) { std::this_thread::sleep_for(1600ms); });
  const json& samples = pool.at("samples");
  EXPECT_LE(samples.size(), 256U);
  EXPECT_EQ(samples.front().at("at_ns"), pool.at("start_ns"));
  EXPECT_GT(samples.back().at("asleep_ns"), 0);
  for (std::size_t index = 1; index < samples.size(); ++index) {
    EXPECT_LT(samples[index - 1].at("at_ns"), samples[index].at("at_ns"));
    EXPECT_LE(samples[index - 1].at("asleep_ns"), samples[index].at("asleep_ns"));
  }
}

TEST_F(profiling, bounds_the_pools_and_counts_the_rest) {
  profiler recorder(path);
  for (int count = 0; count < 40; ++count) {
    const thread_pool passing({.threads = 1, .min_threads = 0});
  }
  recorder.stop();
  const json summary = read_summary(path);
  EXPECT_EQ(summary.at("pools_omitted"), 8);
  EXPECT_EQ(summary.at("pools").at(31).at("ended"), true);
}

TEST_F(profiling, writes_named_threads_nested_slices_flows_and_counters) {
  record({.threads = 1}, [](thread_pool& subject) {
    const auto inner = [] {};
    const auto outer = [&] { subject.submit(inner, {.name = "in\"\xFF"}).get(); };
    subject.submit(outer, {.name = "outer"}).get();
  });
  const json events = read_recording(path).at("traceEvents");
  const json outer = find_by(events, "name", "outer");
  const json inner = find_by(events, "name", "in\"\uFFFD");
  const auto end_of = [](const json& slice) {
    return slice.at("ts").get<double>() + slice.at("dur").get<double>();
  };
  EXPECT_LE(outer.at("ts"), inner.at("ts"));
  EXPECT_LE(end_of(inner), end_of(outer));
  const auto thread_called = [&](const char* name) {
    for (const json& each : events) {
      if (each.at("name") == "thread_name" && each.at("args").at("name") == name) {
        return each.at("tid");
      }
    }
    return json();
  };
  EXPECT_EQ(thread_called("subject-0"), outer.at("tid"));
  const json from = find_by(events, "ph", "s");
  const json to = find_by(events, "ph", "f");
  EXPECT_EQ(from.at("id"), to.at("id"));
  EXPECT_EQ(from.at("tid"), thread_called("outside thread"));
  EXPECT_EQ(to.at("ts"), outer.at("ts"));
  EXPECT_EQ(find_by(events, "ph", "C").at("args").at("tasks"), 0);

  std::ifstream file(path);
  const auto lines = std::count(std::istreambuf_iterator<char>(file), {}, '\n');
  EXPECT_EQ(lines, events.size() + 3);
}

TEST_F(profiling, reports_an_unwritable_path_once_and_records_nothing) {
  const std::filesystem::path missing = folder / "missing" / "run.json";
  for (const auto& [bad, reason] :
       {std::pair(missing, "No such file or directory"), std::pair(folder, "Is a directory")}) {
    testing::internal::CaptureStderr();
    profiler recorder(bad.string());
    EXPECT_FALSE(recorder.recording());
    EXPECT_EQ(thread_pool(1).submit([] { return 7; }).get(), 7);
    EXPECT_FALSE(recorder.stop());
    EXPECT_EQ(testing::internal::GetCapturedStderr(),
              "skua: cannot write the recording to \"" + bad.string() + "\": " + reason + '\n');
  }
}

TEST_F(profiling, reports_once_that_its_folder_has_gone) {
  profiler recorder(path);
  testing::internal::CaptureStderr();
  const std::filesystem::path moved = folder.string() + "-moved";
  std::filesystem::rename(folder, moved);
  thread_pool(1).execute([] {});
  EXPECT_FALSE(recorder.stop());
  EXPECT_EQ(std::ranges::count(testing::internal::GetCapturedStderr(), '\n'), 1);
  std::filesystem::rename(moved, folder);
}

// MinGW's std::filesystem has no symbolic links.
#ifndef SKUA_TEST_WINDOWS
TEST_F(profiling, writes_through_a_link) {
  const std::filesystem::path link = folder / "link.json";
  std::filesystem::create_symlink(path, link);
  profiler(link.string()).stop();
  EXPECT_TRUE(std::filesystem::is_symlink(link));
  EXPECT_EQ(read_summary(path).at("version"), 1);
}
#endif

}  // namespace
}  // namespace skua::test
