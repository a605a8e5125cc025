#pragma once

// The scheduler's one seam for watching what a pool does. Each call is made on the thread that the
// seat belongs to, which may be a guest. A call must not use a pool or wait for one, as it may come
// from inside the roster's gate.
//
// An observer can be attached or detached at any moment, so it can see the end of something without
// the start, or the reverse, and can get a last few calls after it is detached.

#include <cstddef>
#include <cstdint>
#include <skua/detail/origin.hpp>
#include <skua/detail/work_deque.hpp>

namespace skua::detail {

class scheduler;
struct seat;

// What a worker is doing when it is not in a wait.
enum class activity : std::uint8_t {
  running,    // in a job, or between two that it had at hand
  searching,  // out of jobs, and looking or spinning
  asleep,
  gone,  // its thread is ending
};

enum class wait_reason : std::uint8_t {
  result,      // a future, a join, a group or idleness, from the first spin to the end
  full_queue,  // a producer that is blocked by the capacity
  declared,    // a blocking_scope, also the one that the two above open when they sleep
};

// What an observer keeps for one seat. The seat owns it.
struct seat_notes {
  virtual ~seat_notes() = default;
};

class observer {
 public:
  virtual ~observer() = default;

  // A piece of work is known by an address, which is reused once it has started or been dropped.
  // Before any other thread can see the work. Timers and continuations are not ready at once.
  virtual void work_made(seat& /*own*/, const void* /*work*/, const origin& /*from*/) noexcept {}
  virtual void work_ready(seat& /*own*/, const void* /*work*/) noexcept {}
  // Offers a fork's branches, none of which is a task, as one event. After true there is no other.
  virtual bool takes_in_brief(seat& /*own*/, const origin& /*from*/,
                              std::uint32_t /*pieces*/) noexcept {
    return false;
  }
  // It will never start.
  virtual void work_dropped(seat& /*own*/, const void* /*work*/) noexcept {}
  // These nest, as a waiting thread runs the work that it waits for. `is_task` is false for a
  // fork, a piece of a loop, a group's task and a coroutine's step.
  virtual void work_starts(seat& /*own*/, const void* /*work*/, bool /*is_task*/) noexcept {}
  virtual void work_ends(seat& /*own*/, bool /*is_task*/) noexcept {}

  virtual void activity_changes(seat& /*own*/, activity /*now*/) noexcept {}
  // These nest too, and work can start inside one.
  virtual void wait_starts(seat& /*own*/, wait_reason /*why*/) noexcept {}
  virtual void wait_ends(seat& /*own*/, wait_reason /*why*/) noexcept {}

  // One try at one victim.
  virtual void steal_tried(seat& /*own*/, const seat& /*victim*/, steal_status /*how*/) noexcept {}
  // Around one try at the global queue's normal lane.
  virtual void dequeue_starts(seat& /*own*/) noexcept {}
  virtual void dequeue_ends(seat& /*own*/, std::size_t /*jobs*/) noexcept {}
};

}  // namespace skua::detail
