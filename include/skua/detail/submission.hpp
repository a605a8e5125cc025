#pragma once

// A job enters a pool in two steps. Admission comes first, so that a refused task is never moved
// from; then the job is built and committed. The pool cannot end between the two.

#include <cstdint>
#include <skua/detail/export.hpp>
#include <skua/detail/job.hpp>
#include <skua/detail/runner.hpp>
#include <skua/options.hpp>

#include <string_view>
#include <utility>

namespace skua::detail {

enum class request : std::uint8_t {
  ordinary,      // follows when_full, and throws if refused
  in_order,      // as ordinary, but blocks where that would run the task here
  visit,         // past the capacity, and throws if refused
  attempt,       // never blocks and never runs the task here
  continuation,  // as attempt, but past the capacity
  held,          // as continuation, and past a shutdown while the pool has holds
};

// `unhindered` is the global queue of a pool with no capacity and no profiler.
enum class route { none, own_deque, unhindered, global_queue, bounded_queue, this_thread };

struct admission {
  runner* submitter = nullptr;  // null if refused
  route way = route::none;
};

SKUA_API admission admit(scheduler& pool, request kind);
SKUA_API void withdraw(admission granted) noexcept;

// If memory runs out, this cancels the job and throws.
SKUA_API void commit(admission granted, job& work, priority urgency);
// The same for route::unhindered and normal priority.
SKUA_API void commit_unhindered(runner& submitter, job& work);

// Both steps, for a job that exists already and follows from earlier work. If this returns false
// (the pool is shut down) or throws, the job is still the caller's.
SKUA_API bool submit_continuation(scheduler& pool, job& work, priority urgency = priority::normal);

// For a job whose thread is about to be free. A worker with no other job keeps it from thieves,
// since they could only move it to a colder cache. Always false while a profiler watches.
SKUA_API bool try_keep_as_next(scheduler& pool, job& work);

inline bool submit_as_next(scheduler& pool, job& work) {
  return try_keep_as_next(pool, work) || submit_continuation(pool, work);
}

class submission {
 public:
  // A worker's own submission needs no call into the library, here or in commit().
  [[gnu::always_inline]] submission(scheduler& pool, request kind) {
    if (is_inside_unwatched(pool) && current->is_worker()) {
      current->accepted.add();
      granted_ = {current, route::own_deque};
      direct_ = true;
    } else {
      granted_ = admit(pool, kind);
    }
  }
  submission(const submission&) = delete;
  submission& operator=(const submission&) = delete;

  [[gnu::always_inline]] ~submission() {
    if (admitted()) [[unlikely]] {
      withdraw(granted_);
    }
  }

  [[nodiscard]] bool admitted() const noexcept { return granted_.submitter != nullptr; }
  [[nodiscard]] std::uint32_t pool_id() const noexcept { return granted_.submitter->pool_id; }

  [[nodiscard]] admission granted() const noexcept { return granted_; }
  [[nodiscard]] runner& submitter() const noexcept { return *granted_.submitter; }

  // The caller must now commit or withdraw.
  [[nodiscard]] admission release() noexcept { return std::exchange(granted_, {}); }

  [[gnu::always_inline]] void note_made(const job& work, work_kind kind, site where,
                                        std::string_view name = {}) const noexcept {
    if (submitter().is_observed()) [[unlikely]] {
      submitter().note_made(&work, {kind, where, name});
    }
  }

  [[gnu::always_inline]] void commit(job& work, work_kind kind, const task_options& options,
                                     site where) {
    if (direct_ && options.priority == priority::normal && submitter().tasks.try_push(&work)) {
      granted_ = {};
    } else if (granted_.way == route::unhindered && options.priority == priority::normal) {
      commit_unhindered(*release().submitter, work);
    } else {
      note_made(work, kind, where, options.name);
      detail::commit(release(), work, options.priority);
    }
  }

 private:
  admission granted_;
  bool direct_ = false;
};

}  // namespace skua::detail
