#include <skua/detail/timer.hpp>

#include "scheduler/this_thread.hpp"
#include "timer/timer_queue.hpp"

namespace skua::detail {

bool arm(scheduler& pool, timer& alarm, deadline due) { return timers_of(pool).arm(alarm, due); }

void arm_or_cancel(runner& here, timer& alarm, deadline due) {
  try {
    if (arm(here.pool, alarm, due)) {
      return;
    }
  } catch (...) {
    alarm.work->cancel(here);
    throw;
  }
  alarm.work->cancel(here);
}

bool disarm(std::uint32_t pool_id, timer& alarm) noexcept {
  const seat* own = this_thread::seat_in(pool_id);
  return own != nullptr && timers_of(own->pool).disarm(alarm);
}

}  // namespace skua::detail
