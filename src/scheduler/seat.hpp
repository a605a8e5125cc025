#pragma once

// One thread's belongings in one pool. A worker has a seat, and so has each guest: an outside
// thread that submits or forks. A seat outlives its thread, and passes to a later one.

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <skua/detail/runner.hpp>
#include <skua/detail/stop_link.hpp>
#include <skua/duration.hpp>
#include <skua/stats.hpp>
#include <type_traits>

#include "scheduler/gate.hpp"
#include "scheduler/global_queue.hpp"
#include "scheduler/lineage.hpp"
#include "scheduler/observer.hpp"

namespace skua::detail {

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
  lineage ancestors;

  gate<>::pass pass;
  unsigned engagements = 0;  // above zero while the thread does the pool's accepted work
  bool is_victim = false;    // thieves know of it
  bool vacant = false;
  const stop_link* innermost_link = nullptr;
  global_queue::tokens tokens;

  // When the worker last had a fairness tick.
  std::atomic<deadline> heartbeat{};
  std::atomic<bool> has_thread{false};  // for a worker; the crew sets it

  // Why a worker cannot simply run its next job. They share a byte, so that it makes one test.
  static constexpr std::uint8_t to_observe = 1;
  static constexpr std::uint8_t to_cancel = 2;
  std::atomic<std::uint8_t> detours{0};

  std::atomic<observer*> sole_observer{nullptr};  // null unless the pool has exactly one
  std::unique_ptr<seat_notes> notes;

  counter rejected;
  counter steals;
  counter lost_steal_races;
  counter sleeps;
  counter wakes;
  counter useless_wakes;
};

inline seat& seat_of(runner& here) noexcept { return static_cast<seat&>(here); }

// A pool's observers, either of which may be null: its task hooks, and a profiler.
std::array<observer*, 2> observers_of(const scheduler& pool) noexcept;

template <class... Params>
[[gnu::noinline]] void notify_each(seat& own, void (observer::*event)(seat&, Params...) noexcept,
                                   std::type_identity_t<Params>... args) noexcept {
  for (observer* each : observers_of(own.pool)) {
    if (each != nullptr) {
      (each->*event)(own, args...);
    }
  }
}

template <class... Params>
[[gnu::always_inline]] inline void notify(seat& own,
                                          void (observer::*event)(seat&, Params...) noexcept,
                                          std::type_identity_t<Params>... args) noexcept {
  if (own.is_observed()) [[unlikely]] {
    if (observer* sole = own.sole_observer.load(std::memory_order_relaxed)) [[likely]] {
      (sole->*event)(own, args...);
    } else {
      notify_each(own, event, args...);
    }
  }
}

// A job of unknown kind is run by this, or after the same test.
inline void run_job(job& work, runner& here) noexcept {
  if (here.is_observed()) [[unlikely]] {
    work.run_observed(here);
  } else {
    work.run(here);
  }
}

class observed_wait {
 public:
  // The thread may have no seat.
  observed_wait(runner* here, wait_reason why) noexcept : here_(here), why_(why) {
    if (here_ != nullptr) {
      notify(seat_of(*here_), &observer::wait_starts, why_);
    }
  }

  observed_wait(const observed_wait&) = delete;
  observed_wait& operator=(const observed_wait&) = delete;

  ~observed_wait() {
    if (here_ != nullptr) {
      notify(seat_of(*here_), &observer::wait_ends, why_);
    }
  }

 private:
  runner* here_;
  wait_reason why_;
};

}  // namespace skua::detail
