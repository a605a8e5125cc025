#pragma once

// The OS's way to run a full fence on every thread of the process.

namespace skua::platform {

// False if there is none.
bool enable_process_fence() noexcept;

// Call this only once it is enabled. False if the OS has since taken it away.
bool process_fence() noexcept;

}  // namespace skua::platform
