#pragma once

// The queues that features keep for themselves, such as strands. shutdown_now() cannot empty one
// that a worker is running, so it counts their tasks here and leaves the cancelling to their jobs.

#include <cstddef>
#include <list>
#include <mutex>

namespace skua::detail {

// A task leaves one only under a reading of the roster, and is cancelled if the pool was
// `cancelling` then. The queue's job leaves its tasks out of what job::cancel() returns.
class side_queue {
 public:
  // Called under an exclusive.
  [[nodiscard]] virtual std::size_t count_waiting_tasks() const noexcept = 0;

 protected:
  ~side_queue() = default;
};

// Any thread may call these.
class side_queues {
 public:
  using entry = std::list<const side_queue*>::const_iterator;

  [[nodiscard]] entry add(const side_queue& added) {
    const std::scoped_lock lock(mutex_);
    return queues_.insert(queues_.end(), &added);
  }

  void remove(entry added) noexcept {
    const std::scoped_lock lock(mutex_);
    queues_.erase(added);
  }

  [[nodiscard]] std::size_t count_waiting_tasks() noexcept {
    const std::scoped_lock lock(mutex_);
    std::size_t tasks = 0;
    for (const side_queue* each : queues_) {
      tasks += each->count_waiting_tasks();
    }
    return tasks;
  }

 private:
  std::mutex mutex_;
  std::list<const side_queue*> queues_;
};

}  // namespace skua::detail
