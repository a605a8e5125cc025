// The scheduler sees a group as one job, its ticket: an invitation to come and run the group's
// tasks.
//
// Invariant: while a task waits, the ticket is queued, or a worker that took it has yet to look. So
// a worker that finds a task queues the ticket again if more are left.

#include <atomic>
#include <exception>
#include <memory>
#include <mutex>
#include <new>

#include <skua/errors.hpp>
#include <skua/task_group.hpp>
#include <stdexcept>
#include <utility>

#include "parallel/group_queue.hpp"
#include "scheduler/admission.hpp"
#include "scheduler/error_handler.hpp"
#include "scheduler/fairness.hpp"
#include "scheduler/forager.hpp"
#include "scheduler/scheduler.hpp"
#include "scheduler/this_thread.hpp"
#include "scheduler/waiting.hpp"

namespace skua {
namespace detail {

class group_state final : public job, public pooled {
 public:
  explicit group_state(scheduler& pool) noexcept : pool_(pool), pool_id_(pool.id), queue_({this}) {}

  void add(runner& here, std::unique_ptr<group_task> task) {
    shard& own = queue_.join(here);
    own.tasks.reserve_one();
    own.adding.store(true, std::memory_order_relaxed);  // published with the task
    own.added.add();
    own.tasks.push(task.release());
    own.adding.store(false, std::memory_order_release);
  }

  // False from the group's own task.
  bool wait() noexcept {
    if (queue_.all_finished()) {
      return true;
    }
    seat* here = this_thread::seat_in(pool_id_);
    shard* own = here != nullptr ? try_join(*here) : nullptr;
    if (own == nullptr) {
      changed_.wait([&] { return queue_.all_finished(); });  // out of memory, so workers do it all
      return true;
    }
    if (own->running != 0) {
      return false;
    }
    // This needs no admission: the pool cannot end while one of the tasks is unfinished.
    here->accepted.add();
    native_sync::full_fence();
    runner* const previous = this_thread::engage(*here);
    own->waits = true;
    while (!queue_.all_finished()) {
      drain(*here, own, queue_.take(own), [] { return false; });
      changed_.wait([&] { return queue_.all_finished() || !queue_.empty(); });
    }
    own->waits = false;
    this_thread::disengage(previous);
    retire(*here);
    return true;
  }

  void cancel_tasks() noexcept {
    cancelled_ = true;
    std::unique_lock lock(mutex_);
    std::stop_source stop = stop_;
    lock.unlock();
    stop.request_stop();
  }

  [[nodiscard]] bool cancelled() const noexcept { return cancelled_; }

  // Makes the group as new.
  std::exception_ptr take_error() noexcept {
    if (!cancelled_) {
      return nullptr;
    }
    const std::lock_guard lock(mutex_);
    cancelled_ = false;
    stop_ = std::stop_source(std::nostopstate);
    return std::exchange(error_, nullptr);
  }

  bool take_dropped_by_pool() noexcept {
    return dropped_by_pool_ && dropped_by_pool_.exchange(false);
  }

  std::stop_source stop_source() {
    const std::lock_guard lock(mutex_);
    if (!stop_.stop_possible()) {
      stop_ = std::stop_source();
      if (cancelled_) {
        stop_.request_stop();  // nobody listens yet
      }
    }
    return stop_;
  }

  void report_unread_error() noexcept {
    if (std::exception_ptr error = take_error()) {
      call_error_handler(on_error_.get(), std::move(error));
    }
  }

  // For the task_group's destructor.
  void abandon() noexcept {
    queue_.await_adders();
    abandoned_.store(true, std::memory_order_relaxed);
    const bool on_worker =
        current != nullptr && current->pool_id == pool_id_ && current->is_worker();
    release();
    if (on_worker) {
      clear_spent_jobs(seat_of(*current));
    }
  }

  // ---- The ticket ----

  void run(runner& here) noexcept override {
    ticket_queued_ = false;
    native_sync::full_fence();  // with a push that found the ticket queued
    if (!queue_.empty()) {
      help(seat_of(here));
    }
    release();
  }

  std::size_t cancel(runner& here) noexcept override {
    const std::uint64_t before = here.cancelled.get();
    run(here);
    return here.cancelled.get() - before;
  }

  [[nodiscard]] bool spent() const noexcept override {
    return abandoned_.load(std::memory_order_relaxed) && queue_.all_finished();
  }

 private:
  struct on_shared {
    group_state* group;
    void operator()() const noexcept {
      group->wake_waiters();
      group->queue_ticket();
    }
  };

  using shard = group_queue<on_shared>::shard;

  ~group_state() { report_unread_error(); }

  void release() noexcept {
    if (--owners_ == 0) {
      delete this;
    }
  }

