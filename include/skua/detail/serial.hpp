#pragma once

// Numbers that stand for an object or a thread, where an address could come round again. None is
// ever used twice, or zero.

#include <cstdint>
#include <skua/detail/export.hpp>

namespace skua::detail {

SKUA_API std::uint64_t new_serial() noexcept;
SKUA_API std::uint64_t thread_serial() noexcept;

}  // namespace skua::detail
