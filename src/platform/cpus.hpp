#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <vector>

namespace skua::platform {

// The CPUs that the calling thread may run on, in order. Empty if the OS does not say.
std::vector<std::size_t> allowed_cpus();

// Restricts the calling thread. The OS may refuse, if the CPUs have since been taken away.
void run_on_cpus(std::span<const std::size_t> cpus) noexcept;

// The folder that holds /proc. Empty where the system has no cgroups.
std::filesystem::path cgroup_root();

// The tightest CPU quota on this process's cgroup and its ancestors, in CPUs, rounded up. It reads
// /proc and the cgroup mounts below `root`.
std::optional<std::size_t> cgroup_cpu_quota(const std::filesystem::path& root = cgroup_root());

// Running totals of the cgroup that has the tightest quota.
struct cpu_throttling {
  double quota = 0;  // in CPUs
  std::uint64_t periods = 0;
  std::uint64_t throttled_periods = 0;
  std::uint64_t throttled_time = 0;  // nanoseconds, summed over CPUs
};

// None if there is no quota, or if the kernel does not give the totals.
std::optional<cpu_throttling> cgroup_throttling(const std::filesystem::path& root = cgroup_root());

// The smaller of the affinity and the quota, and at least 1.
std::size_t usable_cpu_count(std::size_t allowed = allowed_cpus().size());

}  // namespace skua::platform
