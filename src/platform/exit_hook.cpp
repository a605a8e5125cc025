// Every system uses a POSIX key here. So does Windows, as MinGW builds thread_local on those. If
// the storage is freed first after all, the list reads as empty: the hooks leak, and touch nothing.

#include <pthread.h>

#include <atomic>
#include <utility>

#include "platform/thread.hpp"

namespace skua::platform {
namespace {

constinit thread_local exit_hook* armed_hooks = nullptr;

constinit pthread_key_t exit_key{};
constinit std::atomic<bool> exit_key_exists{false};

// MinGW frees thread_local storage in the destructor of a key that it makes on first use, and keys
// are destroyed in the order made. So this runs ahead of the program's own initialisers.
[[gnu::constructor(101)]] void make_exit_key() {
  [[maybe_unused]] static const bool made = exit_key_exists =
      pthread_key_create(&exit_key, [](void* /*unused*/) { exit_hook::run_all(); }) == 0;
}

// The key's destructor is in this library, so the key must not outlive a dlclose. On ELF systems
// this runs after static destructors, in which a static pool's threads may still end.
[[gnu::destructor]] void delete_exit_key() {
  if (exit_key_exists.exchange(false)) {
    pthread_key_delete(exit_key);
  }
}

// macOS makes its key for thread_local storage before any code of ours runs.
void run_before_storage_is_freed() {
#ifdef __APPLE__
  struct last_chance {
    ~last_chance() { exit_hook::run_all(); }
  };
  static thread_local const last_chance at_exit;
#endif
}

}  // namespace

void exit_hook::arm() noexcept {
  make_exit_key();
  if (!armed_ && exit_key_exists) {
    armed_ = true;
    next_ = std::exchange(armed_hooks, this);
    pthread_setspecific(exit_key, this);
    run_before_storage_is_freed();
  }
}

void exit_hook::run_all() noexcept {
  while (exit_hook* hook = armed_hooks) {
    armed_hooks = hook->next_;
    hook->armed_ = false;
    hook->function_();
  }
}

}  // namespace skua::platform
