#include "platform/cpus.hpp"

#include <algorithm>
#include <thread>

namespace skua::platform {

std::size_t usable_cpu_count(std::size_t allowed) {
  const std::size_t cpus = allowed != 0 ? allowed : std::thread::hardware_concurrency();
  return std::max<std::size_t>(1, std::min(cpus, cgroup_cpu_quota().value_or(cpus)));
}

}  // namespace skua::platform
