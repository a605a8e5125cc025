#pragma once

// A pool's threads: starting them, and joining them at the end. A thread takes the lowest free
// number, and the seat that goes with it. headcount.hpp decides when one starts or retires.

#include <cstddef>
#include <memory>
#include <mutex>
#include <skua/detail/completion.hpp>
#include <skua/duration.hpp>
#include <skua/stats.hpp>
#include <span>
#include <vector>

#include "platform/thread.hpp"
#include "scheduler/headcount.hpp"
#include "scheduler/seat.hpp"

namespace skua::detail {

class crew : public headcount<crew> {
 public:
  explicit crew(scheduler& pool);

  // ---- Any thread ----

  // Starts the threads that must always be there. Throws if it cannot.
  void resize(std::size_t threads);

  [[nodiscard]] std::span<const std::size_t> allowed_cpus() const noexcept { return allowed_cpus_; }

  bool await_end(deadline limit);
  // For when nobody will call await_end(). The last thread drops the argument.
  void detach(std::shared_ptr<void> needed_to_the_end) noexcept;

  void count_threads(pool_stats& stats) const;

  // ---- The crew's own threads ----

  [[nodiscard]] deadline retirement_time(deadline idle_since) const noexcept;
  // For a parked thread. After true, it must end.
  bool retire(seat& own) noexcept;

 private:
  struct post {
    seat* chair;
    platform::thread thread;              // stays until the next holder, or await_end(), joins it
    std::shared_ptr<completion> vacated;  // done once that thread has stopped using the seat
    bool free = true;
  };

  friend headcount;
  [[nodiscard]] scheduler& pool() const noexcept { return pool_; }
  void start_thread();
  void poke_all() noexcept;
  void let_go(seat& own) noexcept;
  void end() noexcept;

  void run_thread(seat& own);
  void prepare_thread(std::size_t number) const noexcept;
  void free_post(const seat& own) noexcept;

  scheduler& pool_;
  const std::vector<std::size_t> allowed_cpus_;  // as they were when the pool was made

  // Under the headcount's mutex.
  std::vector<post> posts_;
  bool detached_ = false;
  std::shared_ptr<void> needed_to_the_end_;
  std::size_t running_ = 0;  // alive, or retired and not yet through their last steps

  completion ended_;
  std::mutex joiner_;
};

}  // namespace skua::detail
