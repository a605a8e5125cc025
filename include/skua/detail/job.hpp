#pragma once

#include <cstddef>
#include <skua/detail/export.hpp>

namespace skua::detail {

class runner;

// A call that is in progress on a thread.
struct stack_frame {
  runner* thread;
  const void* address;
};

// All that the scheduler knows of a piece of work. It calls exactly one of run(), run_observed()
// and cancel(), once, and never touches the job again: a job frees itself.
class SKUA_API job {
 public:
  job(const job&) = delete;
  job& operator=(const job&) = delete;

  virtual void run(runner& here) noexcept = 0;

  // Takes the place of run() in a pool with observers, so that run() need not test for them.
  virtual void run_observed(runner& here) noexcept { run(here); }

  // Returns how many tasks this kept from starting.
  virtual std::size_t cancel(runner& here) noexcept = 0;

  // True if run() would only tidy up, as the task was claimed or cancelled while it was queued.
  [[nodiscard]] virtual bool spent() const noexcept { return false; }

  // True if that call cannot return before the job's work is done. Its waiter may then run the job.
  [[nodiscard]] virtual bool is_awaited_within(const stack_frame& /*frame*/) const noexcept {
    return false;
  }

  // Offers the job its place in a bounded queue. One that accepts calls runner::free_place().
  virtual bool take_place() noexcept { return false; }

 protected:
  job() = default;
  ~job() = default;
};

}  // namespace skua::detail
