#pragma once

#include <cstdint>
#include <memory>
#include <skua/detail/callable.hpp>
#include <skua/detail/export.hpp>
#include <skua/detail/submission.hpp>
#include <skua/detail/task_job.hpp>
#include <skua/detail/task_state.hpp>
#include <skua/future.hpp>
#include <skua/thread_pool.hpp>
#include <type_traits>
#include <utility>

namespace skua {
namespace detail {

class strand_queue;

// If memory runs out, this cancels the job and throws.
SKUA_API void append(strand_queue& queue, admission granted, job& work);

// True while this thread is inside one of the strand's tasks. It uses the address only.
SKUA_API bool runs_here(const strand_queue* queue) noexcept;

template <class F>
class strand_state final : public task_state<F> {
 public:
  template <class Source>
  strand_state(std::uint32_t pool, Source&& task, const strand_queue& queue)
      : task_state<F>(pool, std::forward<Source>(task)), queue_(&queue) {
    this->defer();
  }

 private:
  [[nodiscard]] bool queued_behind_this_thread() const noexcept override {
    return runs_here(queue_);
  }

  const strand_queue* queue_;
};

}  // namespace detail

// Runs its tasks on the pool in the order given, one at a time, with no worker blocked. Copies are
// the same strand. Queued tasks still run after it is destroyed, and it may outlive its pool.
//
// Its tasks count against the pool's capacity. As they cannot run out of order,
// when_full::caller_runs makes the caller block.
class SKUA_API strand {
 public:
  explicit strand(thread_pool& pool);
  // There is no move, so a strand is never empty.
  strand(const strand&) = default;
  strand& operator=(const strand&) = default;

  template <runnable F>
  void execute(F&& task, detail::site where = detail::site::current()) const {
    detail::require_target(task);
    detail::submission entry(*pool_, detail::request::in_order);
    auto* work = new detail::task_job<std::decay_t<F>>(std::in_place, std::forward<F>(task));
    entry.note_made(*work, detail::work_kind::strand, where);
    detail::append(*queue_, entry.release(), *work);
  }

  // An untimed wait for the result from the strand's own task throws std::logic_error.
  template <runnable F>
  future<detail::task_result<F>> submit(F&& task,
                                        detail::site where = detail::site::current()) const {
    detail::require_target(task);
    detail::submission entry(*pool_, detail::request::in_order);
    auto* state =
        new detail::strand_state<std::decay_t<F>>(entry.pool_id(), std::forward<F>(task), *queue_);
    auto result = detail::future_access::adopt(state);
    entry.note_made(*state, detail::work_kind::strand, where);
    detail::append(*queue_, entry.release(), *state);
    return result;
  }

  [[nodiscard]] bool running_in_this_thread() const noexcept {
    return detail::runs_here(queue_.get());
  }

 private:
  std::shared_ptr<detail::scheduler> pool_;
  std::shared_ptr<detail::strand_queue> queue_;
};

}  // namespace skua
