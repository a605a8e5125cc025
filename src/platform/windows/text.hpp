#pragma once

// Both conversions replace what is malformed, where those of std::filesystem throw.

#include <windows.h>

#include <string>
#include <string_view>

namespace skua::platform {

inline std::wstring to_utf16(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  const int length = MultiByteToWideChar(CP_UTF8, 0, text.data(), static_cast<int>(text.size()),
                                         wide.data(), static_cast<int>(wide.size()));
  return wide.erase(static_cast<std::size_t>(length));
}

inline std::string to_utf8(std::wstring_view wide) {
  std::string text(3 * wide.size(), '\0');
  const int length =
      WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()), text.data(),
                          static_cast<int>(text.size()), nullptr, nullptr);
  return text.erase(static_cast<std::size_t>(length));
}

}  // namespace skua::platform
