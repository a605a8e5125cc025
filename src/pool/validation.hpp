#pragma once

// Both throw std::invalid_argument, naming the option.

#include <cstddef>
#include <skua/options.hpp>

namespace skua::detail {

// Turns 0 into the default for a pool that may use that many CPUs.
std::size_t checked_thread_count(std::size_t threads, std::size_t allowed_cpus);

// Fills in `threads`.
pool_options checked(pool_options options);

}  // namespace skua::detail
