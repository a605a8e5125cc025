#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "diagnosis/diagnose.hpp"
#include "reader.hpp"

namespace skua::prof {
namespace {

using names = std::vector<std::string>;

recording stored(const std::string& name) {
  return read_recording(SKUA_RECORDINGS "/" + name + ".json");
}

recording run_live(const std::string& arguments) {
  const std::string path = "proof." + std::to_string(getpid()) + ".json";
  const std::string command = "SKUA_PROFILE=" + path + " '" SKUA_PROOF "' " + arguments;
  EXPECT_EQ(std::system(command.c_str()), 0);  // NOLINT(concurrency-mt-unsafe): one thread.
  recording run = read_recording(path);
  std::filesystem::remove(path);
  return run;
}

names causes(const recording& run) {
  names found;
  for (const finding& each : diagnose(run)) {
    found.push_back(each.cause);
  }
  return found;
}

bool reports(const recording& run, const std::string& cause) {
  return std::ranges::count(causes(run), cause) > 0;
}

site& site_named(recording& run, const std::string& label) {
  auto& sites = run.pools.at(0).sites;
  return sites.at(
      static_cast<std::size_t>(std::ranges::find(sites, label, &site::label) - sites.begin()));
}

struct fault {
  std::string cause;
  std::string site;
};

std::string cause_of(const testing::TestParamInfo<fault>& info) { return info.param.cause; }

class recorded : public testing::TestWithParam<fault> {};

TEST_P(recorded, fault_comes_first_with_its_site) {
  const auto findings = diagnose(stored(GetParam().cause));
  ASSERT_FALSE(findings.empty());
  EXPECT_EQ(findings[0].cause, GetParam().cause);
  EXPECT_EQ(findings[0].site, GetParam().site);
  EXPECT_EQ(findings[0].pool, "skua");
  EXPECT_EQ(findings[0].evidence.find("unknown"), std::string::npos) << findings[0].evidence;
  EXPECT_FALSE(findings[0].advice.empty());
}

TEST_P(recorded, twin_has_no_findings) {
  EXPECT_EQ(causes(stored(GetParam().cause + ".twin")), names{});
}

INSTANTIATE_TEST_SUITE_P(each, recorded,
                         testing::Values(fault{"tasks_too_small", "item"},
                                         fault{"producer_bound", "record"},
                                         fault{"blocked_workers", "programs.cpp:107"},
                                         fault{"lock_contention", "ledger"},
                                         fault{"imbalance", "tile"}, fault{"oversubscription", ""},
                                         fault{"cpu_throttling", ""}, fault{"wake_storm", "ping"},
                                         fault{"queue_contention", "request"},
                                         fault{"overload", "request"}),
                         cause_of);

TEST(rules, ordinary_programs_have_no_findings) {
  for (const char* name : {"idle_pool", "short_run", "light_server", "recursion", "parallel_loop",
                           "batch", "background"}) {
    EXPECT_EQ(causes(stored(name)), names{}) << name;
  }
}

TEST(rules, preemption_is_not_blocking) {
  EXPECT_EQ(causes(stored("oversubscription")), names{"oversubscription"});
  EXPECT_EQ(causes(stored("cpu_throttling")), names{"cpu_throttling"});
}

TEST(rules, time_off_the_cpu_is_not_blamed_if_the_system_cannot_explain_it) {
  for (const char* name : {"oversubscription", "blocked_workers"}) {
    recording run = stored(name);
    for (site& jobs : run.pools.back().sites) {
      jobs.split.asleep_ns = jobs.split.waiting_for_cpu_ns = std::nullopt;
    }
    for (thread& worker : run.pools.back().workers) {
      worker.waiting_for_cpu_ns = std::nullopt;
    }
    EXPECT_EQ(causes(run), names{}) << name;
  }
}

TEST(rules, a_quota_that_was_not_reached_leaves_the_blame_with_other_processes) {
  recording run = stored("cpu_throttling");
  run.cgroup->throttled_ns = run.cgroup->throttled_periods = 0;
  ASSERT_EQ(causes(run), names{"oversubscription"});
  EXPECT_TRUE(diagnose(run)[0].advice.starts_with("Other threads or processes"));
}

TEST(rules, throttling_that_the_jobs_did_not_feel_is_not_reported) {
  recording run = stored("oversubscription.twin");
  run.cgroup = stored("cpu_throttling").cgroup;
  EXPECT_EQ(causes(run), names{});
}

TEST(rules, waiting_for_a_skua_mutex_is_not_also_blocking) {
  EXPECT_EQ(causes(stored("lock_contention")), names{"lock_contention"});
}

TEST(rules, sleeping_is_harmless_while_nothing_is_queued) {
  recording run = stored("blocked_workers");
  for (sample& each : run.pools.at(0).samples) {
    each.queued = 0;
  }
  EXPECT_EQ(causes(run), names{});
}

TEST(rules, a_blocking_scope_is_blocking_only_once_the_spares_run_out) {
  recording run = stored("no_spares");
  ASSERT_EQ(causes(run), names{"blocked_workers"});
  EXPECT_EQ(diagnose(run)[0].site, "fetch");
  EXPECT_NE(diagnose(run)[0].advice.find("max_spare_threads"), std::string::npos);
  run.pools.at(0).peak_threads += 1;
  EXPECT_EQ(causes(run), names{});
}

TEST(rules, overestimated_sites_do_not_hide_an_exact_cost) {
  recording run = stored("lock_contention");
  site_named(run, "post").own.total_ns *= 10;
  site_named(run, "post").lock_wait_ns *= 10;
  EXPECT_EQ(causes(run), names{"lock_contention"});
}

TEST(rules, a_long_job_is_harmless_while_nobody_waits) {
  recording run = stored("imbalance");
  run.pools.at(0).guests.waiting_ns = 0;
  EXPECT_EQ(causes(run), names{});
}

TEST(rules, idle_workers_are_harmless_without_a_cpu_for_them) {
  for (const char* name : {"imbalance", "producer_bound"}) {
    recording run = stored(name);
    run.cpus = 1;
    EXPECT_EQ(causes(run), names{}) << name;
  }
}

TEST(rules, a_producer_that_sleeps_is_only_a_light_load) {
  recording run = stored("producer_bound");
  time_split& split = run.pools.at(0).producers.at(0).split;
  std::swap(split.on_cpu_ns, split.asleep_ns);
  EXPECT_EQ(causes(run), names{});
}

TEST(rules, rejections_and_blocked_producers_are_overload) {
  recording rejecting = stored("overload.twin");
  rejecting.pools.at(0).rejected = site_named(rejecting, "request").count;
  EXPECT_EQ(causes(rejecting), names{"overload"});

  recording blocking = stored("overload.twin");
  blocking.pools.at(0).guests.full_queue_ns = blocking.duration_ns / 2;
  EXPECT_EQ(causes(blocking), names{"overload"});
}

TEST(rules, a_long_idle_stretch_does_not_hide_a_fault) {
  recording run = stored("lock_contention");
  pool& idle = run.pools.at(0);
  constexpr double hour_ns = 3600e9;
  idle.samples.push_back(idle.samples.back());
  idle.samples.back().at_ns += hour_ns;
  idle.duration_ns += hour_ns;
  run.duration_ns += hour_ns;
  EXPECT_EQ(causes(run), names{"lock_contention"});
}

TEST(rules, findings_name_their_pool_and_are_ranked_across_pools) {
  recording run = stored("lock_contention");
  run.pools.push_back(stored("blocked_workers").pools.at(0));
  run.pools.back().name = "io";
  const auto findings = diagnose(run);
  ASSERT_EQ(causes(run), (names{"blocked_workers", "lock_contention"}));
  EXPECT_EQ(findings[0].pool, "io");
  EXPECT_EQ(findings[1].pool, "skua");
  EXPECT_GT(findings[0].cost_ns, findings[1].cost_ns);
}

TEST(rules, empty_parts_give_no_findings) {
  recording run;
  run.cgroup.emplace();
  run.mutexes.emplace_back();
  run.pools.resize(2);
  run.pools[1].sites.emplace_back();
  run.pools[1].workers.emplace_back();
  run.pools[1].producers.emplace_back();
  run.pools[1].samples.resize(2);
  EXPECT_EQ(causes(run), names{});
}

// A busy or limited machine really does cause these, whatever the program.
std::vector<finding> faults_of_the_program(const recording& run) {
  auto findings = diagnose(run);
  std::erase_if(findings, [](const finding& each) {
    return each.cause == "oversubscription" || each.cause == "cpu_throttling";
  });
  return findings;
}

class live : public testing::TestWithParam<fault> {};

TEST_P(live, fault_comes_first_with_its_site) {
  const auto findings = faults_of_the_program(run_live(GetParam().cause));
  ASSERT_FALSE(findings.empty());
  EXPECT_EQ(findings[0].cause, GetParam().cause);
  EXPECT_TRUE(findings[0].site.starts_with(GetParam().site)) << findings[0].site;
}

TEST_P(live, twin_lacks_the_fault) {
  EXPECT_FALSE(reports(run_live(GetParam().cause + " twin"), GetParam().cause));
}

INSTANTIATE_TEST_SUITE_P(clear, live,
                         testing::Values(fault{"blocked_workers", "programs.cpp:"},
                                         fault{"lock_contention", "ledger"}),
                         cause_of);

TEST(live_preemption, is_never_reported_as_blocking) {
  const recording run = run_live("oversubscription");
  EXPECT_TRUE(reports(run, "oversubscription") || reports(run, "cpu_throttling"));
  EXPECT_FALSE(reports(run, "blocked_workers"));
}

}  // namespace
}  // namespace skua::prof
