#pragma once

// How a coroutine goes on: as a job in its own frame, so that suspending allocates nothing.

#include <coroutine>
#include <cstddef>
#include <cstdint>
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

class SKUA_API schedule_awaiter final : public resumption, public std::suspend_always {
 public:
  schedule_awaiter(scheduler& pool, std::optional<duration> delay, site where) noexcept
      : resumption(where), pool_(pool), delay_(delay) {}

  // An awaiter may be moved until it is awaited.
  schedule_awaiter(schedule_awaiter&& other) noexcept
      : schedule_awaiter(other.pool_, other.delay_, other.where_) {}

  void await_suspend(std::coroutine_handle<> waiter);
  void await_resume() const { throw_if_cancelled(); }

 private:
  scheduler& pool_;
  std::optional<duration> delay_;
  timer alarm_{this, priority::normal};
};

}  // namespace skua::detail
