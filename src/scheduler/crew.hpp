#pragma once

// A pool's threads: when one starts, when one retires, and joining them at the end. A thread takes
// the lowest free number, and the seat that goes with it. The sleep protocol decides how many may
// run at once.

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <skua/detail/completion.hpp>
#include <skua/duration.hpp>
#include <skua/stats.hpp>
#include <span>
#include <vector>

#include "platform/thread.hpp"
#include "scheduler/seat.hpp"

namespace skua::detail {

class crew {
 public:
  explicit crew(scheduler& pool);

  // ---- Any thread ----

  // Starts the threads that must always be there. Throws if it cannot.
  void resize(std::size_t threads);
  [[nodiscard]] std::size_t size() const noexcept { return target_; }

  [[nodiscard]] std::span<const std::size_t> allowed_cpus() const noexcept { return allowed_cpus_; }

  [[nodiscard]] bool can_hire() const noexcept;
  // If it fails, the pool goes on with the threads that it has.
  void hire() noexcept;
  // Throws if there is no thread and none can be started.
  void ensure_one_thread();

  // For a pool that is shut down and idle.
  void dismiss() noexcept;
  bool await_end(deadline limit);
  // For when nobody will call await_end(). The last thread drops the argument.
  void detach(std::shared_ptr<void> needed_to_the_end) noexcept;

  void count_threads(pool_stats& stats) const;

  // ---- The crew's own threads ----

  // Call this once, after marking the thread as parked for the first time.
  void has_started() noexcept;
  void blocks() noexcept { ++blocked_; }
  void unblocks() noexcept { --blocked_; }

  [[nodiscard]] bool dismissed() const noexcept { return dismissed_; }
  [[nodiscard]] deadline retirement_time(deadline idle_since) const noexcept;
  // For a parked thread. After true, it must end.
  bool retire(seat& own) noexcept;

 private:
  struct post {
    seat* chair;
    platform::thread thread;  // stays until the next holder, or await_end(), joins it
    bool free = true;
  };

  void start_thread();
  void run_thread(seat& own);
  void prepare_thread(std::size_t number) const noexcept;
  void free_post(const seat& own) noexcept;
  void poke_all() noexcept;

  scheduler& pool_;
  const std::vector<std::size_t> allowed_cpus_;  // as they were when the pool was made

  // Written under the mutex, apart from blocked_. They are read without it.
  std::atomic<std::size_t> target_{0};
  std::atomic<std::size_t> kept_{0};
  std::atomic<std::size_t> alive_{0};
  std::atomic<std::size_t> peak_{0};
  std::atomic<std::size_t> starting_{0};
  std::atomic<std::size_t> excess_{0};  // threads that a resize wants gone
  std::atomic<std::size_t> blocked_{0};
  std::atomic<bool> dismissed_{false};

  std::mutex mutex_;
  std::vector<post> posts_;
  bool detached_ = false;
  std::shared_ptr<void> needed_to_the_end_;
  std::size_t running_ = 0;  // alive, or retired and not yet through their last steps

  completion ended_;
  std::mutex joiner_;
};

}  // namespace skua::detail
