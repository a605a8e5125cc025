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
#include "scheduler/lifecycle.hpp"
#include "scheduler/roster.hpp"
#include "scheduler/side_queues.hpp"
#include "scheduler/sleep_protocol.hpp"
#include "scheduler/this_thread.hpp"
#include "scheduler/waiting.hpp"

namespace skua::detail {

// What the sleep protocol needs of the pool.
struct sleep_link {
  scheduler* pool;
  [[nodiscard]] bool sees_work() const noexcept;
  [[nodiscard]] bool can_hire() const noexcept;
  void hire() const noexcept;
};

class scheduler : public std::enable_shared_from_this<scheduler>,
                  public lifecycle<scheduler, seat, waiting_sync> {
 public:
  // The options are valid, with `threads` filled in. No thread starts until
  // threads.resize().
  scheduler(pool_options settings, std::unique_ptr<observer> task_observer);
  scheduler(const scheduler&) = delete;
  scheduler& operator=(const scheduler&) = delete;
  ~scheduler();

  std::size_t shutdown_now() noexcept;
  [[nodiscard]] pool_stats stats();

  // Gives back the memory of a burst, including `own`'s. Its deques must be empty.
  void trim(seat* own) noexcept;

  // Attaches a profiler, which must never be destroyed. Null detaches it.
  void watch(observer* profiler) noexcept;

  // For a pool whose threads are joined. A guest keeps the scheduler until it ends, and by then the
  // callbacks' code may have been unloaded.
  void release_callbacks() noexcept;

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

  pool_options options;  // constant, but for release_callbacks()
  const std::uint32_t id;
  const std::size_t machine_cpus;
  // Tied to the machine and not to the pool's size, so a larger pool burns no more when idle.
  const std::size_t most_spinners;
  std::shared_ptr<const error_handler> on_error_owner;
  const std::weak_ptr<const error_handler> on_error{on_error_owner};
  const std::unique_ptr<observer> hooks;
  std::atomic<observer*> watcher{nullptr};
  std::stop_source stop;
  scheduler* next_registered = nullptr;

  // Seats hold tokens, so the queue comes first and goes last.
  alignas(cache_line) global_queue queue;
  alignas(cache_line) roster seats;
  sleep_protocol<sleep_link, platform::semaphore> sleep;
  capacity<> places;
  crew threads;
  side_queues feature_queues;
  std::atomic<deadline> trim_time{never};

 private:
  friend lifecycle;
  [[nodiscard]] seat* own_seat() const noexcept { return this_thread::find_seat(*this); }
  bool is_idle(seat* own) noexcept;
  void release_producers() noexcept { places.wake_waiters(); }
  void dismiss() noexcept { threads.dismiss(); }
};

}  // namespace skua::detail
