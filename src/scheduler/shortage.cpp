#include "scheduler/shortage.hpp"

#include "scheduler/scheduler.hpp"

namespace skua::detail {

bool retry_hiring(scheduler& pool) noexcept {
  if (!pool.has(pool_flag::short_handed)) [[likely]] {
    return true;
  }
  pool.clear(pool_flag::short_handed);
  pool.sleep.add_places(0);
  return !pool.has(pool_flag::short_handed);
}

}  // namespace skua::detail
