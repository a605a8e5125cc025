#pragma once

#include <atomic>
#include <cstdint>

namespace skua::stress {

struct totals {
  /// Callables that a pool accepted.
  std::uint64_t tasks = 0;
  /// Branches of fork_join, iterations of loops, and awaited coroutines.
  std::uint64_t parts = 0;
};

/// Runs the program that the seed describes, with at most 2 to the power `scale` tasks, and aborts
/// if skua breaks a promise. Each task that starts sets `alive`.
totals run_program(std::uint64_t seed, std::uint32_t scale, std::atomic<bool>& alive);

}  // namespace skua::stress
