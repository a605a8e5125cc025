#pragma once

// Relacy's parts, without the macros by which relacy.hpp redefines `new` and the memory orders.

// clang-format off: each needs those before it
#include <relacy/base.hpp>
#include <relacy/context.hpp>
#include <relacy/context_base_impl.hpp>
#include <relacy/backoff.hpp>
#include <relacy/atomic_fence.hpp>
#include <relacy/atomic.hpp>
#include <relacy/var.hpp>
#include <relacy/stdlib/mutex.hpp>
#include <relacy/stdlib/condition_variable.hpp>
#include <relacy/stdlib/semaphore.hpp>
#include <relacy/stdlib/event.hpp>
// clang-format on

#include <ostream>
#include <type_traits>

#include "weakening.hpp"

namespace skua::detail {

// Relacy prints the value of each atomic.
template <class Enum>
  requires std::is_enum_v<Enum>
std::ostream& operator<<(std::ostream& out, Enum value) {
  return out << static_cast<int>(value);
}

}  // namespace skua::detail

namespace skua::model {

inline rl::debug_info info(location where) { return {"", where.file_name(), where.line()}; }

}  // namespace skua::model
