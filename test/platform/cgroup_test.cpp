// The CPU quota, read from folders laid out as /proc and /sys/fs/cgroup are.

#include <gtest/gtest.h>

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <optional>
#include <random>
#include <string>

#include "platform/cpus.hpp"

namespace skua::test {
namespace {

class cgroup_quota : public testing::Test {
 protected:
  ~cgroup_quota() override { std::filesystem::remove_all(root_); }

  void write(const std::string& file, const std::string& text,
             std::ios::openmode mode = std::ios::out) const {
    std::filesystem::create_directories((root_ / file).parent_path());
    std::ofstream(root_ / file, mode) << text << '\n';
  }

  void belong_to(const std::string& line) const { write("proc/self/cgroup", line, std::ios::app); }

  void add_mount(const std::string& line) const {
    write("proc/self/mountinfo", line, std::ios::app);
  }

  void mount_v2(const std::string& top = "/") const {
    add_mount("30 23 0:26 " + top + " /v2 rw,nosuid shared:4 master:1 - cgroup2 cgroup2 rw");
  }

  void mount_v1(const std::string& controllers, const std::string& top = "/") const {
    add_mount("31 23 0:27 " + top + " /" + controllers + " ro - cgroup cgroup rw," + controllers);
  }

  void limit_v1(const std::string& folder, const std::string& microseconds) const {
    write(folder + "/cpu.cfs_quota_us", microseconds);
    write(folder + "/cpu.cfs_period_us", "100000");
  }

  [[nodiscard]] std::optional<std::size_t> quota() const {
    return platform::cgroup_cpu_quota(root_);
  }

  [[nodiscard]] std::optional<std::size_t> quota_of_v2_root(const std::string& limit) const {
    write("proc/self/cgroup", "0::/");
    mount_v2();
    write("v2/cpu.max", limit);
    return quota();
  }

 private:
  std::filesystem::path root_ = std::filesystem::path(testing::TempDir()) /
                                ("skua-cgroup-" + std::to_string(std::random_device()()));
};

TEST_F(cgroup_quota, is_absent_without_cgroups) {
  EXPECT_EQ(quota(), std::nullopt);
  add_mount("22 1 8:1 / / rw,relatime - ext4 /dev/sda1 rw");
  belong_to("0::/");
  write("cpu.max", "100000 100000");
  EXPECT_EQ(quota(), std::nullopt);
}

TEST_F(cgroup_quota, rounds_up_to_whole_cpus) {
  EXPECT_EQ(quota_of_v2_root("1000 100000"), 1U);
  EXPECT_EQ(quota_of_v2_root("200000 100000"), 2U);
  EXPECT_EQ(quota_of_v2_root("200001 100000"), 3U);
  EXPECT_EQ(quota_of_v2_root("200000 50000"), 4U);
}

TEST_F(cgroup_quota, max_means_no_limit) {
  EXPECT_EQ(quota_of_v2_root("max 100000"), std::nullopt);
}

TEST_F(cgroup_quota, a_junk_limit_is_ignored) {
  for (const char* junk : {"", "two cpus", "100000", "100000 0", "0 100000", "-5 100000",
                           "100000 -1", "1.5 1", "99999999999999999999999 100000"}) {
    EXPECT_EQ(quota_of_v2_root(junk), std::nullopt) << junk;
  }
}

TEST_F(cgroup_quota, junk_mounts_are_skipped) {
  for (const char* junk : {"", "junk", "1 2 3 / /v2", "1 2 3 / /v2 rw -", "- cgroup"}) {
    add_mount(junk);
  }
  EXPECT_EQ(quota_of_v2_root("300000 100000"), 3U);
}

TEST_F(cgroup_quota, is_the_tightest_among_the_ancestors) {
  mount_v2();
  belong_to("0::/a/b/c");
  write("v2/a/cpu.max", "800000 100000");
  write("v2/a/b/cpu.max", "300000 100000");
  write("v2/a/b/c/cpu.max", "max 100000");
  write("v2/a/b/c/child/cpu.max", "100000 100000");
  write("v2/a/sibling/cpu.max", "100000 100000");
  EXPECT_EQ(quota(), 3U);
  write("v2/a/b/c/cpu.max", "200000 100000");
  EXPECT_EQ(quota(), 2U);
}

TEST_F(cgroup_quota, a_cgroups_name_may_hold_colons_and_spaces) {
  mount_v2();
  belong_to("0::/pod.slice:cri:my app");
  write("v2/pod.slice:cri:my app/cpu.max", "200000 100000");
  EXPECT_EQ(quota(), 2U);
}

TEST_F(cgroup_quota, version_one_reads_only_the_cpu_controller) {
  mount_v1("cpuset");
  mount_v1("cpu,cpuacct");
  belong_to("5:cpuset:/other");
  belong_to("4:cpu,cpuacct:/job");
  limit_v1("cpuset/job", "100000");
  limit_v1("cpu,cpuacct/other", "100000");
  limit_v1("cpu,cpuacct/job", "-1");
  EXPECT_EQ(quota(), std::nullopt);
  limit_v1("cpu,cpuacct/job", "250000");
  EXPECT_EQ(quota(), 3U);
}

TEST_F(cgroup_quota, both_versions_may_be_mounted_at_once) {
  mount_v2();
  mount_v1("cpu");
  belong_to("3:cpu:/job");
  belong_to("1:name=systemd:/elsewhere");
  belong_to("0::/unit");
  limit_v1("cpu/job", "400000");
  EXPECT_EQ(quota(), 4U);
  write("v2/unit/cpu.max", "200000 100000");
  EXPECT_EQ(quota(), 2U);
}

TEST_F(cgroup_quota, a_container_sees_its_own_cgroup_at_the_mount_point) {
  mount_v1("cpu", "/docker/1f2e");
  belong_to("3:cpu:/docker/1f2e");
  limit_v1("cpu", "200000");
  EXPECT_EQ(quota(), 2U);
}

TEST_F(cgroup_quota, a_container_may_have_cgroups_of_its_own) {
  mount_v2("/docker/1f2e");
  belong_to("0::/docker/1f2e/service");
  write("v2/cpu.max", "400000 100000");
  write("v2/service/cpu.max", "300000 100000");
  EXPECT_EQ(quota(), 3U);
}

TEST_F(cgroup_quota, a_cgroups_name_may_have_what_mountinfo_escapes) {
  mount_v2(R"(/a\134x2db\040c.scope)");
  belong_to(R"(0::/a\x2db c.scope)");
  write("v2/cpu.max", "200000 100000");
  EXPECT_EQ(quota(), 2U);
}

TEST_F(cgroup_quota, a_mount_of_another_cgroup_sets_no_limit) {
  mount_v2("/docker/1f2e");
  belong_to("0::/docker/9a8b");
  write("v2/cpu.max", "100000 100000");
  EXPECT_EQ(quota(), std::nullopt);
}

}  // namespace
}  // namespace skua::test
