// Windows has CPUs in groups of up to 64, and a thread's affinity lies within one group. A CPU's
// number here is 64 times its group, plus its place there.

#include "platform/cpus.hpp"

#include <windows.h>

#include <atomic>
#include <bit>

namespace skua::platform {
namespace {

constexpr std::size_t group_size = 8 * sizeof(KAFFINITY);

bool is_whole_group(const GROUP_AFFINITY& affinity) {
  return static_cast<DWORD>(std::popcount(affinity.Mask)) ==
         GetActiveProcessorCount(affinity.Group);
}

}  // namespace

// A thread that may use the whole of its group counts as unrestricted, and so gets every group.
std::vector<std::size_t> allowed_cpus() {
  std::vector<std::size_t> cpus;
  GROUP_AFFINITY own{};
  if (!GetThreadGroupAffinity(GetCurrentThread(), &own)) {
    return cpus;
  }
  for (WORD group = 0; group < GetActiveProcessorGroupCount(); ++group) {
    const DWORD others = is_whole_group(own) ? GetActiveProcessorCount(group) : 0;
    for (std::size_t bit = 0; bit < group_size; ++bit) {
      if (group == own.Group ? ((own.Mask >> bit) & 1) != 0 : bit < others) {
        cpus.push_back((group * group_size) + bit);
      }
    }
  }
  return cpus;
}

// Threads are dealt to the groups in proportion to their CPUs.
void run_on_cpus(std::span<const std::size_t> cpus) noexcept {
  static constinit std::atomic<std::size_t> turn{0};
  if (cpus.empty()) {
    return;
  }
  GROUP_AFFINITY affinity{};
  affinity.Group = static_cast<WORD>(cpus[turn++ % cpus.size()] / group_size);
  for (const std::size_t cpu : cpus) {
    if (cpu / group_size == affinity.Group) {
      affinity.Mask |= KAFFINITY{1} << (cpu % group_size);
    }
  }
  SetThreadGroupAffinity(GetCurrentThread(), &affinity, nullptr);
}

std::filesystem::path cgroup_root() { return {}; }

}  // namespace skua::platform
