// The recorder's parts alone, with times that the test chooses.

#include <gtest/gtest.h>

#include <cstdint>
#include <fstream>
#include <memory>
#include <string>
#include <vector>

#include "platform/cpus.hpp"
#include "profile/measures.hpp"
#include "profile/reading.hpp"
#include "profile/ticket_table.hpp"

namespace skua::test {
namespace {

namespace profile = detail::profile;

template <class Measure>
json as_written(const Measure& measure) {
  profile::json out;
  measure.write(out);
  return json::parse(out.take());
}

std::string after_escaping(const std::string& text) {
  profile::json out;
  out.value(text);
  return json::parse(out.take());
}

TEST(recorded_text, keeps_every_valid_character) {
  std::string text = "é € 😀 \xED\x9F\xBF \xF4\x8F\xBF\xBF";
  for (int code = 0; code < 0x80; ++code) {
    text += static_cast<char>(code);
  }
  EXPECT_EQ(after_escaping(text), text);
}

TEST(recorded_text, replaces_each_byte_that_is_not_utf8) {
  for (const std::string bad : {"\x80", "\xFF", "\xC0\xAF", "\xE0\x9F\xBF", "\xED\xA0\x80",
                                "\xF0\x8F\xBF\xBF", "\xF4\x90\x80\x80", "\xE2\x82"}) {
    std::string replaced;
    for (std::size_t count = 0; count < bad.size(); ++count) {
      replaced += "\uFFFD";
    }
    EXPECT_EQ(after_escaping(bad), replaced);
    EXPECT_EQ(after_escaping(bad + "z"), replaced + "z");
  }
}

TEST(recorded_distribution, has_no_percentiles_when_empty) {
  EXPECT_EQ(as_written(profile::distribution()), json::parse(R"({"count": 0, "total_ns": 0,
      "p50_ns": null, "p99_ns": null, "max_ns": null, "buckets": []})"));
}

TEST(recorded_distribution, weighs_each_sample) {
  profile::distribution times;
  times.add(1000, 98);
  times.add(50'000, 1);
  times.add(9'000'000, 1);
  const json seen = as_written(times);
  EXPECT_EQ(seen.at("count"), 100);
  EXPECT_EQ(seen.at("total_ns"), 9'148'000);
  EXPECT_NEAR(seen.at("p50_ns"), 1000, 130);
  EXPECT_NEAR(seen.at("p99_ns"), 50'000, 6500);
  EXPECT_EQ(seen.at("max_ns"), 9'000'000);
}

TEST(recorded_distribution, puts_a_time_in_the_bucket_that_spans_it) {
  for (std::uint64_t time = 0; time < 30'000'000'000'000; time += 1 + (time / 7)) {
    profile::distribution times;
    times.add(time, 1);
    const json bucket = as_written(times).at("buckets").at(0);
    ASSERT_LE(bucket.at(0), time);
    ASSERT_GT(bucket.at(1), time);
  }
}

json split_of(const platform::thread_usage& after) {
  profile::time_split split;
  split.add(100, {0, 0, 0}, after);
  const json seen = as_written(split);
  EXPECT_EQ(seen.at("measured_ns"), 100);
  return {seen.at("on_cpu_ns"), seen.at("waiting_for_cpu_ns"), seen.at("asleep_ns")};
}

TEST(recorded_split, calls_sleep_only_what_the_os_does_not_explain) {
  EXPECT_EQ(split_of({20, 30, 1}), json({20, 30, 50}));
  EXPECT_EQ(split_of({120, 30, 1}), json({100, 0, 0}));
}

TEST(recorded_split, has_no_sleep_for_a_thread_that_never_gave_way) {
  EXPECT_EQ(split_of({20, 30, 0}), json({20, 80, 0}));
}

TEST(recorded_split, is_unknown_without_the_schedulers_account) {
  EXPECT_EQ(split_of({20, std::nullopt, 1}), json({20, nullptr, nullptr}));
}

TEST(recorded_split, leaves_out_a_stretch_that_is_shorter_than_the_cpu_clocks_step) {
  profile::time_split split;
  const platform::thread_usage coarse{0, std::nullopt, std::nullopt, 100};
  split.add(99, coarse, coarse);
  split.add(100, coarse, coarse);
  EXPECT_EQ(as_written(split).at("measured_ns"), 100);
  EXPECT_EQ(as_written(split).at("waiting_for_cpu_ns"), nullptr) << "sleeps are not counted";
}

TEST(recorded_sites, sample_tiny_jobs_and_return_to_timing_all_when_they_grow) {
  profile::site_record site({}, 1);
  const auto run = [&](int jobs, std::uint64_t length) {
    for (; jobs > 0; --jobs) {
      site.learn_length(length);
      site.timed.add(1);
    }
  };
  EXPECT_EQ(site.period(), 1U);
  run(100, 1000);
  EXPECT_EQ(site.period(), 256U);
  run(1, 1'000'000'000);
  EXPECT_GT(site.period(), 16U) << "one preempted job";
  run(32, 1'000'000);
  EXPECT_EQ(site.period(), 1U);
}

TEST(recorded_tickets, are_given_once_and_refused_when_full) {
  const auto table = std::make_unique<profile::ticket_table>();
  profile::site_record site({}, 1);
  const std::vector<std::uint64_t> jobs(1024);
  std::size_t issued = 0;
  for (const auto& job : jobs) {
    issued += table->issue(&job, {&site}) ? 1U : 0U;
  }
  EXPECT_LT(issued, jobs.size());
  EXPECT_EQ(site.tickets.get(), issued);
  EXPECT_EQ(table->take(jobs.data()).site, &site);
  EXPECT_EQ(table->take(jobs.data()).site, nullptr);
  EXPECT_TRUE(table->issue(jobs.data(), {&site}));
}

class cgroup_totals : public with_folder {
 protected:
  void put(const std::string& file, const std::string& text) const {
    std::filesystem::create_directories((folder / file).parent_path());
    std::ofstream(folder / file) << text << '\n';
  }
};

TEST_F(cgroup_totals, come_from_the_tightest_version_2_quota) {
  put("proc/self/mountinfo", "30 23 0:26 / /v2 rw - cgroup2 cgroup2 rw");
  put("proc/self/cgroup", "0::/pod/app");
  put("v2/pod/app/cpu.stat", "nr_periods 1\nnr_throttled 1\nthrottled_usec 1");
  EXPECT_FALSE(platform::cgroup_throttling(folder)) << "no quota";
  put("v2/pod/app/cpu.max", "90000 100000");
  put("v2/pod/cpu.max", "50000 100000");
  EXPECT_FALSE(platform::cgroup_throttling(folder)) << "no totals";
  put("v2/pod/cpu.stat", "usage_usec 9\nnr_periods 40\nnr_throttled 30\nthrottled_usec 7");
  const auto totals = platform::cgroup_throttling(folder).value();
  EXPECT_EQ(totals.quota, 0.5);
  EXPECT_EQ(totals.periods, 40U);
  EXPECT_EQ(totals.throttled_periods, 30U);
  EXPECT_EQ(totals.throttled_time, 7000U);
}

TEST_F(cgroup_totals, are_in_nanoseconds_in_version_1) {
  put("proc/self/mountinfo", "31 23 0:27 / /cpu ro - cgroup cgroup rw,cpu");
  put("proc/self/cgroup", "1:cpu:/");
  put("cpu/cpu.cfs_quota_us", "150000");
  put("cpu/cpu.cfs_period_us", "100000");
  put("cpu/cpu.stat", "nr_periods 4\nnr_throttled 3\nthrottled_time 7");
  EXPECT_EQ(platform::cgroup_throttling(folder).value().throttled_time, 7U);
}

}  // namespace
}  // namespace skua::test
