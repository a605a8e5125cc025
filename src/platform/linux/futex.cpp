#include "platform/futex.hpp"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <climits>

#include "platform/posix/timespec.hpp"

namespace skua::platform {
namespace {

// A 32-bit system with a 64-bit time_t has a call of its own for that.
#ifdef SYS_futex_time64
constexpr long timed_futex = sizeof(std::time_t) > sizeof(long) ? SYS_futex_time64 : SYS_futex;
#else
constexpr long timed_futex = SYS_futex;
#endif

}  // namespace

void sleep_on(const std::atomic<std::uint32_t>& word, std::uint32_t expected,
              detail::deadline limit) noexcept {
  // With a bit set, the time is absolute and on CLOCK_MONOTONIC, as the steady clock is.
  const timespec until = to_timespec(limit.time_since_epoch());
  syscall(timed_futex, &word, FUTEX_WAIT_BITSET_PRIVATE, expected,
          limit == detail::never ? nullptr : &until, nullptr, FUTEX_BITSET_MATCH_ANY);
}

void wake_one_on(const std::atomic<std::uint32_t>* word) noexcept {
  syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1, nullptr, nullptr, 0);
}

void wake_all_on(const std::atomic<std::uint32_t>* word) noexcept {
  syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX, nullptr, nullptr, 0);
}

}  // namespace skua::platform
