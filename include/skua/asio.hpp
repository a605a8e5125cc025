#pragma once

// A thread_pool as an executor for standalone Asio. Only this header needs Asio.

#include <asio/execution.hpp>
#include <asio/execution_context.hpp>
#include <memory>
#include <skua/detail/adapter_support.hpp>
#include <skua/detail/submission.hpp>
#include <skua/detail/task_job.hpp>
#include <skua/errors.hpp>
#include <skua/thread_pool.hpp>
#include <type_traits>
#include <utility>

namespace skua {

// Works with post, make_strand, co_spawn and any_io_executor. As with asio::thread_pool, the pool
// must outlive the strands, sockets and timers that are made from it.
//
// Handlers always run on the pool, never inline, and take no place under its capacity, since Asio
// cannot undo a refused continuation. Work that Asio tracks, such as a spawned coroutine or a
// pending read, keeps a pool that is shut down from ending, and meanwhile it takes every handler.
// shutdown_now() ends that, and drops the handlers.
//
// Otherwise a post from outside after shutdown throws rejected_error. But while any tracked work
// exists, Asio may post from a destructor or from its own thread, where nobody could catch that. So
// tracked work that begins too late is dropped, and its rejected_error goes to on_error.
class asio_executor {
 public:
  explicit asio_executor(thread_pool& pool, detail::site where = detail::site::current())
      : context_(static_cast<context_type*>(
            detail::attachment_of(detail::scheduler_of(pool), make_context))),
        where_(where) {}

  template <runnable F>
  void execute(F&& handler) const {
    detail::require_target(handler);
    detail::submission entry(context_->pool, detail::request::held);
    if (entry.admitted()) {
      entry.commit(*new detail::task_job<std::decay_t<F>>(std::in_place, std::forward<F>(handler)),
                   detail::work_kind::execute, {}, where_);
    } else {
      detail::refuse_held(context_->pool, context_->late_hold.use_count() > 1);
    }
  }

  [[nodiscard]] asio::execution_context& query(
      asio::execution::context_t /*property*/) const noexcept {
    return *context_;
  }

  static constexpr asio::execution::blocking_t query(
      asio::execution::blocking_t /*property*/) noexcept {
    return asio::execution::blocking_t::never;
  }

  [[nodiscard]] asio::execution::outstanding_work_t query(
      asio::execution::outstanding_work_t /*property*/) const noexcept {
    using work = asio::execution::outstanding_work_t;
    return hold_ != nullptr ? work(work::tracked) : work(work::untracked);
  }

  [[nodiscard]] asio_executor require(
      asio::execution::blocking_t::never_t /*property*/) const noexcept {
    return *this;
  }

  [[nodiscard]] asio_executor require(
      asio::execution::outstanding_work_t::tracked_t /*property*/) const {
    std::shared_ptr<void> hold = hold_ != nullptr ? hold_ : detail::hold(context_->pool);
    if (hold == nullptr) [[unlikely]] {
      hold = context_->late_hold;
    }
    return with(std::move(hold));
  }

  [[nodiscard]] asio_executor require(
      asio::execution::outstanding_work_t::untracked_t /*property*/) const noexcept {
    return with(nullptr);
  }

  friend bool operator==(const asio_executor& a, const asio_executor& b) noexcept {
    return a.context_ == b.context_;
  }

 private:
  // Holds Asio's services for the pool: its strands' mutexes and its reactor.
  struct context_type : asio::execution_context {
    explicit context_type(detail::scheduler& owner) : pool(owner) {}

    // Destroying a pending handler may post another, which needs the members.
    ~context_type() {
      shutdown();
      destroy();
    }

    detail::scheduler& pool;
    // Shared by the tracked executors that came too late to hold the pool.
    const std::shared_ptr<void> late_hold = std::make_shared<char>();
  };

  static std::shared_ptr<void> make_context(detail::scheduler& pool) {
    return std::make_shared<context_type>(pool);
  }

  [[nodiscard]] asio_executor with(std::shared_ptr<void> hold) const noexcept {
    asio_executor changed = *this;
    changed.hold_ = std::move(hold);
    return changed;
  }

  context_type* context_;
  detail::site where_;
  std::shared_ptr<void> hold_;
};

}  // namespace skua
