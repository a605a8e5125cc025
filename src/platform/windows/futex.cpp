#include "platform/futex.hpp"

#include <windows.h>

#include <algorithm>
#include <chrono>

namespace skua::platform {
namespace {

// Rounded up, or the last millisecond of each wait would be a spin.
DWORD milliseconds_until(detail::deadline limit) {
  if (limit == detail::never) {
    return INFINITE;
  }
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(limit - detail::clock::now());
  return static_cast<DWORD>(std::clamp<std::int64_t>(left.count(), 0, INFINITE - 1));
}

}  // namespace

void sleep_on(const std::atomic<std::uint32_t>& word, std::uint32_t expected,
              detail::deadline limit) noexcept {
  WaitOnAddress(const_cast<std::atomic<std::uint32_t>*>(&word), &expected, sizeof expected,
                milliseconds_until(limit));
}

void wake_one_on(const std::atomic<std::uint32_t>* word) noexcept {
  WakeByAddressSingle(const_cast<std::atomic<std::uint32_t>*>(word));
}

void wake_all_on(const std::atomic<std::uint32_t>* word) noexcept {
  WakeByAddressAll(const_cast<std::atomic<std::uint32_t>*>(word));
}

}  // namespace skua::platform
