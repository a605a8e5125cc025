#include <ctime>

#include "platform/accounting.hpp"

namespace skua::platform {
namespace {

std::uint64_t read_clock(clockid_t which) {
  timespec time{};
  clock_gettime(which, &time);
  return static_cast<std::uint64_t>((time.tv_sec * std::int64_t{1'000'000'000}) + time.tv_nsec);
}

}  // namespace

std::uint64_t thread_cpu_time() noexcept { return read_clock(CLOCK_THREAD_CPUTIME_ID); }

std::uint64_t process_cpu_time() noexcept { return read_clock(CLOCK_PROCESS_CPUTIME_ID); }

}  // namespace skua::platform
