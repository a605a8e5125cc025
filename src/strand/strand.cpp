// A strand is a list of tasks, and a job that runs them. Whoever pushes to an idle strand submits
// the job, so there is never more than one.

#include <memory>
#include <new>
#include <skua/detail/pooled.hpp>
#include <skua/strand.hpp>
#include <utility>

#include "scheduler/admission.hpp"
#include "scheduler/scheduler.hpp"
#include "scheduler/time_slice.hpp"
#include "strand/strand_list.hpp"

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

class strand_queue final : public job,
                           private side_queue,
                           public std::enable_shared_from_this<strand_queue> {
 public:
  // A forked child keeps off the pool's list, as the parent may have held its mutex.
  explicit strand_queue(std::shared_ptr<scheduler> pool) : pool_(std::move(pool)) {
    if (!pool_->has(pool_flag::forked)) {
      entry_ = pool_->feature_queues.add(*this);
    }
  }

  ~strand_queue() {
    if (!pool_->has(pool_flag::forked)) {
      pool_->feature_queues.remove(entry_);
    }
  }

  // Takes over the admission and the link. If this throws, the link was not added.
  void push(admission granted, link* added) {
    if (tasks_.push(added)) {
      activate(granted, added);
    }
  }

  void run(runner& here) noexcept override {
    seat& own = seat_of(here);
    const running_strand frame{this, innermost};
    innermost = &frame;
    for (time_slice slice; has_task();) {
      do_next_task(own);
      if (slice.is_over() && try_requeue(own)) {
        break;
      }
    }
    innermost = frame.outer;
  }

  // shutdown_now() has counted the tasks.
  std::size_t cancel(runner& here) noexcept override {
    while (has_task()) {
      do_next_task(seat_of(here));
    }
    return 0;
  }

 private:
  [[nodiscard]] std::size_t count_waiting_tasks() const noexcept override {
    std::size_t waiting = 0;
    tasks_.for_each([&](const link& each) { waiting += each.work->spent() ? 0U : 1U; });
    return waiting;
  }

  void activate(admission granted, link* first) {
    self_ = shared_from_this();
    for (;;) {
      try {
        enqueue_another(granted, *this);
        return;
      } catch (const std::bad_alloc&) {
        // Only a lone task can be taken back. Others behind it have been promised a run.
        auto self = std::move(self_);
        if (const roster::reading inside(pool_->seats, &seat_of(*granted.submitter));
            tasks_.try_to_take_back(first)) {
          throw;
        }
        self_ = std::move(self);
        native_sync::yield();
      }
    }
  }

  // False if the strand has gone idle, and may be destroyed.
  bool has_task() noexcept {
    if (tasks_.looks_empty()) {
      auto self = std::move(self_);
      if (tasks_.try_to_rest()) {
        return false;
      }
      self_ = std::move(self);
    }
    return true;
  }

  // Inside the gate, a task is taken either before shutdown_now() counts, or to be cancelled.
  [[gnu::always_inline]] void do_next_task(seat& own) noexcept {
    own.pool.seats.enter(own);
    const bool cancelling = own.pool.has(pool_flag::cancelling);
    link* const first = tasks_.pop();
    roster::leave(own);
    job& work = *first->work;
    delete first;
    if (cancelling) [[unlikely]] {
      work.cancel(own);
    } else {
      run_job(work, own);
    }
    own.retired.add();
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

  std::shared_ptr<strand_queue> self_;  // the job's
  strand_list<link> tasks_;
  const std::shared_ptr<scheduler> pool_;
  side_queues::entry entry_;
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
      queue_(std::make_shared<detail::strand_queue>(pool_)) {}

}  // namespace skua
