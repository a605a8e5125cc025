#pragma once

// The shipped headers, with each acquire and release that they name open to weakening. The macros
// turn `std::memory_order_acquire` into a cast of a call, which knows where it is. A seq_cst needs
// no macro, as model::atomic sees to it.

// Every standard header that the shipped ones use comes first, to be spared the macros.
#include <memory>
#include <mutex>
#include <skua/duration.hpp>
#include <utility>

#include "model_sync.hpp"

// NOLINTBEGIN(readability-identifier-naming)
#define SKUA_WEAKENABLE(order) memory_order(::skua::model::remainder_of(std::memory_order::order))
#define memory_order_acquire SKUA_WEAKENABLE(acquire)
#define memory_order_release SKUA_WEAKENABLE(release)
#define memory_order_acq_rel SKUA_WEAKENABLE(acq_rel)
// NOLINTEND(readability-identifier-naming)

#include <skua/detail/counter.hpp>
#include <skua/detail/share_count.hpp>
#include <skua/detail/state_word.hpp>
#include <skua/detail/work_deque.hpp>

#include "parallel/seclusion.hpp"
#include "scheduler/capacity.hpp"
#include "scheduler/gate.hpp"
#include "scheduler/headcount.hpp"
#include "scheduler/lifecycle.hpp"
#include "scheduler/sleep_protocol.hpp"
#include "strand/strand_list.hpp"

#undef memory_order_acquire
#undef memory_order_release
#undef memory_order_acq_rel
#undef SKUA_WEAKENABLE
