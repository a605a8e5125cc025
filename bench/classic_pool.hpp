// The pool that most programs write for themselves: fixed threads over one blocking queue.
// One mutex guards all state. Any thread may call anything, except that a task must not call
// wait_idle, stop or the destructor, and may deadlock by submitting to a full queue.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <future>
#include <limits>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

namespace bench {

class classic_pool {
 public:
  static constexpr std::size_t unbounded = std::numeric_limits<std::size_t>::max();

  explicit classic_pool(std::size_t threads, std::size_t capacity = unbounded)
      : capacity_(capacity) {
    if (threads == 0 || capacity == 0) {
      throw std::invalid_argument("classic_pool: threads and capacity must be at least 1");
    }
    try {
      while (threads_.size() < threads) {
        threads_.emplace_back([this] { work(); });
      }
    } catch (...) {
      stop();
      throw;
    }
  }

  ~classic_pool() { stop(); }

  // Blocks while the queue is full. Throws std::runtime_error once the pool is stopped.
  void execute(std::function<void()> task) {
    {
      std::unique_lock lock(mutex_);
      has_room_.wait(lock, [this] { return stopped_ || queue_.size() < capacity_; });
      if (stopped_) {
        throw std::runtime_error("classic_pool: stopped");
      }
      queue_.push_back(std::move(task));
      ++unfinished_;
    }
    has_work_.notify_one();
  }

  template <class Task, class Result = std::invoke_result_t<Task&>>
  std::future<Result> submit(Task task) {
    // Shared because std::function needs a copyable target.
    auto packaged = std::make_shared<std::packaged_task<Result()>>(std::move(task));
    auto result = packaged->get_future();
    execute([packaged = std::move(packaged)] { (*packaged)(); });
    return result;
  }

  void wait_idle() {
    std::unique_lock lock(mutex_);
    is_idle_.wait(lock, [this] { return unfinished_ == 0; });
  }

  // Refuses new tasks, runs the queued ones and joins the threads.
  void stop() {
    std::vector<std::jthread> joined_on_return;
    {
      std::scoped_lock lock(mutex_);
      stopped_ = true;
      joined_on_return.swap(threads_);
    }
    has_work_.notify_all();
    has_room_.notify_all();
  }

 private:
  // Takes the lock once per task: finishing one and fetching the next share a critical section.
  void work() {
    std::unique_lock lock(mutex_);
    while (true) {
      has_work_.wait(lock, [this] { return stopped_ || !queue_.empty(); });
      if (queue_.empty()) {
        return;
      }
      {
        auto task = std::move(queue_.front());
        queue_.pop_front();
        lock.unlock();
        if (capacity_ != unbounded) {
          has_room_.notify_one();
        }
        task();
      }
      lock.lock();
      if (--unfinished_ == 0) {
        is_idle_.notify_all();
      }
    }
  }

  const std::size_t capacity_;
  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable has_room_;
  std::condition_variable is_idle_;
  std::deque<std::function<void()>> queue_;
  std::size_t unfinished_ = 0;
  bool stopped_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace bench
