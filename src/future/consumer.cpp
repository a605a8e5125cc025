// A state's consumer side: waiting, helping, cancelling and reading an error.

#include <future>
#include <skua/detail/future_state.hpp>
#include <skua/detail/shared_error.hpp>
#include <skua/errors.hpp>
#include <skua/future.hpp>
#include <stdexcept>
#include <utility>

#include "platform/thread.hpp"
#include "scheduler/own_jobs.hpp"
#include "scheduler/scheduler.hpp"
#include "scheduler/spinner.hpp"
#include "scheduler/this_thread.hpp"

namespace skua::detail {
namespace {

// A request to cancel follows nested combinators this deep, and no further, to spare the stack.
constexpr unsigned deepest_cancellation = 1000;

// True once a guest has had to wait for several results with no submission between. It has then
// caught up with the workers, and polling would take each result's cache line from them in
// mid-task.
bool is_trailing_workers() noexcept {
  constexpr unsigned waits_in_a_row = 3;
  static constinit thread_local std::uint64_t accepted_at_last_wait = 0;
  static constinit thread_local unsigned waits = 0;
  const seat* guest = this_thread::held.recent;
  if (guest == nullptr) {
    return false;
  }
  const std::uint64_t accepted = guest->accepted.get();
  waits = std::exchange(accepted_at_last_wait, accepted) == accepted ? waits + 1 : 1;
  return waits >= waits_in_a_row;
}

}  // namespace

void throw_future_error(std::future_errc code) { throw std::future_error(code); }

bool state_base::wait_slowly(deadline limit) {
  if (limit == never && !help()) {
    throw std::logic_error(
        "skua: this wait can never end, as the result needs the waiting task to end first");
  }
  if (limit == never && !ready() && is_trailing_workers()) {
    let_batch_form();
  }
  return word_.wait_until(limit);
}

bool state_base::help() noexcept {
  seat* own = this_thread::held.as_worker;
  const std::uint32_t seen = word_.bits();
  // Past half the stack, a spare thread with a fresh one is the better helper.
  if (own == nullptr || (seen & completion::done) != 0 ||
      (!platform::stack_has_room() && own->pool.options.max_spare_threads != 0)) {
    return true;
  }
  if ((seen & state_bit::claimed) != 0) {
    help_inputs();
    return own->pool_id != pool_id_ || seen >> state_bit::claimer_shift != own->worker_id;
  }
  if ((seen & state_bit::deferred) != 0) {
    return !queued_behind_this_thread();
  }
  if (shared_input* source = input()) {
    if (!source->borrow()) {
      return true;
    }
    const bool can_end = source->get().help();
    const bool is_ready = source->get().ready();
    source->give_back();
    if (!is_ready) {
      return can_end;
    }
  }
  if (own->pool_id == pool_id_) {
    const this_thread::engagement engaged(*own);
    do_for_consumer(*own);
  }
  return true;
}

void state_base::do_for_consumer(runner& here) noexcept {
  seat& own = seat_of(here);
  if (own.pool.has(pool_flag::cancelling)) {
    request_cancel();
    return;
  }
  if (job* newest = own.tasks.pop()) {
    if (newest == this) {
      run(own);
      own.retired.add();
      return;
    }
    own.tasks.push_reserved({&newest, 1});
  }
  if (word_.claim(own.worker_id)) {
    perform(&own);
    finish_for_consumer();
    clear_spent_jobs(own);
  }
}

// Returns the input, if the caller is to cancel that next.
state_handle<> state_base::cancel_claimed() noexcept {
  shared_input* source = input();
  state_handle<> upstream = source != nullptr ? source->take() : nullptr;
  if (source != nullptr && upstream == nullptr) {
    source->get().request_cancel();
    source->give_back();
  }
  skip(this_thread::seat_in(pool_id_));
  finish_for_consumer();
  return upstream;
}

bool state_base::request_cancel() noexcept {
  static constinit thread_local unsigned depth = 0;
  if (depth == deepest_cancellation) {
    return false;
  }
  ++depth;
  bool never_starts = true;
  state_handle<> upstream;
  for (state_base* state = this; state != nullptr; state = upstream.get()) {
    if (!state->word_.claim_as_cancelled()) {
      const bool stopped =
          state->word_.has(state_bit::never_started) || (!state->ready() && state->ask_to_stop());
      never_starts = state != this || stopped;
      break;
    }
    upstream = state->cancel_claimed();
  }
  --depth;
  return never_starts;
}

void state_base::throw_error() {
  if (!error_) {
    throw cancelled_error();
  }
  std::rethrow_exception(std::exchange(error_, nullptr));
}

void state_base::throw_error_and_keep_it() {
  if (!error_) {
    throw cancelled_error();
  }
  word_.set(state_bit::needs_no_report);
  outlast_handler(error_);
  std::rethrow_exception(error_);
}

void state_base::release_nested(state_handle<> input) noexcept {
  static constinit thread_local state_base* waiting = nullptr;
  static constinit thread_local bool releasing = false;
  if (input == nullptr) {
    return;
  }
  input->link_.next_to_release = std::exchange(waiting, input.get());
  static_cast<void>(input.release());
  if (!std::exchange(releasing, true)) {
    while (waiting != nullptr) {
      std::exchange(waiting, waiting->link_.next_to_release)->release();
    }
    releasing = false;
  }
}

}  // namespace skua::detail
