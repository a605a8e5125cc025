#pragma once

// What platform::thread needs of each system.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace skua::platform {

struct launch {
  std::string name;
  std::size_t stack_size;  // zero for the system's default, until the system's code fills that in
  std::function<void()> body;

  // On the new thread.
  void run() const;
};

extern const std::size_t longest_thread_name;
inline constexpr const char* launch_failure = "skua: cannot start a thread";

// Gives the thread's handle, or throws std::system_error.
std::uintptr_t start_thread(std::unique_ptr<launch> plan);

// Each of these uses up the handle.
void join_thread(std::uintptr_t handle) noexcept;
void detach_thread(std::uintptr_t handle) noexcept;

}  // namespace skua::platform
