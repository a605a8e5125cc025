#include "scheduler/registry.hpp"

#include <atomic>
#include <mutex>
#include <skua/detail/constant_mutex.hpp>

#include "platform/thread.hpp"
#include "scheduler/scheduler.hpp"
#include "scheduler/this_thread.hpp"

namespace skua::detail::registry {
namespace {

// None of these has a destructor, so a static pool can use them to the last.
constinit std::atomic<std::uint32_t> last_id{0};
constinit constant_mutex mutex;
constinit scheduler* first = nullptr;

// A child has its parent's pools but none of their threads.
void disown_pools_in_child() {
  for (scheduler* pool = first; pool != nullptr; pool = pool->next_registered) {
    pool->set(pool_flag::forked);
    pool->set(pool_flag::closed);
  }
  current = nullptr;
  this_thread::held = {};
  mutex.unlock();
}

}  // namespace

std::uint32_t new_id() noexcept {
  const std::uint32_t id = ++last_id;
  return id != 0 ? id : ++last_id;
}

void add(scheduler& pool) {
  [[maybe_unused]] static const bool watching_forks = [] {
    platform::on_fork([] { mutex.lock(); }, [] { mutex.unlock(); }, disown_pools_in_child);
    return true;
  }();
  const std::scoped_lock lock(mutex);
  pool.next_registered = std::exchange(first, &pool);
}

void remove(const scheduler& pool) noexcept {
  const std::scoped_lock lock(mutex);
  for (scheduler** link = &first; *link != nullptr; link = &(*link)->next_registered) {
    if (*link == &pool) {
      *link = pool.next_registered;
      return;
    }
  }
}

std::shared_ptr<scheduler> find(std::uint32_t id) noexcept {
  const std::scoped_lock lock(mutex);
  scheduler* pool = first;
  while (pool != nullptr && pool->id != id) {
    pool = pool->next_registered;
  }
  return pool != nullptr ? pool->weak_from_this().lock() : nullptr;
}

std::vector<std::shared_ptr<scheduler>> all() {
  // No owner may be dropped under the mutex, as the last one's destructor takes it.
  std::vector<std::weak_ptr<scheduler>> seen;
  {
    const std::scoped_lock lock(mutex);
    for (scheduler* pool = first; pool != nullptr; pool = pool->next_registered) {
      seen.push_back(pool->weak_from_this());
    }
  }
  std::vector<std::shared_ptr<scheduler>> pools;
  for (const auto& each : seen) {
    if (auto pool = each.lock(); pool && !pool->has(pool_flag::abandoned | pool_flag::forked)) {
      pools.push_back(std::move(pool));
    }
  }
  return pools;
}

}  // namespace skua::detail::registry
