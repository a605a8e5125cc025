#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace skua::platform {

std::uint32_t process_id() noexcept;
std::string program_name();

// Null if it is unset, or if the program is setuid or the like and so must not trust its caller.
// One thread at a time may call this, and the text lasts until the next call.
const char* trusted_variable(const char* name) noexcept;

// A thread that `start` makes never takes a signal that was meant for the program.
void with_signals_blocked(const std::function<void()>& start);

}  // namespace skua::platform
