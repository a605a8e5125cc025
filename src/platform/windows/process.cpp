#include "platform/process.hpp"

#include <windows.h>

#include <cstdlib>
#include <filesystem>
#include <utility>

#include "platform/thread.hpp"
#include "platform/windows/text.hpp"

namespace skua::platform {

std::uint32_t process_id() noexcept { return GetCurrentProcessId(); }

std::string program_name() {
  constexpr DWORD longest_path = 32'768;
  std::wstring path(longest_path, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), longest_path));
  return to_utf8(std::filesystem::path(path).stem().native());
}

// The narrow environment is in the ANSI code page, which cannot spell every path.
const char* trusted_variable(const char* name) noexcept {
  static constinit const std::string* value = nullptr;  // with no destructor, for use at exit
  try {
    const wchar_t* found = _wgetenv(to_utf16(name).c_str());
    delete std::exchange(value, found != nullptr ? new std::string(to_utf8(found)) : nullptr);
    return value != nullptr ? value->c_str() : nullptr;
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

// Windows handles Ctrl-C on a new thread.
void with_signals_blocked(const std::function<void()>& start) { start(); }

// Windows has no fork.
void on_fork(void (* /*before*/)(), void (* /*parent*/)(), void (* /*child*/)()) {}

}  // namespace skua::platform
