// Empties every queue at once, so that the count of cancelled tasks is exact.

#include <array>
#include <new>
#include <skua/detail/stop_link.hpp>
#include <vector>

#include "scheduler/admission.hpp"
#include "scheduler/batches.hpp"
#include "scheduler/scheduler.hpp"
#include "scheduler/this_thread.hpp"

namespace skua::detail {
namespace {

// Moves the jobs that `take` yields to `jobs`, while `any_left`. It stops at `most`, since a task
// that is still running may go on adding more.
template <class Take, class AnyLeft>
void drain(std::vector<job*>& jobs, std::size_t most, Take take, AnyLeft any_left) {
  std::array<job*, largest_batch> batch{};
  for (const std::size_t limit = jobs.size() + most; jobs.size() < limit && any_left();) {
    if (jobs.capacity() - jobs.size() < batch.size()) {
      jobs.reserve(2 * (jobs.size() + batch.size()));
    }
    const auto taken = std::span(batch).first(take(batch));
    jobs.insert(jobs.end(), taken.begin(), taken.end());
    if (taken.empty()) {
      native_sync::yield();
    }
  }
}

// Under an exclusive, so no job is on its way from one queue to another.
void drain_all(scheduler& pool, seat& own, std::vector<job*>& jobs) {
  for (const lane where : all_lanes) {
    drain(
        jobs, pool.queue.size(where),
        [&](std::span<job*> batch) { return pool.queue.pop(own.tokens, where, batch); },
        [&] { return pool.queue.size(where) != 0; });
  }
  for (seat* victim : pool.seats.victims()) {
    for (job_deque* deque : {&victim->inbox, &victim->tasks}) {
      const auto take = [&](std::span<job*> batch) {
        deque->raid();
        return deque->steal(batch).count;
      };
      drain(jobs, (2 * deque->size()) + largest_batch, take, [&] { return !deque->empty(); });
    }
  }
}

}  // namespace

std::size_t scheduler::shutdown_now() noexcept {
  if (has(pool_flag::forked)) {
    return 0;
  }
  shutdown();
  seat* own = this_thread::take_seat(id);
  std::vector<job*> jobs;
  std::size_t cancelled = 0;
  {
    const roster::exclusive alone(seats);
    if (!has(pool_flag::cancelling)) {
      cancelled = feature_queues.count_waiting_tasks();
      set(pool_flag::cancelling);
    }
    try {
      if (own != nullptr) {
        prepare_to_fork(*own);  // a cancelled coroutine unwinds on this thread
        drain_all(*this, *own, jobs);
      }
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): workers cancel the rest
    }
  }

  stop_link::stop_all(*this);
  if (own != nullptr && !jobs.empty()) {
    // Engaged, as a job's captures may hold the pool's last owner.
    const this_thread::engagement engaged(*own);
    for (job* each : jobs) {
      cancelled += each->cancel(*own);
      own->retired.add();
    }
  }

  notice_idleness(own);
  return cancelled;
}

}  // namespace skua::detail