  shard* try_join(seat& here) noexcept {
    try {
      prepare_to_fork(here);
      return &queue_.join(here);
    } catch (const std::bad_alloc&) {
      return nullptr;
    }
  }

  // It begins with a full fence, on which queue_ticket() relies too.
  void wake_waiters() noexcept {
    if (changed_.has_sleepers()) {
      changed_.wake_all();
    }
  }

  // The caller is engaged in the pool, or has an open admission.
  void queue_ticket() noexcept {
    if (ticket_queued_ || ticket_queued_.exchange(true)) {
      return;
    }
    ++owners_;
    try {
      seat* own = this_thread::seat_in(pool_id_);
      enqueue_another({own, own->is_worker() ? route::own_deque : route::global_queue}, *this);
    } catch (const std::bad_alloc&) {
      // The waiter can still run every task.
      --owners_;
      ticket_queued_ = false;
    }
  }

  void help(seat& here) noexcept {
    shard* own = try_join(here);
    group_task* next = queue_.take_out_of_turn(own);
    native_sync::full_fence();  // with a push that saw our loot still shared
    if (!queue_.empty()) {
      queue_ticket();
    }
    drain(here, own, next, [&] { return ticket_queued_ && !pool_.has(pool_flag::cancelling); });
  }

  // Runs tasks until none is left, or `may_leave` at the end of a time slice.
  template <std::predicate MayLeave>
  void drain(seat& here, shard* own, group_task* next, MayLeave may_leave) noexcept {
    for (time_slice slice; next != nullptr;) {
      perform(here, own, next);
      if (!slice.is_over()) {
        next = queue_.take(own);
      } else {
        slice = {};
        next = may_leave() ? nullptr : queue_.take_out_of_turn(own);
      }
    }
    wake_waiters();
  }

  void perform(seat& here, shard* own, group_task* task) noexcept {
    if (own != nullptr) {
      ++own->running;
    }
    if (pool_.has(pool_flag::cancelling)) [[unlikely]] {
      dropped_by_pool_ = true;
      cancelled_ = true;
    }
    if (cancelled_) [[unlikely]] {
      here.note_dropped(task);
      here.cancelled.add();
    } else {
      call(here, *task);
    }
    delete task;
    if (own != nullptr) {
      --own->running;
      own->finished.add();
    } else {
      ++queue_.finished_without_shard;
    }
  }

  void call(seat& here, group_task& task) noexcept {
    try {
      const observed_scope observed(here, &task, false);
      task.call(*this);
      here.completed.add();
    } catch (...) {
      here.failed.add();
      std::unique_lock lock(mutex_);
      if (error_) {
        lock.unlock();
        here.report(std::current_exception());
        return;
      }
      error_ = std::current_exception();
      on_error_ = pool_.on_error.lock();
      lock.unlock();
      cancel_tasks();
    }
  }

  scheduler& pool_;  // may be gone, once no task is left
  const std::uint32_t pool_id_;
  std::atomic<bool> ticket_queued_{false};
  std::atomic<bool> cancelled_{false};
  std::atomic<bool> dropped_by_pool_{false};
  std::atomic<bool> abandoned_{false};
  std::atomic<unsigned> owners_{1};  // the task_group, and the ticket while it is queued or running
  condition<> changed_;
  group_queue<on_shared> queue_;

  std::mutex mutex_;  // guards the rest
  std::exception_ptr error_;
  std::shared_ptr<const error_handler> on_error_;
  std::stop_source stop_{std::nostopstate};
};

std::stop_source stop_source_of(group_state& group) { return group.stop_source(); }

}  // namespace detail

task_group::task_group(thread_pool& pool)
    : pool_(detail::scheduler_of(pool)),
      state_(new detail::group_state(pool_)),
      exceptions_at_start_(std::uncaught_exceptions()) {}

task_group::~task_group() {
  if (std::uncaught_exceptions() > exceptions_at_start_) {
    cancel();
  }
  // A task that drops the group's last owner cannot wait. The state then lives on for the rest.
  if (state_->wait()) {
    state_->report_unread_error();
  }
  state_->abandon();
}

void task_group::add(detail::runner& here, detail::group_task* task, detail::site where) {
  if (here.is_observed()) [[unlikely]] {
    here.note_made(task, {detail::work_kind::group, where});
  }
  state_->add(here, std::unique_ptr<detail::group_task>(task));
}

void task_group::wait() {
  if (!state_->wait()) {
    throw std::logic_error(
        "skua: task_group::wait can never end when called from the group's own task");
  }
  const bool dropped = state_->take_dropped_by_pool();
  if (const std::exception_ptr error = state_->take_error()) {
    std::rethrow_exception(error);
  }
  if (dropped) {
    throw cancelled_error();
  }
}

void task_group::cancel() noexcept { state_->cancel_tasks(); }

bool task_group::cancelled() const noexcept { return state_->cancelled(); }

}  // namespace skua
