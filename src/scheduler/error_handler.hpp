#pragma once

#include <exception>
#include <functional>

namespace skua::detail {

// Writes one line to stderr if the handler is null or empty, or itself throws.
void call_error_handler(const std::function<void(std::exception_ptr)>* handler,
                        std::exception_ptr error) noexcept;

}  // namespace skua::detail
