#include "platform/thread.hpp"

#include <windows.h>

#include <bit>
#include <system_error>

#include "platform/launch.hpp"
#include "platform/windows/text.hpp"

namespace skua::platform {
namespace {

// Windows has had thread names since version 1607 of Windows 10.
void set_name(HANDLE handle, const std::wstring& name) {
  static const auto describe = std::bit_cast<HRESULT(WINAPI*)(HANDLE, PCWSTR)>(
      GetProcAddress(GetModuleHandleW(L"kernelbase.dll"), "SetThreadDescription"));
  if (describe != nullptr) {
    describe(handle, name.c_str());
  }
}

DWORD WINAPI run_launch(void* argument) noexcept {
  std::unique_ptr<launch> plan(static_cast<launch*>(argument));
  ULONG_PTR low = 0;
  ULONG_PTR high = 0;
  GetCurrentThreadStackLimits(&low, &high);
  plan->stack_size = high - low;
  plan->run();
  plan.reset();
  exit_hook::run_all();  // any later, they would hold the loader's lock
  return 0;
}

}  // namespace

constinit const std::size_t longest_thread_name = 255;

std::uintptr_t start_thread(std::unique_ptr<launch> plan) {
  const std::wstring name = to_utf16(plan->name);
  HANDLE handle = CreateThread(nullptr, plan->stack_size, run_launch, plan.get(),
                               CREATE_SUSPENDED | STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
  if (handle == nullptr) {
    throw std::system_error(static_cast<int>(GetLastError()), std::system_category(),
                            launch_failure);
  }
  static_cast<void>(plan.release());  // the thread owns it
  set_name(handle, name);
  ResumeThread(handle);
  return std::bit_cast<std::uintptr_t>(handle);
}

void join_thread(std::uintptr_t handle) noexcept {
  WaitForSingleObject(std::bit_cast<HANDLE>(handle), INFINITE);
  detach_thread(handle);
}

void detach_thread(std::uintptr_t handle) noexcept { CloseHandle(std::bit_cast<HANDLE>(handle)); }

// Windows reserves no less.
std::size_t smallest_stack() noexcept { return 64 * std::size_t{1024}; }

}  // namespace skua::platform
