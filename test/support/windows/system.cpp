#include "support/system.hpp"

#include <windows.h>

#include <bit>
#include <filesystem>

namespace skua::test {

std::string this_thread_name() {
  const auto describe = std::bit_cast<HRESULT(WINAPI*)(HANDLE, PWSTR*)>(
      GetProcAddress(GetModuleHandleW(L"kernelbase.dll"), "GetThreadDescription"));
  PWSTR wide = nullptr;
  if (FAILED(describe(GetCurrentThread(), &wide))) {
    return {};
  }
  std::string name = std::filesystem::path(wide).string();
  LocalFree(wide);
  return name;
}

std::size_t this_thread_stack_size() {
  ULONG_PTR low = 0;
  ULONG_PTR high = 0;
  GetCurrentThreadStackLimits(&low, &high);
  return high - low;
}

// These two know only the first 64 CPUs.
std::vector<std::size_t> this_thread_cpus() {
  GROUP_AFFINITY own{};
  GetThreadGroupAffinity(GetCurrentThread(), &own);
  std::vector<std::size_t> cpus;
  for (KAFFINITY left = own.Mask; left != 0; left &= left - 1) {
    cpus.push_back(static_cast<std::size_t>(std::countr_zero(left)));
  }
  return cpus;
}

bool pin_this_thread(std::size_t cpu) {
  return SetThreadAffinityMask(GetCurrentThread(), DWORD_PTR{1} << cpu) != 0;
}

}  // namespace skua::test
