#pragma once

// One of a pool's threads. It lives on that thread's stack, and no other thread touches it.

#include <cstddef>
#include <skua/detail/job.hpp>

#include "scheduler/dig_pacer.hpp"
#include "scheduler/fairness.hpp"
#include "scheduler/forager.hpp"
#include "scheduler/seat.hpp"
#include "scheduler/spinner.hpp"

namespace skua::detail {

class worker {
 public:
  explicit worker(seat& own) noexcept;

  // Returns when the thread should end: true if it retired, false if the pool is over.
  bool run() noexcept;

 private:
  enum class waking : std::uint8_t { to_work, retired, dismissed };

  void perform(job& work) noexcept;
  job* next_job() noexcept;
  job* pick_out_of_turn() noexcept;
  job* take_turn() noexcept;
  job* search_after_waking() noexcept;
  job* search() noexcept;
  job* poll() noexcept;
  job* dig() noexcept;
  waking rest() noexcept;
  waking wake_up() noexcept;
  [[nodiscard]] bool has_large_deque() const noexcept;
  deadline plan_trim() noexcept;
  bool trim(deadline planned) noexcept;

  seat& own_;
  scheduler& pool_;
  fairness fair_;
  forager forager_;
  spinner spinner_;
  dig_pacer digs_;
  bool searching_ = false;
  unsigned polls_ = 0;  // in the latest search
};

}  // namespace skua::detail
