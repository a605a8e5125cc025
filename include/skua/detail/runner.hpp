#pragma once

// What a job sees of the thread that runs it and of that thread's pool. Only that thread may call
// a runner's functions.

#include <atomic>
#include <cstdint>
#include <exception>
#include <skua/detail/export.hpp>
#include <skua/detail/job.hpp>
#include <skua/detail/work_deque.hpp>
#include <stop_token>

namespace skua::detail {

class scheduler;

// Written by one thread, so it needs no read-modify-write. Any thread may read it.
class counter {
 public:
  void add(std::uint64_t amount = 1) noexcept {
    // Release, with get(): whoever sees a job counted as retired sees all that it did.
    value_.store(value_.load(std::memory_order_relaxed) + amount, std::memory_order_release);
  }

  [[nodiscard]] std::uint64_t get() const noexcept {
    return value_.load(std::memory_order_acquire);
  }

 private:
  std::atomic<std::uint64_t> value_{0};
};

// Tells the sleep protocol that a deque has jobs for thieves.
struct SKUA_API announce_shared_jobs {
  scheduler* pool;
  void operator()() const noexcept;
};

using job_deque = work_deque<job, announce_shared_jobs>;

// The scheduler's one seam for watching tasks. It is called on the thread that runs the task.
class observer {
 public:
  virtual ~observer() = default;
  virtual void task_starts(runner& here) noexcept = 0;
  virtual void task_ends(runner& here) noexcept = 0;
};

class SKUA_API runner {
 public:
  static constexpr std::uint32_t not_a_worker = 0;

  // The pending halves of this thread's fork_join calls, innermost last.
  job_deque forks;
  // What its tasks submitted. It stays empty on a thread that is not a worker.
  job_deque tasks;

  scheduler& pool;
  const std::uint32_t pool_id;
  const std::uint32_t worker_id;  // the thread's number plus one, or not_a_worker
  observer* const watcher;        // null when nobody watches

  // Jobs. The pool is idle when these two add up to the same over all its runners.
  counter accepted;
  counter retired;

  // Tasks, by how they ended.
  counter completed;
  counter failed;
  counter cancelled;

  [[nodiscard]] bool is_worker() const noexcept { return worker_id != not_a_worker; }

  // Hands the pool's on_error an exception that nobody else will see.
  void report(std::exception_ptr error) const noexcept;

  // Stopped by shutdown_now().
  [[nodiscard]] std::stop_token pool_stop_token() const noexcept;

  void free_place() const noexcept;

 protected:
  runner(scheduler& owner, std::uint32_t worker);
  ~runner() = default;
};

SKUA_API std::uint32_t id_of(const scheduler& pool) noexcept;

// The pool whose accepted work this thread is doing, if any, and the thread's runner in it.
struct engagement {
  const scheduler* pool = nullptr;
  runner* here = nullptr;
};

SKUA_API extern constinit thread_local engagement current;

// Makes the calling thread part of a pool for a scope, so that it can fork. The scope counts as
// accepted work. Throws rejected_error if the pool refuses it.
class SKUA_API visit {
 public:
  explicit visit(scheduler& pool);
  visit(const visit&) = delete;
  visit& operator=(const visit&) = delete;
  ~visit();

 private:
  engagement previous_;
};

}  // namespace skua::detail
