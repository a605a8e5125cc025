// A state's producer side: running, cancelling and publishing.

#include <skua/detail/callable.hpp>
#include <skua/detail/future_state.hpp>
#include <skua/detail/shared_error.hpp>
#include <skua/detail/submission.hpp>
#include <skua/errors.hpp>
#include <utility>

#include "scheduler/error_handler.hpp"
#include "scheduler/registry.hpp"
#include "scheduler/scheduler.hpp"
#include "scheduler/this_thread.hpp"

namespace skua::detail {

bool state_base::claim() noexcept { return word_.claim(); }

void state_base::give_up_place(runner* here) noexcept {
  if (!word_.has(state_bit::holds_place)) [[likely]] {
    return;
  }
  if (here != nullptr) {
    here->free_place();
  } else if (const auto pool = registry::find(pool_id_)) {
    pool->places.give_back();
  }
}

void state_base::perform(runner* here) noexcept {
  give_up_place(here);
  try {
    if (here == nullptr || !here->is_observed()) [[likely]] {
      call(here);
    } else {
      const observed_scope observed(*here, this, true);
      call(here);
    }
  } catch (...) {
    fail(std::current_exception());
  }
  if (here != nullptr) {
    (word_.has(state_bit::failed) ? here->failed : here->completed).add();
  }
}

// For whoever has claimed the state as cancelled.
void state_base::skip(runner* here) noexcept {
  give_up_place(here);
  if (here != nullptr) {
    here->note_dropped(this);
    here->cancelled.add();
  }
  discard();  // last, as the captures may hold the pool's last owner
}

void state_base::run(runner& here) noexcept {
  if (word_.claim(here.worker_id)) [[likely]] {
    perform(&here);
    publish();
  } else {
    leave();
  }
}

std::size_t state_base::cancel(runner& here) noexcept {
  if (!word_.claim_as_cancelled()) {
    leave();
    return 0;
  }
  if (shared_input* source = input()) {
    source->give_back();
  }
  skip(&here);
  publish();
  return 1;
}

bool state_base::spent() const noexcept { return word_.has(state_bit::claimed); }

bool state_base::take_place() noexcept {
  word_.preset(state_bit::holds_place);
  return true;
}

state_base* state_base::schedule() noexcept {
  std::exception_ptr refusal;
  if (pool_id_ != no_pool && !spent()) {
    try {
      const seat* own = this_thread::seat_in(pool_id_);
      if (own == nullptr || !submit_as_next(own->pool, *this)) {
        throw rejected_error(rejection::shut_down);
      }
      return nullptr;
    } catch (...) {
      refusal = std::current_exception();
    }
  }
  if (!claim()) {
    leave();
    return nullptr;
  }
  if (refusal && input()->get().has_value()) {
    discard();
    input()->give_back();
    fail(std::move(refusal));
  } else {
    perform(nullptr);  // with no pool, or only to pass on the input's error
  }
  return this;
}

void state_base::fail(std::exception_ptr error) noexcept {
  error_ = std::move(error);
  if (const seat* own = this_thread::seat_in(pool_id_)) {
    on_error_ = own->pool.on_error.lock();
  }
  word_.set(state_bit::failed);
}

void state_base::fail_quietly(std::exception_ptr error) noexcept {
  error_ = std::move(error);
  word_.set(state_bit::failed | state_bit::needs_no_report);
}

void state_base::fail_as(state_base& input) noexcept {
  error_ = std::exchange(input.error_, nullptr);
  on_error_ = std::move(input.on_error_);
  word_.set(input.word_.bits() & (state_bit::failed | state_bit::needs_no_report));
}

void state_base::report_unread_error() noexcept {
  if (!word_.has(state_bit::needs_no_report)) {
    call_error_handler(on_error_.get(), std::move(error_));
  }
  drop_unseen(error_);
}

// Returns the next state to publish.
state_base* state_base::finish(bool is_producer) noexcept {
  const auto [next, must_free] = word_.finish(link_.next, is_producer);
  if (must_free) {
    delete this;
  }
  return next != nullptr ? next->input_ready() : nullptr;
}

void state_base::publish() noexcept {
  for (state_base* next = this; next != nullptr;) {
    next = next->finish(true);
  }
}

// For a waiter or a canceller: the producer still has to leave.
void state_base::finish_for_consumer() noexcept {
  if (state_base* next = finish(false)) {
    next->publish();
  }
}

void state_base::leave() noexcept {
  if (word_.producer_leaves()) {
    delete this;
  }
}

}  // namespace skua::detail
