#include <gtest/gtest.h>
#include <sys/wait.h>

#include <chrono>
#include <cstdio>
#include <sstream>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "harness/open_loop.hpp"
#include "results/saved.hpp"
#include "results/summary.hpp"

namespace bench {
namespace {

using names = std::vector<std::string>;

struct outcome {
  int status;
  std::string text;

  bool says(const std::string& part) const { return text.contains(part); }
};

outcome run(const std::string& program, const std::string& arguments) {
  FILE* output = popen(("'" + program + "' " + arguments).c_str(), "r");
  std::string text;
  for (int next = std::fgetc(output); next != EOF; next = std::fgetc(output)) {
    text += static_cast<char>(next);
  }
  const int status = pclose(output);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, text};
}

names listed(const std::string& arguments) {
  std::istringstream lines(run(SKUA_BENCH, arguments + " --benchmark_list_tests 2>/dev/null").text);
  names found;
  for (std::string line; std::getline(lines, line);) {
    found.push_back(line.substr(0, line.find("/iterations")));
  }
  return found;
}

summary summary_of(const std::string& program, const std::string& arguments) {
  std::istringstream saved(run(program, arguments + " --benchmark_format=json 2>/dev/null").text);
  return summarize(read_results(saved));
}

pool_result timed(const char* pool, std::vector<double> figures) {
  return {pool, "", {{"figure", std::move(figures)}}};
}

row_summary judged(target goal, std::vector<pool_result> pools) {
  row_description row;
  row.goal = goal;
  row.bystanders = {"openmp"};
  return summarize({{}, {{row, std::move(pools)}}}).rows.front();
}

TEST(choices, rows_are_the_product_of_the_values) {
  EXPECT_EQ(listed("--pools classic --workers 301 --producers 3,1 --task-size 2.5us,10ns"),
            (names{"task-size/classic/workers:301/task_ns:10",
                   "task-size/classic/workers:301/task_ns:10/producers:3",
                   "task-size/classic/workers:301/task_ns:2500",
                   "task-size/classic/workers:301/task_ns:2500/producers:3"}));
}

TEST(choices, a_name_can_stand_for_several_workloads) {
  EXPECT_EQ(listed("--pools skua --workloads hop,latency --load 25"),
            (names{"hop-1/skua", "hop-100/skua", "latency/skua/load_percent:25"}));
}

TEST(choices, only_the_full_run_has_the_sweeps_and_programs) {
  const std::string filter = " '--benchmark_filter=^(skynet|nested)/skua/it'";
  EXPECT_EQ(listed(filter), names{"nested/skua"});
  EXPECT_EQ(listed("--full" + filter), (names{"nested/skua", "skynet/skua"}));
  EXPECT_GE(listed("--workloads workers --benchmark_filter=^nested/skua").size(), 4U);
}

TEST(choices, a_bad_one_is_explained) {
  for (const auto& [arguments, reason] : std::vector<std::pair<std::string, std::string>>{
           {"--pools skua,swan", "no pool 'swan'"},
           {"--workloads nest", "no workload or suite 'nest'"},
           {"--workers 2,0", "'0' is not a whole number from 1 to 4096"},
           {"--producers 1.5", "'1.5' is not a whole number"},
           {"--task-size 100", "'100' is not a time"},
           {"--task-size 200ms", "not between 10ns and 100ms"},
           {"--capture wide", "wide not in {8,32,"},
           {"--benchmark_min_time=nan", "not a number"},
           {"--workloads nested --task-size 1us", "none of the chosen workloads takes it"},
           {"--workloads sort --pools classic", "none of the chosen pools"},
           {"--benchmark_filter=skynet", "--full chooses them all"},
           {"--fast", "unrecognized"}}) {
    const auto refused = run(SKUA_BENCH, arguments + " 2>&1");
    EXPECT_GT(refused.status, 0) << arguments;
    EXPECT_TRUE(refused.says(reason)) << refused.text;
  }
}

TEST(checks, a_faulty_pool_fails_every_row_and_the_run) {
  const auto failed = run(SKUA_BENCH_FAULTY, "--smoke --producers 1 2>&1");
  EXPECT_EQ(failed.status, 1);
  EXPECT_TRUE(failed.says("submit-1/faulty FAILED: wrong result")) << failed.text;

  const auto saved = summary_of(SKUA_BENCH_FAULTY, "--smoke --producers 1");
  EXPECT_GE(saved.rows.size(), 26U);
  for (const auto& each : saved.rows) {
    EXPECT_TRUE(each.pools.at(0).error.starts_with("wrong result")) << each.row.name;
    EXPECT_FALSE(each.pools.at(0).figure) << each.row.name;
  }
}

TEST(saved, a_result_describes_itself) {
  const auto saved = summary_of(SKUA_BENCH,
                                "--pools skua,classic --workloads latency --load 90,50 --workers 7 "
                                "--benchmark_repetitions=2 --benchmark_min_time=0");
  EXPECT_EQ(saved.pools, (names{"classic", "skua"}));
  EXPECT_TRUE(saved.context.contains("version.skua"));
  ASSERT_EQ(saved.sweeps.size(), 1U);
  EXPECT_EQ(saved.sweeps[0].name, "latency/workers:7 by load_percent");
  const auto& last = saved.rows.at(1);
  EXPECT_EQ(last.row.unit, "us/request");
  EXPECT_EQ(last.row.parameters.at("load_percent"), 90);
  EXPECT_EQ(last.best, "classic");
  EXPECT_EQ(last.find("skua")->p999.value().repetitions, 2U);
}

TEST(saved, a_counter_that_was_not_measured_is_absent) {
  const auto saved = summary_of(
      SKUA_BENCH, "--pools skua --workloads then --benchmark_repetitions=2 --benchmark_min_time=0");
  EXPECT_TRUE(saved.rows.at(0).pools.at(0).cpu);
  EXPECT_FALSE(saved.rows.at(0).pools.at(0).p50);
}

TEST(saved, other_text_is_refused) {
  for (const char* text : {"", "[]", R"({"context": {)", R"({"context": {}, "benchmarks": []})"}) {
    std::istringstream saved(text);
    EXPECT_THROW(read_results(saved), std::runtime_error) << text;
  }
}

TEST(summary, the_best_is_neither_serial_nor_a_bystander) {
  const auto row =
      judged(times_faster(3), {timed("serial", {1}), timed("openmp", {2}), timed("classic", {50}),
                               timed("eigen", {90, 10, 20}), timed("skua", {10})});
  EXPECT_EQ(row.best, "eigen");
  EXPECT_EQ(row.ratio_to_best, 2);
  EXPECT_EQ(row.ratio_to_classic, 5);
  EXPECT_EQ(row.outcome, verdict::missed);
  EXPECT_EQ(row.find("eigen")->figure.value().spread, 1);
}

TEST(summary, each_kind_of_target_has_its_own_limit) {
  const std::vector pools{timed("classic", {10}), timed("asio", {5}), timed("skua", {11})};
  EXPECT_EQ(judged(times_classic_at_most(1.15), pools).outcome, verdict::met);
  EXPECT_EQ(judged(times_classic_at_most(1.05), pools).outcome, verdict::missed);
  EXPECT_EQ(judged(at_most(11), pools).outcome, verdict::met);
  EXPECT_EQ(judged(no_slower, {timed("skua", {11})}).outcome, verdict::unknown);
}

TEST(summary, skua_trails_only_beyond_the_noise) {
  const auto trails = [](std::vector<double> figures) {
    return judged(no_slower, {timed("asio", {9, 10, 11}), timed("skua", std::move(figures))})
        .trails;
  };
  EXPECT_TRUE(trails({12, 13, 14}));
  EXPECT_FALSE(trails({10, 13, 14}));
  EXPECT_FALSE(trails({13, 14}));
  EXPECT_FALSE(trails({1, 2, 3}));
}

TEST(summary, the_smallest_efficient_task_lies_between_two_sizes) {
  const auto sized = [](int size, double efficiency) {
    row_description row;
    row.workload = "task-size";
    row.name = "task-size/task_ns:" + std::to_string(size);
    row.parameters = {{"workers", 8}, {"task_ns", size}};
    return row_result{row, {timed("asio", {1e6}), timed("skua", {size / 2.0 / efficiency})}};
  };
  const auto all = summarize({{{"usable_cpus", "2"}}, {sized(10'000, 0.9), sized(100, 0.7)}});
  const auto& smallest = all.sweeps.at(0).smallest_tasks;
  ASSERT_EQ(smallest.size(), 2U);
  EXPECT_FALSE(smallest[0].nanoseconds);
  EXPECT_NEAR(smallest[1].nanoseconds.value(), 1000, 0.01);
}

// Timed from when each was sent, every request but the first would seem to be served at once.
TEST(open_loop, a_stalled_sender_makes_the_later_requests_late) {
  const settings chosen{
      .workers = 1, .task_ns = 1000, .load_percent = 50, .cpus = 2, .min_time = seconds(0)};
  const auto found = time_open_loop(chosen, [](request& due) {
    if (due.number == 1) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    due.serve();
  });
  EXPECT_GT(found.latency.value().p50, 19'000);
}

}  // namespace
}  // namespace bench
