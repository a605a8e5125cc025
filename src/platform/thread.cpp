#include "platform/thread.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <cstdint>
#include <memory>
#include <new>
#include <system_error>

namespace skua::platform {
namespace {

constexpr std::size_t longest_name = 15;

constinit thread_local std::uintptr_t stack_middle = 0;

std::uintptr_t stack_position() {
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
}

// glibc rounds a stack's size down.
std::size_t whole_pages(std::size_t size) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  return std::max(size, size + (page - 1)) / page * page;
}

struct launch {
  std::string name;
  std::size_t stack_size;
  std::function<void()> body;
};

void* run_launch(void* argument) {
  const std::unique_ptr<launch> started(static_cast<launch*>(argument));
  pthread_setname_np(pthread_self(), started->name.c_str());
  stack_middle = stack_position() - (started->stack_size / 2);
  started->body();
  return nullptr;
}

constinit thread_local exit_hook* armed_hooks = nullptr;

constinit pthread_key_t exit_key{};
constinit std::atomic<bool> exit_key_exists{false};

// The key's destructor is in this library, so the key must not outlive a dlclose. This runs after
// static destructors, in which a static pool's threads may still end.
[[gnu::destructor]] void delete_exit_key() {
  if (exit_key_exists.exchange(false)) {
    pthread_key_delete(exit_key);
  }
}

}  // namespace

thread::thread(const std::string& name, const std::string& suffix, std::size_t stack_size,
               std::function<void()> body) {
  const std::string full_name = name.substr(0, longest_name - suffix.size() - 1) + '-' + suffix;
  auto argument = std::make_unique<launch>(launch{full_name, stack_size, std::move(body)});

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  int error = stack_size != 0 ? pthread_attr_setstacksize(&attributes, whole_pages(stack_size))
                              : pthread_attr_getstacksize(&attributes, &argument->stack_size);
  pthread_t handle{};
  if (error == 0) {
    error = pthread_create(&handle, &attributes, run_launch, argument.get());
  }
  pthread_attr_destroy(&attributes);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "skua: cannot start a thread");
  }
  static_cast<void>(argument.release());  // the thread owns it
  handle_ = handle;
  // Named from both sides, so that neither can see it without its name.
  pthread_setname_np(handle, full_name.c_str());
}

thread::~thread() {
  if (handle_) {
    pthread_detach(*handle_);
  }
}

void thread::join() noexcept {
  if (const auto handle = std::exchange(handle_, std::nullopt)) {
    pthread_join(*handle, nullptr);
  }
}

std::size_t smallest_stack() noexcept { return static_cast<std::size_t>(PTHREAD_STACK_MIN); }

bool stack_has_room() noexcept { return stack_position() > stack_middle; }

void exit_hook::arm() noexcept {
  [[maybe_unused]] static const bool made = exit_key_exists =
      pthread_key_create(&exit_key, run_all) == 0;
  if (!armed_ && exit_key_exists) {
    armed_ = true;
    next_ = std::exchange(armed_hooks, this);
    pthread_setspecific(exit_key, this);
  }
}

void exit_hook::run_all(void* /*unused*/) noexcept {
  while (exit_hook* hook = armed_hooks) {
    armed_hooks = hook->next_;
    hook->armed_ = false;
    hook->function_();
  }
}

void on_fork(void (*before)(), void (*parent)(), void (*child)()) {
  if (pthread_atfork(before, parent, child) != 0) {
    throw std::bad_alloc();
  }
}

}  // namespace skua::platform
