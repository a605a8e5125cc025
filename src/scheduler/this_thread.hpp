#pragma once

// Which seats the calling thread holds. A guest's seat keeps its scheduler's memory alive, so a
// submission can finish even if the task that it submitted has already led to the pool's end.
//
// Two shared libraries may each hold a different part of a static skua. Whatever has state that
// other files use is exported, here and elsewhere, so that the loader gives both the same one.

#include <cstdint>
#include <skua/detail/runner.hpp>
#include <utility>

#include "scheduler/seat.hpp"

namespace skua::detail::this_thread {

struct seats {
  const scheduler* employer = nullptr;  // the pool that started this thread
  seat* as_worker = nullptr;            // set while it is in the worker loop
  const scheduler* recent_pool = nullptr;
  seat* recent = nullptr;  // a guest's seat
};

SKUA_API extern constinit thread_local seats held;

inline void belongs_to(const scheduler* pool) noexcept { held.employer = pool; }

// Null if the thread has no seat in the pool.
SKUA_API seat* find_seat(const scheduler& pool) noexcept;

// Null in a forked child. Throws std::bad_alloc, and std::logic_error if the pool belongs to
// another copy of skua.
SKUA_API seat* take_seat(scheduler& pool);

// As take_seat(), for callers that have only an id. Null if the pool is gone or memory ran out.
SKUA_API seat* take_seat(std::uint32_t pool_id) noexcept;

inline seat* seat_in(scheduler& pool) {
  if (is_inside(pool)) {
    return &seat_of(*current);
  }
  return held.recent_pool == &pool ? held.recent : take_seat(pool);
}

inline seat* seat_in(std::uint32_t pool_id) noexcept {
  if (current != nullptr && current->pool_id == pool_id) {
    return &seat_of(*current);
  }
  return pool_id != 0 ? take_seat(pool_id) : nullptr;
}

// For cancelling a job, which must not fail. Without the memory for a seat, the thread uses a
// passing one, and only the statistics lose.
std::size_t cancel_job(scheduler& pool, job& work) noexcept;

// Gives up the guest's seats in pools that have been destroyed.
SKUA_API void leave_abandoned_pools() noexcept;

// True on the pool's threads, and on a guest while it does the pool's work.
bool is_part_of(const scheduler& pool) noexcept;

// While it lasts, the thread is doing accepted work in this seat's pool.
class engagement {
 public:
  explicit engagement(seat& own) noexcept : own_(own), previous_(begin(own)) {}
  engagement(const engagement&) = delete;
  engagement& operator=(const engagement&) = delete;
  ~engagement() { end(own_, previous_); }

  // For `visit`, which is the same scope in a public header.
  static runner* begin(seat& own) noexcept {
    ++own.engagements;
    return std::exchange(current, &own);
  }

  static void end(seat& own, runner* previous) noexcept {
    --own.engagements;
    if (current != nullptr) {  // else this is a forked child, which must stay outside
      current = previous;
    }
  }

 private:
  seat& own_;
  runner* previous_;
};

}  // namespace skua::detail::this_thread
