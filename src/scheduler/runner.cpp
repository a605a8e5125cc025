#include <skua/detail/runner.hpp>
#include <utility>

#include "scheduler/scheduler.hpp"
#include "scheduler/this_thread.hpp"

namespace skua::detail {

constinit std::atomic<bool> pools_may_be_watched{false};

runner::runner(scheduler& owner, std::uint32_t worker)
    : forks({&owner}), tasks({&owner}), pool(owner), pool_id(owner.id), worker_id(worker) {}

std::uint32_t id_of(const scheduler& pool) noexcept { return pool.id; }

void runner::report(std::exception_ptr error) const noexcept { pool.report(std::move(error)); }

std::stop_token runner::pool_stop_token() const noexcept { return pool.stop.get_token(); }

void runner::free_place() const noexcept { pool.places.give_back(); }

void runner::note_made(const void* work, const origin& from) noexcept {
  notify(seat_of(*this), &observer::work_made, work, from);
}

bool runner::note_in_brief(const origin& from, std::uint32_t pieces) noexcept {
  seat& own = seat_of(*this);
  observer* sole = own.sole_observer.load(std::memory_order_relaxed);
  return sole != nullptr && sole->takes_in_brief(own, from, pieces);
}

void runner::note_dropped(const void* work) noexcept {
  notify(seat_of(*this), &observer::work_dropped, work);
}

void runner::note_start(const void* work, bool is_task) noexcept {
  notify(seat_of(*this), &observer::work_starts, work, is_task);
}

void runner::note_end(bool is_task) noexcept {
  notify(seat_of(*this), &observer::work_ends, is_task);
}

void note_made(std::uint32_t pool_id, const void* work, const origin& from) noexcept {
  if (seat* own = this_thread::seat_in(pool_id)) {
    own->note_made(work, from);
  }
}

// A deque says nothing of the jobs that it adds behind a shared one, so this is always `many`.
void announce_shared_jobs::operator()() const noexcept { pool->sleep.announce(backlog::many); }

}  // namespace skua::detail
