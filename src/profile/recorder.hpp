#pragma once

namespace skua::detail {

class scheduler;

// thread_pool calls the first before it starts any thread, and the second as it is destroyed.
void profile_pool_begins(scheduler& pool) noexcept;
void profile_pool_ends(scheduler& pool) noexcept;

}  // namespace skua::detail
