#include "scheduler/this_thread.hpp"

#include <concepts>
#include <memory>
#include <new>
#include <stdexcept>
#include <utility>

#include "platform/thread.hpp"
#include "scheduler/registry.hpp"
#include "scheduler/scheduler.hpp"

namespace skua::detail {

constinit thread_local runner* current = nullptr;

namespace this_thread {

constinit thread_local seats held;

namespace {

struct membership {
  std::shared_ptr<scheduler> pool;
  seat* own = nullptr;
  membership* next = nullptr;
};

// Plain pointers, as a pool may be used after this thread's thread_local destructors have run.
constinit thread_local membership* memberships = nullptr;

void remember(seat* guest) noexcept {
  held.recent = guest;
  held.recent_pool = guest != nullptr ? &guest->pool : nullptr;
}

template <std::predicate<const membership&> Unwanted>
void leave_if(Unwanted unwanted) noexcept {
  for (membership** link = &memberships; *link != nullptr;) {
    if (!unwanted(**link)) {
      link = &(*link)->next;
      continue;
    }
    const std::unique_ptr<membership> ended(std::exchange(*link, (*link)->next));
    remember(nullptr);
    if (!ended->pool->has(pool_flag::forked)) {
      ended->pool->seats.vacate(*ended->own);
    }
    // Freeing the pool destroys its hooks, which may use other pools and so change this list.
    link = &memberships;
  }
}

constinit thread_local platform::exit_hook leave_all{
    []() noexcept { leave_if([](const membership&) { return true; }); }};

seat* find_seat(std::uint32_t pool_id) noexcept {
  if (held.as_worker != nullptr && held.as_worker->pool_id == pool_id) {
    return held.as_worker;
  }
  for (const membership* each = memberships; each != nullptr; each = each->next) {
    if (each->own->pool_id == pool_id && !each->pool->has(pool_flag::forked)) {
      remember(each->own);
      return each->own;
    }
  }
  return nullptr;
}

}  // namespace

seat* find_seat(const scheduler& pool) noexcept {
  seat* own = find_seat(pool.id);
  return own != nullptr && &own->pool == &pool ? own : nullptr;  // another copy has the same ids
}

seat* take_seat(scheduler& pool) {
  if (pool.has(pool_flag::forked)) {
    return nullptr;
  }
  if (seat* own = find_seat(pool)) {
    return own;
  }
  if (registry::find(pool.id).get() != &pool) {
    throw std::logic_error(
        "skua: this pool belongs to another copy of skua in the process; link skua as a shared "
        "library, or let the loader merge the copies");
  }
  leave_abandoned_pools();
  auto added = std::make_unique<membership>(membership{.pool = pool.shared_from_this()});
  added->own = &pool.seats.add_guest(pool);
  added->next = memberships;
  memberships = added.release();
  leave_all.arm();
  remember(memberships->own);
  return memberships->own;
}

seat* take_seat(std::uint32_t pool_id) noexcept {
  if (seat* own = find_seat(pool_id)) {
    return own;
  }
  try {
    const std::shared_ptr<scheduler> pool = registry::find(pool_id);
    return pool ? take_seat(*pool) : nullptr;
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

std::size_t cancel_job(scheduler& pool, job& work) noexcept {
  if (seat* own = take_seat(pool.id)) {
    return work.cancel(*own);
  }
  seat passing(pool, runner::not_a_worker);
  return work.cancel(passing);
}

void leave_abandoned_pools() noexcept {
  leave_if([](const membership& each) {
    return each.pool->has(pool_flag::abandoned) && each.own->engagements == 0;
  });
}

bool is_part_of(const scheduler& pool) noexcept {
  const seat* own = find_seat(pool);
  return held.employer == &pool || (own != nullptr && own->engagements != 0);
}

}  // namespace this_thread
}  // namespace skua::detail
