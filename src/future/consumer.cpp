// A state's consumer side: waiting, helping, cancelling and reading an error.

#include <future>
#include <skua/detail/future_state.hpp>
#include <skua/errors.hpp>
#include <skua/future.hpp>
#include <stdexcept>
#include <utility>

#include "platform/thread.hpp"
#include "scheduler/scheduler.hpp"
#include "scheduler/this_thread.hpp"

namespace skua::detail {
namespace {

// A request to cancel follows nested combinators this deep, and no further, to spare the stack.
constexpr unsigned deepest_cancellation = 1000;

void finish_job(seat& own, job& work) noexcept {
  work.run(own);
  own.retired.add();
}

// Jobs whose task a waiter has run would otherwise pile up for as long as the waiter's task lasts.
void clear_spent_jobs(seat& own) noexcept {
  for (const auto take : {&job_deque::pop_oldest, &job_deque::pop}) {
    job* next = nullptr;
    while ((next = (own.tasks.*take)()) != nullptr && next->spent()) {
      finish_job(own, *next);
    }
    if (next != nullptr) {
      own.tasks.push_reserved({&next, 1});
    }
  }
}

}  // namespace

void throw_future_error(std::future_errc code) { throw std::future_error(code); }

bool state_base::wait_slowly(deadline limit) {
  const seat* own = this_thread::held.as_worker;
  if (own != nullptr && limit == never) {
    const std::uint32_t seen = word_.bits();
    const bool runs_here = own->pool_id == pool_id_ && seen >> claimer_shift == own->worker_id;
    const bool is_behind = (seen & (deferred | claimed)) == deferred && queued_behind_this_thread();
    if ((seen & completion::done) == 0 && (runs_here || is_behind)) {
      throw std::logic_error(
          "skua: this wait can never end, as the awaited task needs it to end first");
    }
    help();
  }
  return word_.wait_until(limit);
}

void state_base::help() noexcept {
  seat* own = this_thread::held.as_worker;
  // Past half the stack, a spare thread with a fresh one is the better helper.
  if (own == nullptr || ready() ||
      (!platform::stack_has_room() && own->pool.options.max_spare_threads != 0)) {
    return;
  }
  if ((word_.bits() & (claimed | deferred)) != 0) {
    help_inputs();
  } else if (own->pool_id == pool_id_) {
    runner* const previous = this_thread::engage(*own);
    do_for_consumer(*own);
    this_thread::disengage(previous);
  }
}

void state_base::do_for_consumer(runner& here) noexcept {
  seat& own = seat_of(here);
  if (own.pool.has(pool_flag::cancelling)) {
    request_cancel();
    return;
  }
  if (job* newest = own.tasks.pop()) {
    if (newest == this) {
      finish_job(own, *this);
      return;
    }
    own.tasks.push_reserved({&newest, 1});
  }
  if (!claim(own.worker_id << claimer_shift)) {
    return;
  }
  try {
    if (const state_handle<>* source = input()) {
      (*source)->wait_until(never);
    }
    perform(&own);
  } catch (...) {
    discard();
    fail(std::current_exception());
  }
  finish_for_consumer();
  clear_spent_jobs(own);
}

bool state_base::request_cancel() noexcept {
  static constinit thread_local unsigned depth = 0;
  bool never_starts = true;
  state_handle<> upstream;
  for (state_base* state = this; state != nullptr; state = upstream.get()) {
    if (!state->claim(as_cancelled)) {
      ++depth;
      const bool stopped =
          (state->word_.bits() & never_started) != 0 ||
          (depth < deepest_cancellation && !state->ready() && state->ask_to_stop());
      --depth;
      never_starts = state != this || stopped;
      break;
    }
    state_handle<> source = state->input() != nullptr ? std::move(*state->input()) : nullptr;
    state->skip(this_thread::seat_in(state->pool_id_));
    state->finish_for_consumer();
    upstream = std::move(source);
  }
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
  word_.set(needs_no_report);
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
