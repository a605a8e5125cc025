#include "platform/cpus.hpp"

#include <sched.h>

#include <array>

namespace skua::platform {
namespace {

// Linux can be built for 8192 CPUs; one cpu_set_t holds 1024.
using cpu_mask = std::array<cpu_set_t, 8>;
constexpr std::size_t mask_bits = sizeof(cpu_mask) * 8;

}  // namespace

std::vector<std::size_t> allowed_cpus() {
  std::vector<std::size_t> cpus;
  cpu_mask mask{};
  if (sched_getaffinity(0, sizeof mask, mask.data()) == 0) {
    for (std::size_t cpu = 0; cpu < mask_bits; ++cpu) {
      if (CPU_ISSET_S(cpu, sizeof mask, mask.data())) {
        cpus.push_back(cpu);
      }
    }
  }
  return cpus;
}

void run_on_cpus(std::span<const std::size_t> cpus) noexcept {
  cpu_mask mask{};
  for (const std::size_t cpu : cpus) {
    CPU_SET_S(cpu, sizeof mask, mask.data());
  }
  sched_setaffinity(0, sizeof mask, mask.data());
}

std::filesystem::path cgroup_root() { return "/"; }

}  // namespace skua::platform
