// A strand is a stack that any thread pushes to, and a job that takes the whole stack and runs it
// in reverse. Whoever pushes to an idle strand submits the job, so there is never more than one.

#include <atomic>

#include <memory>
#include <new>
#include <skua/detail/pooled.hpp>
#include <skua/strand.hpp>
#include <utility>

#include "scheduler/admission.hpp"
#include "scheduler/fairness.hpp"
#include "scheduler/scheduler.hpp"

namespace skua {
namespace detail {
namespace {

struct link : pooled {
  job* work = nullptr;
  link* next = nullptr;
};

// The strands whose tasks are on this thread's stack, innermost first.
struct running_strand {
  const strand_queue* queue;
  const running_strand* outer;
};

constinit thread_local const running_strand* innermost = nullptr;

}  // namespace

class strand_queue final : public job, public std::enable_shared_from_this<strand_queue> {
 public:
  // Takes over the admission and the link. If this throws, the link was not added.
  void push(admission granted, link* added) {
    link* top = top_.load(std::memory_order_relaxed);
    do {
      added->next = top != busy() ? top : nullptr;
      // Release publishes the link. Acquire, with refill(): the last task's effects.
    } while (!top_.compare_exchange_weak(top, added, std::memory_order_acq_rel,
                                         std::memory_order_relaxed));
    if (top == nullptr) {
      activate(granted, added);
    }
  }

  void run(runner& here) noexcept override {
    seat& own = seat_of(here);
    const running_strand frame{this, innermost};
    innermost = &frame;
    for (time_slice slice; refill();) {
      job& work = pop();
      if (own.pool.has(pool_flag::cancelling)) [[unlikely]] {
        work.cancel(own);
      } else {
        run_job(work, own);
      }
      own.retired.add();
      if (slice.is_over() && try_requeue(own)) {
        break;
      }
    }
    innermost = frame.outer;
  }

  std::size_t cancel(runner& here) noexcept override {
    std::size_t cancelled = 0;
    while (refill()) {
      cancelled += pop().cancel(here);
      seat_of(here).retired.add();
    }
    return cancelled;
  }

 private:
  // On top of an empty stack while the job exists. Null there means that the strand is idle.
  link* busy() noexcept { return &busy_; }

  void activate(admission granted, link* first) {
    self_ = shared_from_this();
    for (;;) {
      try {
        enqueue_another(granted, *this);
        return;
      } catch (const std::bad_alloc&) {
        // Only a lone task can be taken back. Others behind it have been promised a run.
        auto self = std::move(self_);
        if (link* top = first; top_.compare_exchange_strong(top, nullptr)) {
          throw;
        }
        self_ = std::move(self);
        native_sync::yield();
      }
    }
  }

  // False if the strand has gone idle, and may be destroyed.
  bool refill() noexcept {
    if (ready_ != nullptr) {
      return true;
    }
    if (link* top = top_.load(std::memory_order_relaxed); top == busy()) {
      auto self = std::move(self_);
      if (top_.compare_exchange_strong(top, nullptr, std::memory_order_release,
                                       std::memory_order_relaxed)) {
        return false;
      }
      self_ = std::move(self);
    }
    for (link* top = top_.exchange(busy(), std::memory_order_acquire); top != nullptr;) {
      link* older = std::exchange(top->next, ready_);
      ready_ = std::exchange(top, older);
    }
    return true;
  }

  job& pop() noexcept {
    const std::unique_ptr<link> first(std::exchange(ready_, ready_->next));
    return *first->work;
  }

  // To the back of the global queue.
  bool try_requeue(seat& own) noexcept {
    try {
      enqueue_another({&own, route::global_queue}, *this);
      return true;
    } catch (const std::bad_alloc&) {
      return false;
    }
  }

  // These two belong to the job.
  link* ready_ = nullptr;
  std::shared_ptr<strand_queue> self_;

  alignas(cache_line) std::atomic<link*> top_{nullptr};
  link busy_;
};

void append(strand_queue& queue, admission granted, job& work) {
  place_or_cancel(granted, work, [&](job& placed) {
    auto added = std::make_unique<link>();
    added->work = &placed;
    queue.push(granted, added.get());
    static_cast<void>(added.release());  // the strand owns it
  });
}

bool runs_here(const strand_queue* queue) noexcept {
  const running_strand* frame = innermost;
  while (frame != nullptr && frame->queue != queue) {
    frame = frame->outer;
  }
  return frame != nullptr;
}

}  // namespace detail

strand::strand(thread_pool& pool)
    : pool_(detail::scheduler_of(pool).shared_from_this()),
      queue_(std::make_shared<detail::strand_queue>()) {}

}  // namespace skua
