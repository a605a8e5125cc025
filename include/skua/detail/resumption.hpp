#pragma once

// How a coroutine goes on: as a job in its own frame, so that suspending allocates nothing.

#include <coroutine>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <skua/detail/export.hpp>
#include <skua/detail/job.hpp>
#include <skua/detail/origin.hpp>
#include <skua/detail/runner.hpp>
#include <skua/detail/timer.hpp>
#include <skua/duration.hpp>
#include <skua/errors.hpp>

namespace skua::detail {

// Resumes a coroutine, and then each one that it hands over to, in a loop.
SKUA_API void resume(std::coroutine_handle<> first) noexcept;

// For a coroutine that has just suspended, and may be destroyed: runs `to` next, on no more stack.
// The language's own symmetric transfer does that only where the compiler makes tail calls.
SKUA_API void hand_over(std::coroutine_handle<> from, std::coroutine_handle<> to) noexcept;

// As hand_over(), for a coroutine that waits for `to`. Returns as await_suspend() does: false if
// the wait is already over.
SKUA_API bool descend(std::coroutine_handle<> from, std::coroutine_handle<> to) noexcept;

class SKUA_API resumption : public job {
 public:
  void run(runner& here) noexcept final;
  void run_observed(runner& here) noexcept final;
  // The coroutine goes on all the same, to unwind with cancelled_error.
  std::size_t cancel(runner& here) noexcept override;

 protected:
  explicit resumption(site where) noexcept : where_(where) {}
  ~resumption() = default;

  void note_made(std::uint32_t pool_id) const noexcept;
  void mark_cancelled() noexcept { cancelled_ = true; }

  void throw_if_cancelled() const {
    if (cancelled_) [[unlikely]] {
      throw cancelled_error();
    }
  }

  std::coroutine_handle<> waiter_;
  site where_;

 private:
  bool cancelled_ = false;
};

class schedule_awaiter;

// The sleeps of one spawned coroutine and of the tasks that it awaits. Any thread may call this.
class SKUA_API sleepers {
 public:
  // Each sleep ends at once with cancelled_error, and so does each later one.
  void interrupt() noexcept;

 private:
  friend schedule_awaiter;

  std::mutex mutex_;  // guards the rest, and the list's links
  schedule_awaiter* first_ = nullptr;
  bool interrupted_ = false;
};

// Null for a coroutine that was not spawned, or is not a skua::task.
template <class Promise>
sleepers* sleepers_of([[maybe_unused]] std::coroutine_handle<Promise> coroutine) noexcept {
  if constexpr (requires { coroutine.promise().spawned_sleepers; }) {
    return coroutine.promise().spawned_sleepers;
  } else {
    return nullptr;
  }
}

class SKUA_API schedule_awaiter final : public resumption, public std::suspend_always {
 public:
  schedule_awaiter(scheduler& pool, std::optional<duration> delay, site where) noexcept
      : resumption(where), pool_(pool), delay_(delay) {}

  // An awaiter may be moved until it is awaited.
  schedule_awaiter(schedule_awaiter&& other) noexcept
      : schedule_awaiter(other.pool_, other.delay_, other.where_) {}

  template <class Promise>
  void await_suspend(std::coroutine_handle<Promise> waiter) {
    suspend(waiter, sleepers_of(waiter));
  }

  void await_resume() {
    if (list_ != nullptr) {
      leave_list();
    }
    throw_if_cancelled();
  }

 private:
  friend sleepers;

  void suspend(std::coroutine_handle<> waiter, sleepers* list);
  void leave_list() noexcept;

  scheduler& pool_;
  std::optional<duration> delay_;
  timer alarm_{this, priority::normal};
  sleepers* list_ = nullptr;
  schedule_awaiter* next_ = nullptr;
  schedule_awaiter** link_to_this_ = nullptr;
};

}  // namespace skua::detail
