#pragma once

// The scheduler sees a group as a job, its ticket: an invitation to come and run the group's tasks.
//
// Invariant: while a task waits, a ticket is queued, or a thread that is running the group's tasks
// has yet to look. So a worker that finds a task queues a ticket again if more are left.

#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <skua/detail/job.hpp>
#include <skua/detail/runner.hpp>
#include <skua/task_group.hpp>

#include "parallel/group_outcome.hpp"
#include "parallel/group_queue.hpp"
#include "parallel/seclusion.hpp"
#include "scheduler/scheduler.hpp"
#include "scheduler/waiting.hpp"

namespace skua::detail {

class group_state final : public pooled {
 public:
  // `handle` is the address of the task_group.
  group_state(scheduler& pool, const void* handle);
  group_state(const group_state&) = delete;
  group_state& operator=(const group_state&) = delete;

  // The caller is engaged in the pool, or has an open admission. Owns the task, even if it throws.
  void add(runner& here, group_task* task);

  // False from the group's own task.
  bool wait() noexcept;

  // For the task_group's destructor.
  void abandon() noexcept;

  group_outcome outcome;

 private:
  // The same one may be in the queues several times over.
  class ticket final : public job {
   public:
    explicit ticket(group_state& group) noexcept : group_(group) {}

    void run(runner& here) noexcept override;
    std::size_t cancel(runner& here) noexcept override;
    [[nodiscard]] bool spent() const noexcept override;
    [[nodiscard]] bool is_awaited_within(const stack_frame& frame) const noexcept override;

   private:
    group_state& group_;
  };

  struct on_shared {
    group_state* group;
    void operator()() const noexcept;
  };

  using shard = group_queue<on_shared>::shard;

  ~group_state() { outcome.report_unread_error(); }

  void release(unsigned shares) noexcept;
  shard* try_join(seat& here) noexcept;
  void wake_waiters() noexcept;
  [[nodiscard]] bool has_ticket() const noexcept;
  void queue_ticket(int most = 1) noexcept;
  shard& prepare_to_add(runner& here, group_task* task);
  void publish(runner& here, shard& own, group_task* task);
  [[noreturn]] void refuse(runner& here, shard& own, group_task* task);

  void run_in_seclusion(seat& here) noexcept;
  void wait_in_the_open(seat& here, shard& own) noexcept;
  void help(seat& here) noexcept;
  template <std::predicate MayLeave>
  void drain(seat& here, shard* own, group_task* next, MayLeave may_leave) noexcept;
  void perform(seat& here, shard* own, group_task* task) noexcept;

  // Set when this thread had no memory for a ticket.
  static inline constinit thread_local bool ticket_failed = false;

  scheduler& pool_;  // may be gone, once no task is left
  const std::uint32_t pool_id_;
  group_queue<on_shared> queue_;

  runner* const home_;  // null if the group was made outside the pool
  shard* const home_shard_;
  const void* const handle_on_stack_;  // null unless it is above the frame that made it
  seclusion<job_deque, job> seclusion_;
  ticket home_ticket_{*this};
  ticket ticket_{*this};

  condition<> changed_;
  std::atomic<int> tickets_{0};
  std::atomic<bool> abandoned_{false};
  // The task_group, the home's ticket, and each other ticket while it is queued or running.
  std::atomic<unsigned> owners_{2};
};

}  // namespace skua::detail
