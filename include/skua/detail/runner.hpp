#pragma once

// What a job sees of the thread that runs it and of that thread's pool. Only that thread may call
// a runner's functions.

#include <atomic>
#include <cstdint>
#include <exception>
#include <skua/detail/counter.hpp>
#include <skua/detail/export.hpp>
#include <skua/detail/job.hpp>
#include <skua/detail/origin.hpp>
#include <skua/detail/work_deque.hpp>
#include <stop_token>

namespace skua::detail {

class scheduler;

// Tells the sleep protocol that a deque has jobs for thieves.
struct SKUA_API announce_shared_jobs {
  scheduler* pool;
  void operator()() const noexcept;
};

using job_deque = work_deque<job, announce_shared_jobs>;

class SKUA_API runner {
 public:
  static constexpr std::uint32_t not_a_worker = 0;

  // The pending halves of this thread's fork_join calls, innermost last.
  job_deque forks;
  // What its tasks submitted. A guest's holds only jobs that came to it through task groups.
  job_deque tasks;

  scheduler& pool;
  const std::uint32_t pool_id;
  const std::uint32_t worker_id;  // the thread's number plus one, or not_a_worker

  // The pool, or null while a profiler watches it. Comparing a pool with this rules out both a
  // foreign pool and the profiler, so the paths that inline pay nothing for the second.
  std::atomic<const scheduler*> unwatched_pool{nullptr};
  // Set while the pool has any observer.
  std::atomic<bool> observed{false};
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

  // For the pool's observers. A piece of work is known by its address.
  [[nodiscard]] bool is_observed() const noexcept {
    return observed.load(std::memory_order_relaxed);
  }
  void note_made(const void* work, const origin& from) noexcept;
  // True if the observers need hear no more of these pieces, which the thread is about to run.
  [[nodiscard]] bool note_in_brief(const origin& from, std::uint32_t pieces) noexcept;
  void note_dropped(const void* work) noexcept;
  void note_start(const void* work, bool is_task) noexcept;
  void note_end(bool is_task) noexcept;

 protected:
  runner(scheduler& owner, std::uint32_t worker);
  ~runner() = default;
};

SKUA_API std::uint32_t id_of(const scheduler& pool) noexcept;

// The thread's runner in the pool whose accepted work it is doing, or null.
SKUA_API extern constinit thread_local runner* current;

// True if the thread is doing this pool's work.
[[gnu::always_inline]] inline bool is_inside(const scheduler& pool) noexcept {
  return current != nullptr && &current->pool == &pool;
}

// The same, and no profiler is watching.
[[gnu::always_inline]] inline bool is_inside_unwatched(const scheduler& pool) noexcept {
  return current != nullptr && current->unwatched_pool.load(std::memory_order_relaxed) == &pool;
}

// Set once any pool has been watched, for code that has no runner at hand.
SKUA_API extern constinit std::atomic<bool> pools_may_be_watched;
SKUA_API void note_made(std::uint32_t pool_id, const void* work, const origin& from) noexcept;

// Tells the pool's observers that a piece of work runs for this scope.
class observed_scope {
 public:
  [[gnu::always_inline]] observed_scope(runner& here, const void* work, bool is_task) noexcept
      : here_(here.is_observed() ? &here : nullptr), is_task_(is_task) {
    if (here_ != nullptr) [[unlikely]] {
      here_->note_start(work, is_task_);
    }
  }

  observed_scope(const observed_scope&) = delete;
  observed_scope& operator=(const observed_scope&) = delete;

  [[gnu::always_inline]] ~observed_scope() {
    if (here_ != nullptr) [[unlikely]] {
      here_->note_end(is_task_);
    }
  }

 private:
  runner* here_;
  bool is_task_;
};

// Makes the calling thread part of a pool for a scope, so that it can fork. The scope counts as
// accepted work. Throws rejected_error if the pool refuses it.
class SKUA_API visit {
 public:
  explicit visit(scheduler& pool);
  visit(const visit&) = delete;
  visit& operator=(const visit&) = delete;
  ~visit();

 private:
  runner& here_;
  runner* previous_;
};

}  // namespace skua::detail
