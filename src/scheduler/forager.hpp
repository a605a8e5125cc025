#pragma once

// Brings a worker jobs from outside its own deques: from the global queue, or from another seat.
// Each function returns one job to run, or null, and leaves the rest of a batch where thieves can
// take it.

#include <array>
#include <cstddef>
#include <cstdint>
#include <skua/detail/job.hpp>
#include <skua/duration.hpp>

#include "scheduler/batches.hpp"
#include "scheduler/fairness.hpp"
#include "scheduler/global_queue.hpp"
#include "scheduler/seat.hpp"

namespace skua::detail {

class forager {
 public:
  forager(seat& own, const fairness& pace) noexcept;

  // The global queue, then a few victims. Nearby, its cost grows with neither the workers nor the
  // producers.
  job* look(reach in_queue) noexcept;

  // Call this after a sleep.
  void restart() noexcept { just_woken_ = true; }

  // Every victim, private jobs included.
  job* sweep() noexcept;

  // A few victims, private jobs included, but only those with no tick since `stalled_before`.
  job* patrol(deadline stalled_before) noexcept;

  job* take_high() noexcept;
  job* take_normal() noexcept;
  job* take_low() noexcept;
  [[nodiscard]] bool sees_low() const noexcept;

  // Sets seat::to_cancel if shutdown_now() has emptied the queues, as each look does. Jobs from
  // before that still run, so that its count of those cancelled is exact.
  void check_cancelling() noexcept;

 private:
  class inside_gate;

  job* take_one(lane where) noexcept;
  job* take_batch(reach how_far) noexcept;
  std::size_t draw_victim() noexcept;
  template <class Rob>
  job* visit_victims(std::size_t& position, std::size_t most, Rob rob) noexcept;
  job* rob(seat& victim, bool raid) noexcept;

  seat& own_;
  scheduler& pool_;
  const fairness& pace_;
  patience behind_handed_over_;
  std::uint64_t random_;
  std::size_t patrolled_;
  bool just_woken_ = false;
  bool catching_up_ = false;
  std::array<job*, largest_batch> batch_{};
};

}  // namespace skua::detail
