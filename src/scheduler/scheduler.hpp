#pragma once

// The parts of one pool, and its life from start to termination. The thread_pool, each of its
// threads and each guest share the ownership of it.

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <skua/detail/runner.hpp>
#include <skua/duration.hpp>
#include <skua/options.hpp>
#include <skua/stats.hpp>
#include <stop_token>

#include "platform/semaphore.hpp"
#include "scheduler/capacity.hpp"
#include "scheduler/crew.hpp"
#include "scheduler/global_queue.hpp"
#include "scheduler/roster.hpp"
#include "scheduler/sleep_protocol.hpp"
#include "scheduler/waiting.hpp"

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
  short_handed = 1U << 8,  // a thread failed to start, so the next outsider tries again
  watched = 1U << 9,       // a profiler must hear of each submission
};

constexpr pool_flag operator|(pool_flag a, pool_flag b) {
  return static_cast<pool_flag>(static_cast<std::uint32_t>(a) | static_cast<std::uint32_t>(b));
}

// What the sleep protocol needs of the pool.
struct sleep_link {
  scheduler* pool;
  [[nodiscard]] bool sees_work() const noexcept;
  [[nodiscard]] bool can_hire() const noexcept;
  void hire() const noexcept;
};

class scheduler : public std::enable_shared_from_this<scheduler> {
 public:
  // The options are valid, with `threads` filled in. No thread starts until
  // threads.resize().
  scheduler(pool_options settings, std::unique_ptr<observer> task_observer);
  scheduler(const scheduler&) = delete;
  scheduler& operator=(const scheduler&) = delete;
  ~scheduler();

  // True if any of these flags is set.
  [[nodiscard]] bool has(pool_flag flags) const noexcept {
    return (flags_.load(std::memory_order_acquire) & static_cast<std::uint32_t>(flags)) != 0;
  }
  void set(pool_flag flag) noexcept { flags_ |= static_cast<std::uint32_t>(flag); }
  void clear(pool_flag flag) noexcept { flags_ &= ~static_cast<std::uint32_t>(flag); }

  void wait_idle() noexcept;
  void shutdown() noexcept;
  std::size_t shutdown_now() noexcept;
  [[nodiscard]] pool_stats stats();

  // Each thread calls this after it retires a job, before it next waits or leaves the pool.
  void notice_idleness(seat* own) noexcept {
    if (idleness_.has_sleepers() || has(pool_flag::draining)) [[unlikely]] {
      act_if_idle(own);
    }
  }

  // A hold keeps a pool that is shut down from ending, until shutdown_now(). Only a thread with an
  // open admission may add the first.
  void add_hold() noexcept { holds_ += one_hold; }
  [[nodiscard]] bool add_hold_if_held() noexcept;
  void release_hold() noexcept;

  // For the last thread, under a reading. After true, no job is accepted until a thread starts.
  bool try_going_threadless() noexcept;

  // Gives back the memory of a burst, including `own`'s. Its deques must be empty.
  void trim(seat* own) noexcept;

  // Attaches a profiler, which must never be destroyed. Null detaches it.
  void watch(observer* profiler) noexcept;

  void report(std::exception_ptr error) const noexcept;

  template <class Hook, class... Args>
  void call_hook(const Hook& hook, Args... args) const noexcept {
    try {
      if (hook) {
        hook(args...);
      }
    } catch (...) {
      report(std::current_exception());
    }
  }

  const pool_options options;
  const std::uint32_t id;
  const std::size_t most_spinners;
  const std::shared_ptr<const error_handler> on_error;
  const std::unique_ptr<observer> hooks;
  std::atomic<observer*> watcher{nullptr};
  std::stop_source stop;
  scheduler* next_registered = nullptr;

  // Seats hold tokens, so the queue comes first and goes last.
  alignas(cache_line) global_queue queue;
  alignas(cache_line) roster seats;
  sleep_protocol<sleep_link, platform::semaphore> sleep;
  capacity places;
  crew threads;
  std::atomic<deadline> trim_time{never};

 private:
  bool is_idle(seat* own) noexcept;
  void act_if_idle(seat* own) noexcept;

  alignas(cache_line) std::atomic<std::uint32_t> flags_{0};
  condition<native_sync> idleness_;

  // The low half counts the holds. The high half counts all there have been, so that a word that
  // reads the same twice has not changed.
  static constexpr std::uint64_t one_hold = (std::uint64_t{1} << 32) + 1;
  static bool is_held(std::uint64_t word) { return static_cast<std::uint32_t>(word) != 0; }
  alignas(cache_line) std::atomic<std::uint64_t> holds_{0};
};

}  // namespace skua::detail
