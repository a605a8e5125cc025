#pragma once

// One thread's belongings in one pool. A worker has a seat, and so has each guest: an outside
// thread that submits or forks. A seat outlives its thread, and passes to a later one.

#include <array>
#include <atomic>
#include <cstdint>
#include <skua/detail/runner.hpp>
#include <skua/duration.hpp>
#include <skua/stats.hpp>

#include "scheduler/gate.hpp"
#include "scheduler/global_queue.hpp"

namespace skua::detail {

// The most jobs that move between two queues at once.
inline constexpr std::size_t largest_batch = 64;

struct seat final : runner {
  seat(scheduler& owner, std::uint32_t worker) : runner(owner, worker), inbox({&owner}) {}

  [[nodiscard]] std::size_t number() const noexcept { return worker_id - 1; }
  [[nodiscard]] std::size_t queued() const noexcept { return tasks.size() + inbox.size(); }
  [[nodiscard]] bool has_jobs() const noexcept { return !forks.empty() || queued() != 0; }

  void add_to(worker_stats& total) const noexcept {
    total.queued += queued();
    total.completed += completed.get();
    total.failed += failed.get();
    total.cancelled += cancelled.get();
    total.rejected += rejected.get();
    total.steals += steals.get();
    total.lost_steal_races += lost_steal_races.get();
    total.sleeps += sleeps.get();
    total.wakes += wakes.get();
    total.useless_wakes += useless_wakes.get();
  }

  // A worker's batch from the global queue, reversed so that pop() keeps its order.
  job_deque inbox;

  gate<>::pass pass;
  unsigned engagements = 0;  // above zero while the thread does the pool's accepted work
  bool is_victim = false;    // thieves know of it
  bool vacant = false;
  global_queue::tokens tokens;

  // When the worker last had a fairness tick.
  std::atomic<deadline> heartbeat{};
  std::atomic<bool> has_thread{false};  // for a worker; the crew sets it

  counter rejected;
  counter steals;
  counter lost_steal_races;
  counter sleeps;
  counter wakes;
  counter useless_wakes;
};

inline seat& seat_of(runner& here) noexcept { return static_cast<seat&>(here); }

}  // namespace skua::detail
