// What POSIX lacks: thread ids, the scheduler's account, affinity, quotas and a process-wide fence.

#include <atomic>

#include "platform/accounting.hpp"
#include "platform/cpus.hpp"
#include "platform/process_fence.hpp"

namespace skua::platform {

std::uint32_t thread_id() noexcept {
  static constinit std::atomic<std::uint32_t> last{0};
  static constinit thread_local std::uint32_t own = 0;
  while (own == 0) {
    own = ++last;
  }
  return own;
}

thread_usage own_usage() noexcept { return {thread_cpu_time(), std::nullopt}; }

std::optional<thread_usage> usage_of(std::uint32_t /*thread*/) noexcept { return std::nullopt; }

std::vector<std::size_t> allowed_cpus() { return {}; }

void run_on_cpus(std::span<const std::size_t> /*cpus*/) noexcept {}

std::filesystem::path cgroup_root() { return {}; }

bool enable_process_fence() noexcept { return false; }

bool process_fence() noexcept { return false; }

}  // namespace skua::platform
