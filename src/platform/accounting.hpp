#pragma once

// The OS's own account of where time went, in nanoseconds.

#include <cstdint>
#include <optional>

namespace skua::platform {

struct thread_usage {
  std::uint64_t on_cpu = 0;
  std::optional<std::uint64_t> waiting_for_cpu;
  std::optional<std::uint64_t> sleeps{};  // times that it gave up the CPU of its own accord
  std::uint64_t on_cpu_step = 0;          // on_cpu says nothing of a stretch shorter than this
};

// Never zero.
std::uint32_t thread_id() noexcept;

// These two cost several microseconds.
thread_usage own_usage() noexcept;
// For another thread of this process, without `sleeps`. It can lag by a scheduler tick.
std::optional<thread_usage> usage_of(std::uint32_t thread) noexcept;

std::uint64_t thread_cpu_time() noexcept;
std::uint64_t process_cpu_time() noexcept;

}  // namespace skua::platform
