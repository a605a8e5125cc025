#include "platform/accounting.hpp"

#include <windows.h>

namespace skua::platform {
namespace {

// Windows charges a whole tick, by default 1/64 s, to whichever thread it interrupts.
constexpr std::uint64_t clock_tick = 15'625'000;

std::uint64_t in_nanoseconds(FILETIME time) {
  return 100 * ((std::uint64_t{time.dwHighDateTime} << 32) + time.dwLowDateTime);
}

std::optional<std::uint64_t> cpu_time(decltype(GetThreadTimes)* get_times, HANDLE subject) {
  FILETIME unused{};
  FILETIME kernel{};
  FILETIME user{};
  if (!get_times(subject, &unused, &unused, &kernel, &user)) {
    return std::nullopt;
  }
  return in_nanoseconds(kernel) + in_nanoseconds(user);
}

thread_usage with_only(std::uint64_t on_cpu) {
  return {on_cpu, std::nullopt, std::nullopt, clock_tick};
}

}  // namespace

std::uint32_t thread_id() noexcept { return GetCurrentThreadId(); }

thread_usage own_usage() noexcept { return with_only(thread_cpu_time()); }

std::optional<thread_usage> usage_of(std::uint32_t thread) noexcept {
  HANDLE opened = OpenThread(THREAD_QUERY_LIMITED_INFORMATION, FALSE, thread);
  if (opened == nullptr) {
    return std::nullopt;
  }
  const auto on_cpu = cpu_time(GetThreadTimes, opened);
  CloseHandle(opened);
  return on_cpu ? std::optional(with_only(*on_cpu)) : std::nullopt;
}

// Neither of these can fail: a thread has every right to itself and to its process.
std::uint64_t thread_cpu_time() noexcept {
  return cpu_time(GetThreadTimes, GetCurrentThread()).value_or(0);
}

std::uint64_t process_cpu_time() noexcept {
  return cpu_time(GetProcessTimes, GetCurrentProcess()).value_or(0);
}

}  // namespace skua::platform
