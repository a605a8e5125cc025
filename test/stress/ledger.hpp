#pragma once

// What became of each task. The fields are plain on purpose: only skua orders one thread's write
// before another's read, so ThreadSanitizer checks the orderings that it promises, and no locked
// instruction of the test's hides a missing fence.

#include <atomic>
#include <cstdint>
#include <memory>
#include <skua/stats.hpp>
#include <source_location>
#include <span>

#include "run.hpp"

namespace skua::stress {

[[noreturn]] void fail(const char* promise, std::source_location where);

inline void require(bool kept, const char* promise,
                    std::source_location where = std::source_location::current()) {
  if (!kept) [[unlikely]] {
    fail(promise, where);
  }
}

/// How a callable shows in stats().
enum class kind : std::uint8_t {
  unused,
  task,          // as completed, failed or cancelled
  continuation,  // likewise, and as failed or rejected if it is skipped
  carried,       // by a task that returns whatever this throws: a promise's, or a coroutine's start
  part,          // not at all
  periodic,      // as completed, for each tick
};

struct entry {
  // Written by whoever makes or cancels the task.
  kind what = kind::unused;
  std::uint8_t pool = 0;
  bool refused = false;
  bool excused = false;    // it need not run
  bool forbidden = false;  // it must not run
  bool error_may_be_ignored = false;

  std::uint8_t runs = 0;
  std::uint8_t captures_destroyed = 0;
  std::uint8_t results = 0;
  std::uint8_t results_destroyed = 0;
  std::uint8_t errors = 0;
  std::uint8_t errors_heard = 0;

  [[nodiscard]] bool is_over() const { return what == kind::unused || captures_destroyed == 1; }
};

template <std::uint8_t entry::* Count>
struct count_in {
  void operator()(entry* own) const { ++(own->*Count); }
};

using capture = std::unique_ptr<entry, count_in<&entry::captures_destroyed>>;
using result = std::unique_ptr<entry, count_in<&entry::results_destroyed>>;

struct planned_error {
  entry* thrower;

  void hear() const { ++thrower->errors_heard; }
};

class tally {
 public:
  void add() { count_.fetch_add(1, std::memory_order_relaxed); }
  [[nodiscard]] std::uint64_t get() const { return count_.load(std::memory_order_relaxed); }

 private:
  std::atomic<std::uint64_t> count_{0};
};

/// What stats() counts in one pool that has no entry of its own.
struct extras {
  tally refusals;
  tally ticks;
  /// Promises, holds, periodic tasks and suspended coroutines: each may be cancelled or rejected.
  tally uncertain;
};

/// For pools that are idle. After shutdown_now(), any task may have been cancelled.
totals audit_tasks(std::span<const entry> ledger, bool stopped_abruptly);
void audit_stats(std::span<const entry> ledger, std::uint8_t pool, const extras& more,
                 const pool_stats& stats);

}  // namespace skua::stress
