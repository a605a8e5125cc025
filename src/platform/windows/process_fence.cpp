#include "platform/process_fence.hpp"

#include <windows.h>

namespace skua::platform {

// Wine 8's FlushProcessWriteBuffers returns without doing anything, which would lose wake-ups.
bool enable_process_fence() noexcept {
  return GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") == nullptr;
}

bool process_fence() noexcept {
  FlushProcessWriteBuffers();
  return true;
}

}  // namespace skua::platform
