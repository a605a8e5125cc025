#pragma once

// ThreadSanitizer cannot see libstdc++ count an exception's owners, so the last one seems to free
// it in a race with other threads' reads. Where threads share one, these make skua the last owner,
// and hide that it lets go. Without the sanitizer they have no effect of their own.

#include <exception>
#include <skua/detail/export.hpp>

namespace skua::detail {

SKUA_API void drop_unseen(std::exception_ptr& error) noexcept;

// Keeps the exception until this thread passes another here, or ends.
SKUA_API void outlast_handler(const std::exception_ptr& error) noexcept;

}  // namespace skua::detail
