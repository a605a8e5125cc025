#pragma once

// A worker's usual order (newest own job first, higher priority first) is the fast one, but on its
// own it would starve jobs. These are the rules for departing from it.

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <skua/duration.hpp>
#include <utility>

#include "scheduler/batches.hpp"
#include "scheduler/time_slice.hpp"

namespace skua::detail {

// Counts how often waiting work has been passed over.
class patience {
 public:
  // True if that work should go first this time.
  bool runs_out(std::size_t passes = 1) noexcept {
    passes_ += passes;
    if (passes_ < at_first) {
      return false;
    }
    passes_ = at_first - after_that;
    return true;
  }

  void reset() noexcept { passes_ = 0; }

 private:
  // Short queues keep a strict order; in a flood the loser still gets a steady share.
  static constexpr std::size_t at_first = 128;
  static constexpr std::size_t after_that = 16;

  std::size_t passes_ = 0;
};

// A worker ticks about every `tick_length`, by counting jobs, as a clock is too slow to read for
// each one.
class fairness {
 public:
  // Call this once for each job. After true, call tick().
  bool tick_is_due() noexcept { return --until_tick_ == 0; }

  [[nodiscard]] bool tick_is_overdue() const noexcept { return until_tick_ == 0; }

  // Returns the number of jobs since the last tick.
  std::size_t tick(deadline now) noexcept {
    const std::size_t ran = stride_;
    const auto elapsed = now - std::exchange(last_tick_, now);
    if (elapsed < tick_length) {
      stride_ = std::min(2 * stride_, longest_stride);
    } else if (elapsed > 4 * tick_length) {
      stride_ = std::max<std::size_t>(1, stride_ / static_cast<std::size_t>(elapsed / tick_length));
    }
    const bool is_tiny = ran == longest_stride && elapsed * (largest_batch / ran) < tick_length;
    batch_ = is_tiny ? largest_batch : stride_;
    until_tick_ = stride_;
    since_turn_ += ran;
    return ran;
  }

  // After a sleep, nothing is known of the coming jobs.
  void restart() noexcept { until_tick_ = stride_ = batch_ = 1; }

  // About a tick's worth: short jobs share the cost of a dequeue, and long ones stay in the queue
  // for whoever is free first.
  [[nodiscard]] std::size_t batch() const noexcept { return batch_; }

  // Whether other work may go before the newest own job. A turn can add jobs to the deque faster
  // than they leave, so while it grows, turns are as many jobs apart as it is long.
  bool grants_turn(std::size_t own_jobs) noexcept {
    if (own_jobs > jobs_at_turn_ && since_turn_ < jobs_at_turn_) {
      return false;
    }
    jobs_at_turn_ = own_jobs;
    since_turn_ = 0;
    return true;
  }

  // True at most once in each `stall`.
  bool patrol_is_due() noexcept {
    if (last_tick_ - last_patrol_ < stall) {
      return false;
    }
    last_patrol_ = last_tick_;
    return true;
  }

  // A worker whose last tick was before this is stuck in one job.
  [[nodiscard]] deadline stalled_before() const noexcept { return last_tick_ - stall; }

  patience behind_high;
  patience low;
  bool turn_pending = false;
  unsigned turns = 0;

 private:
  static constexpr std::chrono::microseconds tick_length{50};
  static constexpr std::chrono::milliseconds stall{1};

  std::size_t until_tick_ = 1;
  std::size_t stride_ = 1;  // jobs in one tick
  std::size_t batch_ = 1;
  std::size_t since_turn_ = 0;
  std::size_t jobs_at_turn_ = 0;
  deadline last_tick_{};
  deadline last_patrol_{};
};

}  // namespace skua::detail
