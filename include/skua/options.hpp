#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <skua/duration.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace skua {

// The most workers, and the most spare threads, that a pool can have.
inline constexpr std::size_t max_threads = 4096;

inline constexpr std::size_t unbounded = SIZE_MAX;

// What a submission from outside does when `capacity` tasks are already waiting.
enum class when_full : std::uint8_t { block, reject, caller_runs };

enum class priority : std::uint8_t { low, normal, high };

using error_handler = std::function<void(std::exception_ptr)>;

// Every field has an initialiser, so that naming only some of them draws no warning.
struct pool_options {
  // Workers. 0: as many as the CPUs that the process's affinity and cgroup quota allow.
  std::size_t threads = 0;
  // Started at once and kept; the rest start on demand. Unset: the same as `threads`.
  std::optional<std::size_t> min_threads{};
  // Idle time after which a thread above `min_threads` ends.
  duration keep_alive = std::chrono::seconds(10);
  // Stand-ins for blocked workers. 0 makes `threads` a hard limit.
  std::size_t max_spare_threads = 256;

  // Most tasks from outside the pool that may wait to start.
  std::size_t capacity = unbounded;
  skua::when_full when_full = skua::when_full::block;

  // Longest time an idle worker searches before it sleeps. It spins only while that has been
  // paying off. 0 turns spinning off.
  duration spin = std::chrono::microseconds(50);

  // Threads are named `name-N`.
  std::string name = "skua";
  // In bytes. 0: the OS's default.
  std::size_t stack_size = 0;
  // Thread N is pinned to cpus[N % cpus.size()]. Empty: no pinning.
  std::vector<std::size_t> cpus{};

  // Called on the thread, with its number N.
  std::function<void(std::size_t)> on_thread_start{};
  std::function<void(std::size_t)> on_thread_stop{};
  // Called around each task, on the thread that runs it.
  std::function<void()> before_task{};
  std::function<void()> after_task{};
  // Gets each exception that nobody else will see, on any thread. Empty: one line on stderr.
  error_handler on_error{};
};

struct task_options {
  skua::priority priority = skua::priority::normal;
  // What the profiler calls the task, in place of its file and line.
  std::string_view name{};
};

// Whether a period runs from one start to the next, or from one end to the next start.
enum class pace : std::uint8_t { fixed_rate, fixed_delay };

struct periodic_options {
  skua::pace pace = skua::pace::fixed_rate;
  skua::priority priority = skua::priority::normal;
};

}  // namespace skua
