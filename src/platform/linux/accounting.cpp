#include "platform/accounting.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cinttypes>
#include <cstdio>

namespace skua::platform {
namespace {

// The file is `time-on-cpu time-runnable turns`, and all zeros if the kernel keeps no account.
std::optional<thread_usage> read_schedstat(const char* path) {
  const int saved_error = errno;  // this runs in the middle of the program's own calls
  std::array<char, 80> text{};
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  const bool has_text = file >= 0 && read(file, text.data(), text.size() - 1) > 0;
  if (file >= 0) {
    close(file);
  }
  std::uint64_t on_cpu = 0;
  std::uint64_t waiting = 0;
  std::uint64_t turns = 0;
  const bool known =
      has_text &&
      // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the kernel's numbers fit
      std::sscanf(text.data(), "%" SCNu64 "%" SCNu64 "%" SCNu64, &on_cpu, &waiting, &turns) == 3 &&
      turns != 0;
  errno = saved_error;
  return known ? std::optional(thread_usage{on_cpu, waiting}) : std::nullopt;
}

}  // namespace

std::uint32_t thread_id() noexcept { return static_cast<std::uint32_t>(gettid()); }

thread_usage own_usage() noexcept {
  // The CPU clock goes first, as reading it can end the thread's turn.
  const std::uint64_t on_cpu = thread_cpu_time();
  rusage counts{};
  getrusage(RUSAGE_THREAD, &counts);
  const auto queued = read_schedstat("/proc/thread-self/schedstat");
  return {on_cpu, queued ? queued->waiting_for_cpu : std::nullopt,
          static_cast<std::uint64_t>(counts.ru_nvcsw)};
}

std::optional<thread_usage> usage_of(std::uint32_t thread) noexcept {
  std::array<char, 48> path{};
  std::snprintf(path.data(), path.size(), "/proc/self/task/%" PRIu32 "/schedstat", thread);
  return read_schedstat(path.data());
}

}  // namespace skua::platform
