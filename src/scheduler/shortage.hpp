#pragma once

// When a thread fails to start, the next submission from outside tries again. None may come, and
// every worker may be waiting for a task that needs that thread, so those that would otherwise
// sleep try again too. That polling ends with the shortage.

#include <chrono>

namespace skua::detail {

class scheduler;

inline constexpr std::chrono::milliseconds retry_delay{1};

// True unless a thread is still wanted and still cannot be started.
bool retry_hiring(scheduler& pool) noexcept;

}  // namespace skua::detail
