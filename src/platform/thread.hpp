#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>

namespace skua::platform {

// Unlike std::thread, it takes a name and a stack size, and detaches if it is never joined.
class thread {
 public:
  thread() = default;
  // It is called `name-suffix`, with the name shortened to fit the OS. Throws std::system_error.
  thread(const std::string& name, const std::string& suffix, std::size_t stack_size,
         std::function<void()> body);

  thread(thread&& other) noexcept : handle_(std::exchange(other.handle_, std::nullopt)) {}
  thread& operator=(thread&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~thread();

  // Does nothing if there is no thread.
  void join() noexcept;

 private:
  std::optional<std::uintptr_t> handle_;
};

// The smallest stack that the OS accepts.
std::size_t smallest_stack() noexcept;

// True while a thread that was started by this class has used under half of its stack.
bool stack_has_room() noexcept;

// Work for a thread's very end, while its thread_local storage still exists. A thread_local
// destructor may use a pool, so the hooks run after those, or else again.
class exit_hook {
 public:
  constexpr explicit exit_hook(void (*function)() noexcept) : function_(function) {}

  // Call this on a thread_local hook. It runs once, unless it is armed again after that.
  void arm() noexcept;

  // Runs the calling thread's armed hooks now.
  static void run_all() noexcept;

 private:
  void (*function_)() noexcept;
  exit_hook* next_ = nullptr;
  bool armed_ = false;
};

// Registers handlers around fork(): before it, then in the parent and in the child.
void on_fork(void (*before)(), void (*parent)(), void (*child)());

}  // namespace skua::platform
