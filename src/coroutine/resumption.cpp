#include <skua/detail/resumption.hpp>

namespace skua::detail {
namespace {

// The innermost call of resume() on this thread.
struct trampoline {
  std::coroutine_handle<> running;
  std::coroutine_handle<> next;
};

constinit thread_local trampoline current_loop;

// True if it stopped because `last` was next.
bool resume_until(std::coroutine_handle<> next, std::coroutine_handle<> last) noexcept {
  const trampoline outer = current_loop;
  for (; next && next != last; next = current_loop.next) {
    current_loop = {next, nullptr};
    next.resume();
  }
  current_loop = outer;
  return static_cast<bool>(next);
}

// False if someone else's code resumed `from`, so that no loop of ours is just below it.
bool try_to_run_next(std::coroutine_handle<> from, std::coroutine_handle<> to) noexcept {
  if (current_loop.running != from || current_loop.next) [[unlikely]] {
    return false;
  }
  current_loop.next = to;
  return true;
}

}  // namespace

void resume(std::coroutine_handle<> first) noexcept { resume_until(first, nullptr); }

void hand_over(std::coroutine_handle<> from, std::coroutine_handle<> to) noexcept {
  if (!try_to_run_next(from, to)) {
    resume(to);
  }
}

// Resuming `from` inside the new loop would leave that loop on the stack, once for each foreign
// coroutine in a series.
bool descend(std::coroutine_handle<> from, std::coroutine_handle<> to) noexcept {
  return try_to_run_next(from, to) || !resume_until(to, from);
}

void resumption::run(runner& /*here*/) noexcept { resume(waiter_); }

void resumption::run_observed(runner& here) noexcept {
  const observed_scope observed(here, this, false);
  resume(waiter_);
}

std::size_t resumption::cancel(runner& here) noexcept {
  here.note_dropped(this);
  here.cancelled.add();
  mark_cancelled();
  resume(waiter_);
  return 1;
}

void resumption::note_made(std::uint32_t pool_id) const noexcept {
  if (pools_may_be_watched.load(std::memory_order_relaxed)) [[unlikely]] {
    detail::note_made(pool_id, this, {work_kind::coroutine, where_});
  }
}

}  // namespace skua::detail
