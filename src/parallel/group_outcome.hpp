#pragma once

// Whether a group is cancelled, and by what. Any thread may call anything.

#include <atomic>
#include <exception>
#include <memory>
#include <mutex>
#include <stop_token>
#include <utility>

#include "scheduler/error_handler.hpp"
#include "scheduler/scheduler.hpp"

namespace skua::detail {

class group_outcome {
 public:
  [[nodiscard]] bool cancelled() const noexcept { return cancelled_; }

  void cancel() noexcept {
    cancelled_ = true;
    std::unique_lock lock(mutex_);
    std::stop_source stop = stop_;
    lock.unlock();
    stop.request_stop();
  }

  // For shutdown_now(), which stops the running tasks itself.
  void drop() noexcept {
    dropped_ = true;
    cancelled_ = true;
  }

  // The first error cancels the group, and is kept. Later ones go to the pool's on_error.
  void fail(const scheduler& pool, std::exception_ptr error) noexcept {
    std::unique_lock lock(mutex_);
    if (error_) {
      lock.unlock();
      pool.report(std::move(error));
      return;
    }
    error_ = std::move(error);
    on_error_ = pool.on_error.lock();
    lock.unlock();
    cancel();
  }

  std::stop_source stop_source() {
    const std::scoped_lock lock(mutex_);
    if (!stop_.stop_possible()) {
      stop_ = std::stop_source();
      if (cancelled_) {
        stop_.request_stop();  // nobody listens yet
      }
    }
    return stop_;
  }

  bool take_dropped() noexcept { return dropped_ && dropped_.exchange(false); }

  // Makes the group as new.
  std::exception_ptr take_error() noexcept {
    if (!cancelled_) {
      return nullptr;
    }
    const std::scoped_lock lock(mutex_);
    cancelled_ = false;
    stop_ = std::stop_source(std::nostopstate);
    return std::exchange(error_, nullptr);
  }

  void report_unread_error() noexcept {
    if (std::exception_ptr error = take_error()) {
      call_error_handler(on_error_.get(), std::move(error));
    }
  }

 private:
  std::atomic<bool> cancelled_{false};
  std::atomic<bool> dropped_{false};

  std::mutex mutex_;  // guards the rest
  std::exception_ptr error_;
  std::shared_ptr<const error_handler> on_error_;
  std::stop_source stop_{std::nostopstate};
};

}  // namespace skua::detail
