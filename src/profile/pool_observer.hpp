#pragma once

// Leads a pool's events to its record. Any thread may call these.

#include <memory>

#include "profile/pool_record.hpp"
#include "scheduler/observer.hpp"

namespace skua::detail::profile {

void start_observing(scheduler& pool, std::shared_ptr<pool_record> record);
void stop_observing(scheduler& pool) noexcept;

// For the only thread of a forked child.
void forget_parents_pools() noexcept;

}  // namespace skua::detail::profile
