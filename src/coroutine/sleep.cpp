// schedule() and sleep_for(). A sleeper enters its list as it arms its timer, and leaves it before
// it goes on. So whoever holds the list's mutex can rely on its frame and on its pool.

#include <mutex>
#include <skua/detail/resumption.hpp>
#include <skua/detail/submission.hpp>
#include <utility>

#include "timer/timer_queue.hpp"

namespace skua::detail {

// Once the job is queued, the coroutine may go on elsewhere, and this may be gone.
void schedule_awaiter::suspend(std::coroutine_handle<> waiter, sleepers* list) {
  waiter_ = waiter;
  if (!delay_ && try_keep_as_next(pool_, *this)) {
    return;
  }
  note_made(id_of(pool_));
  if (!delay_) {
    if (!submit_continuation(pool_, *this)) {
      throw rejected_error(rejection::shut_down);
    }
    return;
  }
  const submission entry(pool_, request::visit);
  list_ = list;
  const auto lock =
      list != nullptr ? std::unique_lock(list->mutex_) : std::unique_lock<std::mutex>();
  if ((list != nullptr && list->interrupted_) || !arm(pool_, alarm_, deadline_after(*delay_))) {
    throw cancelled_error();
  }
  if (list != nullptr) {
    link_to_this_ = &list->first_;
    next_ = std::exchange(list->first_, this);
    if (next_ != nullptr) {
      next_->link_to_this_ = &next_;
    }
  }
}

void schedule_awaiter::leave_list() noexcept {
  const std::scoped_lock lock(list_->mutex_);
  *link_to_this_ = next_;
  if (next_ != nullptr) {
    next_->link_to_this_ = link_to_this_;
  }
  if (list_->interrupted_) {
    mark_cancelled();
  }
}

// The timers fire, so that the coroutines unwind on their pools and not under the canceller.
void sleepers::interrupt() noexcept {
  const std::scoped_lock lock(mutex_);
  interrupted_ = true;
  for (schedule_awaiter* each = first_; each != nullptr; each = each->next_) {
    timers_of(each->pool_).expire(each->alarm_);
  }
}

}  // namespace skua::detail
