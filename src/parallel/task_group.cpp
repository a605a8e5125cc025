#include <exception>
#include <skua/errors.hpp>
#include <skua/task_group.hpp>
#include <stdexcept>

#include "parallel/group_state.hpp"

namespace skua {

std::stop_source detail::stop_source_of(group_state& group) { return group.outcome.stop_source(); }

task_group::task_group(thread_pool& pool)
    : pool_(detail::scheduler_of(pool)),
      state_(new detail::group_state(pool_, this)),
      exceptions_at_start_(std::uncaught_exceptions()) {}

task_group::~task_group() {
  if (std::uncaught_exceptions() > exceptions_at_start_) {
    cancel();
  }
  // A task that drops the group's last owner cannot wait. The state then lives on for the rest.
  if (state_->wait()) {
    state_->outcome.report_unread_error();
  }
  state_->abandon();
}

void task_group::wait() {
  if (!state_->wait()) {
    throw std::logic_error(
        "skua: task_group::wait can never end when called from the group's own task");
  }
  const bool dropped = state_->outcome.take_dropped();
  if (const std::exception_ptr error = state_->outcome.take_error()) {
    std::rethrow_exception(error);
  }
  if (dropped) {
    throw cancelled_error();
  }
}

void task_group::cancel() noexcept { state_->outcome.cancel(); }

bool task_group::cancelled() const noexcept { return state_->outcome.cancelled(); }

}  // namespace skua
