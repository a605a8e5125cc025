#include "platform/thread.hpp"

#include <memory>

#include "platform/launch.hpp"

namespace skua::platform {
namespace {

constinit thread_local std::uintptr_t stack_middle = 0;

std::uintptr_t stack_position() {
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
}

}  // namespace

void launch::run() const {
  stack_middle = stack_position() - (stack_size / 2);
  body();
}

thread::thread(const std::string& name, const std::string& suffix, std::size_t stack_size,
               std::function<void()> body) {
  const std::string full_name =
      name.substr(0, longest_thread_name - suffix.size() - 1) + '-' + suffix;
  handle_ = start_thread(std::make_unique<launch>(launch{full_name, stack_size, std::move(body)}));
}

thread::~thread() {
  if (handle_) {
    detach_thread(*handle_);
  }
}

void thread::join() noexcept {
  if (const auto handle = std::exchange(handle_, std::nullopt)) {
    join_thread(*handle);
  }
}

bool stack_has_room() noexcept { return stack_position() > stack_middle; }

}  // namespace skua::platform
