#include "profile/pool_observer.hpp"

#include <functional>
#include <mutex>
#include <new>
#include <skua/detail/constant_mutex.hpp>
#include <utility>

#include "profile/immortal.hpp"
#include "profile/tracker.hpp"
#include "scheduler/scheduler.hpp"

namespace skua::detail::profile {
namespace {

struct observed_pool {
  std::uint32_t id;
  std::shared_ptr<pool_record> record;
  observed_pool* next;
};

// It is taken inside the roster's gate, so nothing that waits for a pool may be done under it.
constinit constant_mutex directory_mutex;
constinit observed_pool* directory = nullptr;

observed_pool*& link_to(std::uint32_t id) {
  observed_pool** link = &directory;
  while (*link != nullptr && (*link)->id != id) {
    link = &(*link)->next;
  }
  return *link;
}

tracker* renew_tracker(seat& own) noexcept {
  own.notes.reset();
  std::unique_lock lock(directory_mutex);
  if (const observed_pool* found = link_to(own.pool_id)) {
    std::shared_ptr<pool_record> record = found->record;
    lock.unlock();
    try {
      own.notes = std::make_unique<tracker>(std::move(record), own);
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the event goes unrecorded
    }
  }
  return tracker::of(own);
}

template <auto Event, class... Args>
[[gnu::noinline]] void renew_and_track(seat& own, Args... args) noexcept {
  if (tracker* found = !own.pool.has(pool_flag::forked) ? renew_tracker(own) : nullptr) {
    (found->*Event)(args...);
  }
}

// The arguments go by value, so that both calls are jumps.
template <auto Event, class... Args>
void track(seat& own, Args... args) noexcept {
  if (tracker* found = tracker::of(own)) [[likely]] {
    (found->*Event)(args...);
  } else {
    renew_and_track<Event>(own, args...);
  }
}

class pool_observer final : public observer {
  void work_made(seat& own, const void* work, const origin& from) noexcept override {
    track<&tracker::work_made>(own, work, std::cref(from));
  }
  bool takes_in_brief(seat& own, const origin& from, std::uint32_t pieces) noexcept override {
    tracker* found = tracker::of(own);
    return found != nullptr && found->takes_in_brief(from, pieces);
  }
  void work_ready(seat& own, const void* work) noexcept override {
    track<&tracker::work_ready>(own, work);
  }
  void work_dropped(seat& own, const void* work) noexcept override {
    track<&tracker::work_dropped>(own, work);
  }
  void work_starts(seat& own, const void* work, bool /*is_task*/) noexcept override {
    track<&tracker::work_starts>(own, work);
  }
  void work_ends(seat& own, bool /*is_task*/) noexcept override { track<&tracker::work_ends>(own); }
  void activity_changes(seat& own, activity next) noexcept override {
    track<&tracker::activity_changes>(own, next);
  }
  void wait_starts(seat& own, wait_reason why) noexcept override {
    track<&tracker::wait_starts>(own, why);
  }
  void wait_ends(seat& own, wait_reason /*why*/) noexcept override {
    track<&tracker::wait_ends>(own);
  }
  void steal_tried(seat& own, const seat& victim, steal_status how) noexcept override {
    track<&tracker::steal_tried>(own, std::cref(victim), how);
  }
  void dequeue_starts(seat& own) noexcept override { track<&tracker::dequeue_starts>(own); }
  void dequeue_ends(seat& own, std::size_t jobs) noexcept override {
    track<&tracker::dequeue_ends>(own, jobs);
  }
};

constinit immortal<pool_observer> the_observer;

}  // namespace

void start_observing(scheduler& pool, std::shared_ptr<pool_record> record) {
  {
    const std::scoped_lock lock(directory_mutex);
    directory = new observed_pool{pool.id, std::move(record), directory};
  }
  pool.watch(&the_observer.value);
}

void stop_observing(scheduler& pool) noexcept {
  pool.watch(nullptr);
  const std::scoped_lock lock(directory_mutex);
  observed_pool*& link = link_to(pool.id);
  if (const std::unique_ptr<observed_pool> ended{link}) {
    link = ended->next;
    ended->record->closed = true;
  }
}

// Their entries stay, but the child's own pools have other ids.
void forget_parents_pools() noexcept { std::construct_at(&directory_mutex); }

}  // namespace skua::detail::profile
