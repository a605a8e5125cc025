#include <skua/detail/runner.hpp>
#include <utility>

#include "scheduler/scheduler.hpp"

namespace skua::detail {

runner::runner(scheduler& owner, std::uint32_t worker)
    : forks({&owner}),
      tasks({&owner}),
      pool(owner),
      pool_id(owner.id),
      worker_id(worker),
      watcher(owner.watcher.get()) {}

std::uint32_t id_of(const scheduler& pool) noexcept { return pool.id; }

void runner::report(std::exception_ptr error) const noexcept { pool.report(std::move(error)); }

std::stop_token runner::pool_stop_token() const noexcept { return pool.stop.get_token(); }

void runner::free_place() const noexcept { pool.places.give_back(); }

// A deque says nothing of the jobs that it adds behind a shared one, so this is always `many`.
void announce_shared_jobs::operator()() const noexcept { pool->sleep.announce(backlog::many); }

}  // namespace skua::detail
