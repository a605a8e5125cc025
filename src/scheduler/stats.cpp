#include <algorithm>
#include <skua/stats.hpp>
#include <vector>

#include "scheduler/scheduler.hpp"
#include "scheduler/this_thread.hpp"

namespace skua::detail {

pool_stats scheduler::stats() {
  if (has(pool_flag::forked)) {
    return {};
  }
  const roster::reading inside(seats, this_thread::find_seat(*this));
  pool_stats total{seats.departed(), std::vector<worker_stats>(threads.size())};
  threads.count_threads(total);
  total.queued += queue.size();
  for (const seat* each : seats.everyone()) {
    each->add_to(total);
    if (each->is_worker()) {
      total.workers.resize(std::max(total.workers.size(), each->number() + 1));
      worker_stats& own = total.workers[each->number()];
      each->add_to(own);
      own.threads = each->has_thread ? 1 : 0;
      own.peak_threads = 1;
    }
  }
  // A deque can look occupied while its owner finds out that a thief has had the last job.
  if (seats.all_retired()) {
    total.queued = 0;
    std::ranges::for_each(total.workers, [](worker_stats& own) { own.queued = 0; });
  }
  return total;
}

}  // namespace skua::detail
