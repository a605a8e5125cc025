#pragma once

// When a pool accepts a job, when it is idle, and when it is over. It knows jobs only as two counts
// in each seat: those that the seat's thread has accepted, and those that it has retired.
//
// Invariants:
//  1. An outsider counts its job, passes a light fence and reads the flags. Whoever sets `closed`
//     or `threadless` passes a heavy fence and then reads the counts. So a job is either seen, or
//     its submitter sees the flag.
//  2. The pool is dismissed only when no job is accepted and unretired, and none can be any more.
//  3. Whoever ends the last job or the last hold, or sets a flag that makes them no longer matter,
//     then calls notice_idleness(). Of several, at least one sees what all did.

#include <atomic>
#include <concepts>
#include <cstdint>
#include <skua/detail/sync.hpp>
#include <utility>

#include "scheduler/condition.hpp"

namespace skua::detail {

// Rare states. They share a word, so that a submitter or a worker rules them all out in one load.
enum class pool_flag : std::uint32_t {
  closed = 1U << 0,        // refuses outsiders
  bounded = 1U << 1,       // has a capacity
  threadless = 1U << 2,    // an outsider must start a thread first
  forked = 1U << 3,        // belongs to the parent process
  draining = 1U << 4,      // every outsider can see `closed`, so the next idleness is final
  cancelling = 1U << 5,    // jobs are cancelled rather than run
  urgent = 1U << 6,        // the high lane may have jobs
  abandoned = 1U << 7,     // the thread_pool is destroyed
  short_handed = 1U << 8,  // a thread failed to start, so others try again
  watched = 1U << 9,       // a profiler must hear of each submission
};

constexpr pool_flag operator|(pool_flag a, pool_flag b) {
  return static_cast<pool_flag>(std::to_underlying(a) | std::to_underlying(b));
}

// A job is accepted before it is retired, and both counts only grow. So retirements are read
// first, and the seats are listed afresh for the second pass.
template <std::invocable ListSeats>
std::uint64_t count_unretired(ListSeats list_seats) noexcept {
  std::uint64_t unretired = 0;
  for (const auto* each : list_seats()) {
    unretired -= each->retired.get();
  }
  for (const auto* each : list_seats()) {
    unretired += each->accepted.get();
  }
  return unretired;
}

// `Pool` derives from this, and has:
//  - own_seat(): the calling thread's seat, or null
//  - is_idle(own): true if, at some moment during the call, every accepted job was retired
//  - release_producers(): wakes those that wait for a place, to see `closed`
//  - dismiss(): ends the threads. It may be called again
template <class Pool, class Seat, class Sync>
class lifecycle {
 public:
  // ---- Any thread ----

  // True if any of these flags is set. The caller then sees what came before it was set.
  [[nodiscard]] bool has(pool_flag flags) const noexcept {
    return (flags_.load(std::memory_order_acquire) & std::to_underlying(flags)) != 0;
  }

  void set(pool_flag flag) noexcept {
    flags_.fetch_or(std::to_underlying(flag), std::memory_order_release);
  }

  // The caller takes over what the flag asked for, so it must see what the setter did.
  void clear(pool_flag flag) noexcept {
    flags_.fetch_and(~std::to_underlying(flag), std::memory_order_acquire);
  }

  void wait_idle() noexcept {
    idleness_.wait([&] { return pool().is_idle(pool().own_seat()); });
  }

  void shutdown() noexcept {
    if (has(pool_flag::draining | pool_flag::forked)) {
      return;
    }
    set(pool_flag::closed);
    Sync::heavy_fence();  // with accept_unless()
    set(pool_flag::draining);
    Sync::heavy_fence();  // with notice_idleness()
    pool().release_producers();
    notice_idleness(pool().own_seat());
  }

