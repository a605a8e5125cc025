#pragma once

#include <exception>
#include <skua/options.hpp>

namespace skua::detail {

// Writes one line to stderr if the handler is null or empty, or itself throws.
void call_error_handler(const error_handler* handler, std::exception_ptr error) noexcept;

}  // namespace skua::detail
