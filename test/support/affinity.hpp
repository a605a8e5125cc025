#pragma once

#include <gtest/gtest.h>
#include <sched.h>

#include <cstddef>
#include <functional>
#include <vector>

#include "support/sync.hpp"

namespace skua::test {

inline std::vector<std::size_t> this_thread_cpus() {
  cpu_set_t mask;
  sched_getaffinity(0, sizeof mask, &mask);
  std::vector<std::size_t> cpus;
  for (std::size_t cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &mask)) {
      cpus.push_back(cpu);
    }
  }
  return cpus;
}

/// Runs `body` on an outside thread that may use one CPU only.
inline void run_pinned(const std::function<void()>& body) {
  run_on_threads(1, [&](std::size_t) {
    cpu_set_t mask;
    CPU_ZERO(&mask);
    CPU_SET(this_thread_cpus().front(), &mask);
    ASSERT_EQ(sched_setaffinity(0, sizeof mask, &mask), 0);
    body();
  });
}

}  // namespace skua::test