  // Each thread calls this after it retires a job, before it next waits or leaves the pool.
  void notice_idleness(Seat* own) noexcept {
    if (idleness_.has_sleepers() || has(pool_flag::draining)) [[unlikely]] {
      act_if_idle(own);
    }
  }

  // A hold keeps a pool that is shut down from ending, until `cancelling`. Only a thread with an
  // unretired job may add the first, and that job's retirement publishes it.
  void add_hold() noexcept { holds_.fetch_add(one_hold, std::memory_order_relaxed); }

  [[nodiscard]] bool add_hold_if_held() noexcept {
    std::uint64_t seen = holds_.load(std::memory_order_relaxed);
    while (is_held(seen) &&
           !holds_.compare_exchange_weak(seen, seen + one_hold, std::memory_order_relaxed)) {
    }
    return is_held(seen);
  }

  void release_hold() noexcept {
    // Release, with act_if_idle(): what was done under the hold comes before the end.
    const std::uint64_t left = holds_.fetch_sub(1, std::memory_order_release) - 1;
    if (!is_held(left) && !has(pool_flag::forked)) {
      notice_idleness(pool().own_seat());
    }
  }

  // ---- The thread whose seat it is ----

  // True if none of the flags is set. A job is then accepted.
  [[gnu::always_inline]] bool accept_unless(Seat& own, pool_flag flags) noexcept {
    return !has(flags) && count_then_check(own, flags, [] { Sync::light_fence(); });
  }

  // Accepts a job past `closed`, if the pool has a hold that still counts.
  bool accept_on_hold(Seat& own) noexcept {
    if (!add_hold_if_held()) {
      return false;
    }
    // The fence pairs with the last one in act_if_idle().
    const bool accepted = count_then_check(own, pool_flag::cancelling, [] { Sync::full_fence(); });
    release_hold();
    return accepted;
  }

  // A thread that is engaged in other work notices idleness when that is over.
  void retire(Seat& own) noexcept {
    own.retired.add();
    if (own.engagements == 0) {
      notice_idleness(&own);
    }
  }

  // For the last thread. After true, no job is accepted until a thread starts.
  bool try_going_threadless(Seat& own) noexcept {
    set(pool_flag::threadless);
    Sync::heavy_fence();  // with accept_unless()
    return pool().is_idle(&own);
  }

 private:
  friend Pool;
  lifecycle() = default;

  // The low half counts the holds. The high half counts all there have been, so that a word that
  // reads the same twice has not changed.
  static constexpr std::uint64_t one_hold = (std::uint64_t{1} << 32) + 1;
  static bool is_held(std::uint64_t word) { return static_cast<std::uint32_t>(word) != 0; }

  Pool& pool() noexcept { return static_cast<Pool&>(*this); }

  template <std::invocable Fence>
  [[gnu::always_inline]] bool count_then_check(Seat& own, pool_flag flags, Fence fence) noexcept {
    own.accepted.add();
    fence();
    if (!has(flags)) [[likely]] {
      return true;
    }
    retire(own);
    return false;
  }

  [[gnu::noinline]] void act_if_idle(Seat* own) noexcept {
    const bool draining = has(pool_flag::draining);
    Sync::full_fence();  // of two threads that retire the last two jobs, one sees both
    const bool ignores_holds = has(pool_flag::cancelling);
    if (ignores_holds) {
      Sync::full_fence();  // we see the job of each accept_on_hold() that missed the flag
    }
    const std::uint64_t holds = holds_.load(std::memory_order_acquire);
    if (!pool().is_idle(own)) {
      return;
    }
    idleness_.wake_all();
    if (draining &&
        (ignores_holds || (!is_held(holds) && holds == holds_.load(std::memory_order_relaxed)))) {
      pool().dismiss();
    }
  }

  alignas(cache_line) Sync::template atomic<std::uint32_t> flags_{0};
  condition<Sync> idleness_;
  alignas(cache_line) Sync::template atomic<std::uint64_t> holds_{0};
};

}  // namespace skua::detail
