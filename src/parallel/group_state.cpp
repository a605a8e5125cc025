#include "parallel/group_state.hpp"

#include <algorithm>
#include <exception>
#include <functional>
#include <limits>
#include <new>
#include <utility>

#include "platform/cpu_hints.hpp"
#include "scheduler/admission.hpp"
#include "scheduler/own_jobs.hpp"
#include "scheduler/this_thread.hpp"
#include "scheduler/time_slice.hpp"

namespace skua::detail {
namespace {

// A waiter runs this many, newest first, before it takes the trouble to be fair among them.
constexpr unsigned tasks_in_seclusion = 64;
// So a thief that tries a few deques has a fair chance of a ticket.
constexpr int workers_per_ticket = 4;
// Leaving and coming back writes the group's counts, so a helper stays one time slice for each so
// many workers. Longer stays would leave workers idle, as a helper invites others when it leaves.
constexpr std::size_t workers_per_slice = 128;

// Apart, so that the usual path keeps nothing alive for the observers across the call.
[[gnu::noinline]] void call_observed(runner& here, group_task& task, group_state& group) {
  const observed_scope observed(here, &task, false);
  task.call(group);
}

}  // namespace

group_state::group_state(scheduler& pool, const void* handle)
    : pool_(pool),
      pool_id_(pool.id),
      queue_({this}),
      home_(is_inside(pool) ? current : nullptr),
      home_shard_(home_ != nullptr ? &queue_.found(*home_) : nullptr),
      handle_on_stack_(std::less()(static_cast<const void*>(__builtin_frame_address(0)), handle)
                           ? handle
                           : nullptr),
      seclusion_(home_ != nullptr ? &home_->tasks : nullptr, home_ticket_) {}

[[gnu::always_inline]] inline void group_state::add(runner& here, group_task* task) {
  const bool at_home = &here == home_;
  const bool is_ready = at_home && seclusion_.has_invited() &&
                        queue_.try_begin_adding(*home_shard_) && home_shard_->tasks.has_room();
  shard& own = is_ready ? *home_shard_ : prepare_to_add(here, task);
  own.added.add();
  own.tasks.push_privately(task);
  if (at_home && seclusion_.holds()) {
    own.end_adding();
  } else {
    publish(here, own, task);
  }
}

void add_to(group_state& group, runner& here, group_task* task) { group.add(here, task); }

[[gnu::noinline]] group_state::shard& group_state::prepare_to_add(runner& here, group_task* task) {
  shard* own = nullptr;
  try {
    own = &here == home_ ? home_shard_ : &queue_.join(here);
    queue_.begin_adding(*own);
    queue_.reserve_one(*own);
    if (&here == home_) {
      seclusion_.invite([&] { here.accepted.add(); });
    } else {
      seclusion_.intrude();
    }
    return *own;
  } catch (...) {
    if (own != nullptr) {
      own->end_adding();
    }
    here.note_dropped(task);
    delete task;
    throw;
  }
}

[[gnu::noinline]] void group_state::publish(runner& here, shard& own, group_task* task) {
  // Thieves read those lines last, and the fence would wait for each.
  platform::prefetch_to_write_ahead(own.tasks.next_slot());
  ticket_failed = false;
  own.tasks.publish();
  // Without a ticket no worker would come for the task, unless one has already.
  if (ticket_failed && own.tasks.drop_newest()) [[unlikely]] {
    refuse(here, own, task);
  }
  own.end_adding();
}

[[gnu::cold]] void group_state::refuse(runner& here, shard& own, group_task* task) {
  // The task's destructor may wait, or use the group, which lives until the task is finished.
  own.end_adding();
  here.note_dropped(task);
  delete task;
  queue_.begin_adding(own);
  own.finished.add();
  wake_waiters();
  own.end_adding();
  throw std::bad_alloc();
}

bool group_state::wait() noexcept {
  if (current != nullptr && current == home_ && seclusion_.is_closed()) {
    run_in_seclusion(seat_of(*home_));
  }
  if (queue_.all_finished() && !queue_.has_large_deque()) {
    return true;
  }
  seat* here = this_thread::seat_in(pool_id_);
  if (here != nullptr && here == home_) {
    seclusion_.open();
  } else {
    seclusion_.intrude();
  }
  shard* own = here != nullptr ? try_join(*here) : nullptr;
  if (own == nullptr) {
    changed_.wait([&] { return queue_.all_finished(); });  // out of memory, so workers do it all
    return true;
  }
  if (own->is_running()) {
    return false;
  }
  // This needs no admission: the pool cannot end while one of the tasks is unfinished.
  here->accepted.add();
  native_sync::full_fence();
  wait_in_the_open(*here, *own);
  queue_.shrink(*here);
  retire(*here);
  return true;
}

// Never inlined, so that a task's frame lies below each task_group of the caller's.
[[gnu::noinline]] void group_state::run_in_seclusion(seat& here) noexcept {
  shard& own = *home_shard_;
  if (own.is_running()) {
    return;
  }
  for (unsigned left = tasks_in_seclusion; left > 0; --left) {
    group_task* next = own.tasks.pop_alone([&] { return seclusion_.holds(); });
    if (next == nullptr) {
      break;
    }
    if (own.tasks.empty() && seclusion_.retract()) {
      here.retired.add();
    }
    perform(here, &own, next);
  }
  if (!seclusion_.holds()) {
    wake_waiters();
  }
}

[[gnu::noinline]] void group_state::wait_in_the_open(seat& here, shard& own) noexcept {
  const this_thread::engagement engaged(here);
  own.waits = true;
  nested_work nested(here);
  const auto finds_nested = [&] {
    const bool raid = changed_.has_sleepers();
    return queue_.any_running(
        [&](const shard& other) { return nested.take_from(other.running, raid); });
  };
  while (!queue_.all_finished()) {
    drain(here, &own, queue_.take(here, &own), [] { return false; });
    changed_.wait([&] { return queue_.all_finished() || !queue_.empty() || finds_nested(); });
    nested.run();
  }
  own.waits = false;
}

void group_state::abandon() noexcept {
  queue_.await_adders();
  abandoned_.store(true, std::memory_order_relaxed);
  const bool may_have_tickets = !seclusion_.is_closed() || seclusion_.has_invited();
  runner* const here = current != nullptr && current->pool_id == pool_id_ ? current : nullptr;
  release(seclusion_.has_invited() ? 1 : 2);
  if (may_have_tickets && here != nullptr) {
    clear_spent_jobs(seat_of(*here));
  }
}

void group_state::release(unsigned shares) noexcept {
  if (owners_ == shares || owners_.fetch_sub(shares) == shares) {
    delete this;
  }
}

void group_state::ticket::run(runner& here) noexcept {
  if (this == &group_.home_ticket_) {
    group_.seclusion_.open();
  } else {
    --group_.tickets_;
  }
  native_sync::full_fence();  // with a push that found a ticket queued
  if (!group_.queue_.empty()) {
    group_.help(seat_of(here));
  }
  group_.release(1);
}

std::size_t group_state::ticket::cancel(runner& here) noexcept {
  const std::uint64_t before = here.cancelled.get();
  run(here);
  return here.cancelled.get() - before;
}

bool group_state::ticket::spent() const noexcept {
  return group_.abandoned_.load(std::memory_order_relaxed) && group_.queue_.all_finished();
}

// A task_group on the stack waits for its tasks before the frames above it can return.
bool group_state::ticket::is_awaited_within(const stack_frame& frame) const noexcept {
  return group_.home_ == frame.thread && group_.handle_on_stack_ != nullptr &&
         std::less()(group_.handle_on_stack_, frame.address) &&
         !group_.abandoned_.load(std::memory_order_relaxed);
}

void group_state::on_shared::operator()() const noexcept {
  group->wake_waiters();
  group->queue_ticket();
}

group_state::shard* group_state::try_join(seat& here) noexcept {
  try {
    prepare_to_fork(here);
    return &queue_.join(here);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

// It begins with a full fence, on which queue_ticket() relies too.
void group_state::wake_waiters() noexcept {
  if (changed_.has_sleepers()) {
    changed_.wake_all();
  }
}

// A ticket is counted once it is in the queue, so the count is never too high. Threads that race
// may each queue one, which does no harm.
bool group_state::has_ticket() const noexcept { return tickets_ > 0; }

// The caller is engaged in the pool, or has an open admission. A guest that is engaged keeps the
// ticket in its own deque, as a worker does, where it costs least and thieves take the oldest.
void group_state::queue_ticket(int most) noexcept {
  if (tickets_ >= most) {
    return;
  }
  ++owners_;
  try {
    seat* own = this_thread::seat_in(pool_id_);
    const bool keeps_it = own->engagements != 0 && own->is_victim;
    enqueue_another({own, keeps_it ? route::own_deque : route::global_queue}, ticket_);
    ++tickets_;
  } catch (const std::bad_alloc&) {
    // A thread that is running the tasks stays until none is left.
    --owners_;
    ticket_failed = true;
  }
}

void group_state::help(seat& here) noexcept {
  shard* own = try_join(here);
  group_task* next = queue_.take_out_of_turn(here, own);
  native_sync::full_fence();  // with a push that saw our loot still shared
  // With one ticket, the workers of a large pool would join one after another.
  const int most = std::max(1, static_cast<int>(pool_.threads.size()) / workers_per_ticket);
  if (!queue_.empty()) {
    queue_ticket(most);
    queue_ticket(most);
  }
  std::size_t slices = 0;
  drain(here, own, next, [&] {
    return ++slices >= pool_.threads.size() / workers_per_slice && has_ticket() &&
           !pool_.has(pool_flag::cancelling);
  });
  // A worker that leaves tasks behind might not find a ticket in a large pool, and would sleep.
  if (most > 1 && own != nullptr && !own->tasks.empty() && here.tasks.empty()) {
    queue_ticket(std::numeric_limits<int>::max());
  }
}

// Runs tasks until none is left, or `may_leave` at the end of a time slice.
template <std::predicate MayLeave>
void group_state::drain(seat& here, shard* own, group_task* next, MayLeave may_leave) noexcept {
  for (time_slice slice; next != nullptr;) {
    perform(here, own, next);
    if (!slice.is_over()) {
      next = queue_.take(here, own);
    } else {
      slice = {};
      next = may_leave() ? nullptr : queue_.take_out_of_turn(here, own);
    }
  }
  wake_waiters();
}

[[gnu::always_inline]] inline void group_state::perform(seat& here, shard* own,
                                                        group_task* task) noexcept {
  const void* const outer =
      own != nullptr ? own->running.enter(__builtin_frame_address(0)) : nullptr;
  if (pool_.has(pool_flag::cancelling)) [[unlikely]] {
    outcome.drop();
  }
  if (outcome.cancelled()) [[unlikely]] {
    here.note_dropped(task);
    here.cancelled.add();
  } else {
    try {
      if (here.is_observed()) [[unlikely]] {
        call_observed(here, *task, *this);
      } else {
        task->call(*this);
      }
      here.completed.add();
    } catch (...) {
      here.failed.add();
      outcome.fail(pool_, std::current_exception());
    }
  }
  delete task;
  if (own != nullptr) {
    own->running.return_to(outer);
    own->finished.add();
  } else {
    ++queue_.finished_without_shard;
  }
}

}  // namespace skua::detail
