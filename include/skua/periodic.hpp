#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <skua/detail/callable.hpp>
#include <skua/detail/completion.hpp>
#include <skua/detail/export.hpp>
#include <skua/detail/job.hpp>
#include <skua/detail/timer.hpp>
#include <skua/duration.hpp>
#include <skua/options.hpp>
#include <stop_token>
#include <thread>
#include <type_traits>
#include <utility>

namespace skua {
namespace detail {

// A job that arms its timer again after each run, and so never overlaps itself.
class SKUA_API periodic_job : public job {
 public:
  static void start(runner& here, const std::shared_ptr<periodic_job>& self);
  void stop() noexcept;
  // Returns at once on the thread that is running the task.
  void await_end() noexcept;

  void run(runner& here) noexcept final;
  std::size_t cancel(runner& here) noexcept final;

 protected:
  // Throws std::invalid_argument unless the period is positive.
  periodic_job(std::uint32_t pool, duration period, const periodic_options& options, site where);
  ~periodic_job() = default;

 private:
  virtual void call(std::stop_token token) = 0;
  virtual void discard() noexcept = 0;

  [[nodiscard]] bool is_inherited() const noexcept;
  deadline next_time() noexcept;
  void end(std::unique_lock<std::mutex>& lock) noexcept;

  const std::uint32_t pool_id_;
  const std::chrono::nanoseconds period_;
  const pace pace_;
  const origin origin_;
  std::stop_source stop_;
  completion ended_;  // the task is destroyed

  std::mutex mutex_;  // guards the rest
  timer alarm_;
  deadline due_;
  std::thread::id running_on_;
  bool stopped_ = false;
  std::shared_ptr<periodic_job> self_;  // the pool's share
};

template <class F>
class periodic_task final : public periodic_job {
 public:
  template <class Source>
  periodic_task(std::uint32_t pool, duration period, const periodic_options& options, site where,
                Source&& task)
      : periodic_job(pool, period, options, where),
        task_(std::in_place, std::forward<Source>(task)) {}

 private:
  void call([[maybe_unused]] std::stop_token token) override {
    if constexpr (std::invocable<F&>) {
      static_cast<void>(std::invoke(*task_));
    } else {
      static_cast<void>(std::invoke(*task_, std::move(token)));
    }
  }

  void discard() noexcept override { task_.reset(); }

  std::optional<F> task_;
};

}  // namespace detail

// Can be stored, and called many times with nothing or with a std::stop_token.
template <class F>
concept repeatable = runnable<F> && (std::invocable<std::decay_t<F>&> ||
                                     std::invocable<std::decay_t<F>&, std::stop_token>);

// Keeps a task of execute_every() going. It may outlive its pool.
class [[nodiscard]] periodic {
 public:
  periodic() noexcept = default;
  explicit periodic(std::shared_ptr<detail::periodic_job> job) noexcept : job_(std::move(job)) {}

  periodic(periodic&& other) noexcept = default;
  periodic& operator=(periodic&& other) noexcept {
    periodic replaced(std::move(other));
    job_.swap(replaced.job_);
    return *this;
  }

  // Cancels, and waits for a run in progress on another thread, so that the task's references can
  // safely die next.
  ~periodic() {
    if (job_ != nullptr) {
      job_->stop();
      job_->await_end();
    }
  }

  // No run starts after this, and one in progress is asked to stop. Does not wait.
  void cancel() noexcept {
    if (const auto job = job_) {
      job->stop();
    }
  }

 private:
  std::shared_ptr<detail::periodic_job> job_;
};

}  // namespace skua
