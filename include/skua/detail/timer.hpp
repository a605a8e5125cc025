#pragma once

// A timer is a job that the pool's timer thread submits when it is due.

#include <cstddef>
#include <cstdint>
#include <skua/detail/export.hpp>
#include <skua/detail/job.hpp>
#include <skua/detail/runner.hpp>
#include <skua/detail/task_state.hpp>
#include <skua/duration.hpp>
#include <skua/options.hpp>
#include <utility>

namespace skua::detail {

// Its owner keeps it in place while it is armed. The timer queue's mutex guards it.
struct timer {
  static constexpr std::size_t unarmed = SIZE_MAX;

  job* work;
  priority urgency;
  std::size_t position = unarmed;
};

// Once armed, the job is the pool's. False if the pool is shut down.
[[nodiscard]] SKUA_API bool arm(scheduler& pool, timer& alarm, deadline due);

// Cancels the job if arm() refuses it or throws.
SKUA_API void arm_or_cancel(runner& here, timer& alarm, deadline due);

// True if the timer was still armed. The job is then the caller's again.
SKUA_API bool disarm(std::uint32_t pool_id, timer& alarm) noexcept;

template <class F>
class timer_state final : public task_state<F> {
 public:
  template <class Source>
  timer_state(std::uint32_t pool, Source&& task, priority urgency)
      : task_state<F>(pool, std::forward<Source>(task)), alarm{this, urgency} {
    this->defer();
  }

  timer alarm;

 private:
  void discard() noexcept override {
    if (disarm(this->pool_id(), alarm)) {
      this->leave();
    }
    task_state<F>::discard();
  }
};

}  // namespace skua::detail
