#include <exception>
#include <skua/detail/submission.hpp>
#include <skua/detail/task_awaiters.hpp>
#include <utility>

#include "scheduler/error_handler.hpp"
#include "scheduler/this_thread.hpp"

namespace skua::detail {
namespace {

// Where the innermost publish_result() on this thread keeps the coroutine that it will return.
constinit thread_local std::coroutine_handle<>* successor = nullptr;

bool try_submit(const runner* submitter, job& work) noexcept {
  try {
    return submitter != nullptr && submit_continuation(submitter->pool, work);
  } catch (...) {
    return false;
  }
}

void report_unless_cancelled(const std::exception_ptr& error) noexcept {
  try {
    std::rethrow_exception(error);
  } catch (const cancelled_error&) {  // NOLINT(bugprone-empty-catch): the first error says it all
  } catch (...) {
    if (current != nullptr) {
      current->report(error);
    } else {
      call_error_handler(nullptr, error);
    }
  }
}

}  // namespace

std::coroutine_handle<> publish_result(state_base& result) noexcept {
  std::coroutine_handle<> next;
  std::coroutine_handle<>* const outer = std::exchange(successor, &next);
  result.publish();
  successor = outer;
  return next;
}

bool state_awaiter::follow(state_base& source, std::coroutine_handle<> waiter) noexcept {
  waiter_ = waiter;
  pool_id_ = current != nullptr ? current->pool_id : source.pool_id();
  note_made(pool_id_);
  return source.continue_with(*this);
}

state_base* state_awaiter::input_ready() noexcept {
  if (pool_id_ != no_pool) {
    if (try_submit(this_thread::seat_in(pool_id_), *this)) {
      return nullptr;
    }
    mark_cancelled();
  }
  if (successor != nullptr && !*successor) {
    *successor = waiter_;
  } else {
    resume(waiter_);
  }
  return nullptr;
}

std::size_t task_branch::cancel(runner& here) noexcept {
  here.note_dropped(this);
  here.cancelled.add();
  try {
    throw cancelled_error();
  } catch (...) {
    promise_->unhandled_exception();
  }
  resume(task_done());
  return 1;
}

std::coroutine_handle<> task_branch::task_done() noexcept {
  all_tasks_awaiter& all = *all_;
  return --all.unfinished_ == 0 ? all.waiter_ : nullptr;
}

// The first branch starts last, so the waiter cannot go on before this returns.
bool all_tasks_awaiter::start(std::coroutine_handle<> waiter, sleepers* list) noexcept {
  waiter_ = waiter;
  for (task_branch& branch : branches_) {
    branch.all_ = this;
    branch.promise_->listener = &branch;
    branch.promise_->spawned_sleepers = list;
  }
  for (std::size_t i = branches_.size() - 1; i > 0; --i) {
    task_branch& branch = branches_[i];
    branch.note_made(current != nullptr ? current->pool_id : no_pool);
    if (!try_submit(current, branch)) {
      resume(branch.waiter_);
    }
  }
  return descend(waiter, branches_[0].waiter_);
}

void all_tasks_awaiter::await_resume() const {
  std::exception_ptr first;
  for (const task_branch& branch : branches_) {
    if (std::exception_ptr error = std::exchange(branch.promise_->error, nullptr); !first) {
      first = std::move(error);
    } else if (error) {
      report_unless_cancelled(error);
    }
  }
  if (first) {
    std::rethrow_exception(first);
  }
}

}  // namespace skua::detail
