#pragma once

// The shipped headers, with each acquire and release that they name open to weakening. The macros
// turn `std::memory_order_acquire` into a cast of a call, which knows the line that it is on.

#include "model_sync.hpp"

// NOLINTBEGIN(readability-identifier-naming)
#define SKUA_WEAKENABLE(order) memory_order(::skua::model::remainder_of(std::memory_order::order))
#define memory_order_acquire SKUA_WEAKENABLE(acquire)
#define memory_order_release SKUA_WEAKENABLE(release)
#define memory_order_acq_rel SKUA_WEAKENABLE(acq_rel)
// NOLINTEND(readability-identifier-naming)

#include <skua/detail/work_deque.hpp>

#include "scheduler/gate.hpp"
#include "scheduler/sleep_protocol.hpp"

#undef memory_order_acquire
#undef memory_order_release
#undef memory_order_acq_rel
#undef SKUA_WEAKENABLE
