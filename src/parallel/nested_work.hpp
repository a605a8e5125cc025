#pragma once

// While a group's last tasks run on other threads, its waiter helps with the groups that those
// tasks have made, and must wait for in turn. It finds their tickets in those threads' deques.

#include <atomic>
#include <skua/detail/job.hpp>
#include <skua/detail/runner.hpp>
#include <utility>

#include "scheduler/scheduler.hpp"

namespace skua::detail {

// Where on its stack a thread is running one of a group's tasks. Only that thread writes it.
class task_frame {
 public:
  explicit task_frame(runner& thread) noexcept : thread_(&thread) {}

  // Returns what to return_to() afterwards.
  const void* enter(const void* frame) noexcept {
    const void* const outer = frame_.load(std::memory_order_relaxed);
    frame_.store(frame, std::memory_order_release);  // with get()
    return outer;
  }

  void return_to(const void* outer) noexcept { frame_.store(outer, std::memory_order_release); }

  // The address is null if it is running none.
  [[nodiscard]] stack_frame get() const noexcept {
    return {thread_, frame_.load(std::memory_order_acquire)};
  }

 private:
  runner* thread_;
  std::atomic<const void*> frame_{nullptr};
};

// For one wait, on the waiter's thread.
class nested_work {
 public:
  explicit nested_work(seat& own) noexcept : own_(own) {}

  // True if there is a job to run(). A raid is for a waiter that would otherwise sleep.
  bool take_from(const task_frame& task, bool raid) noexcept {
    // Inside the gate, a thread that is running a task keeps its seat.
    const roster::reading inside(own_.pool.seats, &own_);
    stack_frame frame = task.get();
    while (found_ == nullptr && frame.address != nullptr && moves_left_ != 0) {
      job_deque& theirs = frame.thread->tasks;
      if (raid) {
        theirs.raid();
      }
      job* taken = nullptr;
      if (!theirs.has_shared() || !own_.tasks.try_reserve(1) ||
          theirs.steal({&taken, 1}).count == 0) {
        break;
      }
      // Read again, as the job may be from after the task's end.
      frame = task.get();
      if (frame.address != nullptr && taken->is_awaited_within(frame)) {
        found_ = taken;
      } else {
        own_.tasks.push_reserved({&taken, 1});
        --moves_left_;
      }
    }
    return found_ != nullptr;
  }

  void run() noexcept {
    if (found_ != nullptr) {
      own_.steals.add();
      std::exchange(found_, nullptr)->run(own_);
      own_.retired.add();
      moves_left_ = most_moves;
    }
  }

 private:
  // A job must be taken before it can be looked at. Those of no use stay in the waiter's deque for
  // any worker, and it gives up after this many in a row.
  static constexpr unsigned most_moves = 64;

  seat& own_;
  job* found_ = nullptr;
  unsigned moves_left_ = most_moves;
};

}  // namespace skua::detail
