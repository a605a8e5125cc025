#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace skua {

struct worker_stats {
  std::size_t threads = 0;  // alive now
  std::size_t peak_threads = 0;
  std::size_t queued = 0;

  // Each task that was offered ends up in one of these four.
  std::uint64_t completed = 0;  // returned
  std::uint64_t failed = 0;     // threw
  std::uint64_t cancelled = 0;
  std::uint64_t rejected = 0;

  std::uint64_t steals = 0;
  std::uint64_t lost_steal_races = 0;
  std::uint64_t sleeps = 0;
  std::uint64_t wakes = 0;
  std::uint64_t useless_wakes = 0;  // followed by another sleep, with no job between
};

// Totals, which include what outside threads did. They are exact once the pool is idle.
struct pool_stats : worker_stats {
  std::vector<worker_stats> workers;  // by thread number, spares included
};

}  // namespace skua
