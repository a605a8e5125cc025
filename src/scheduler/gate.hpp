#pragma once

// Lets many threads use a structure at the cost of two plain stores each, and lets one thread, at
// the cost of a heavy fence, have it alone. Closers must exclude each other.

#include <atomic>
#include <skua/detail/sync.hpp>

namespace skua::detail {

template <class Sync = native_sync>
class gate {
 public:
  // One for each thread that enters.
  class pass {
    friend gate;
    Sync::template atomic<bool> inside_{false};
  };

  [[nodiscard]] bool try_enter(pass& own) noexcept {
    own.inside_.store(true, std::memory_order_relaxed);
    Sync::light_fence();                             // with close()
    if (!closed_.load(std::memory_order_acquire)) {  // with open()
      return true;
    }
    leave(own);
    return false;
  }

  static void leave(pass& own) noexcept {
    own.inside_.store(false, std::memory_order_release);  // with await_exit()
  }

  // The closer has the structure once it has also called await_exit() on every pass.
  void close() noexcept {
    closed_.store(true, std::memory_order_relaxed);
    Sync::heavy_fence();
  }

  static void await_exit(const pass& other) noexcept {
    while (other.inside_.load(std::memory_order_acquire)) {
      Sync::yield();
    }
  }

  void open() noexcept { closed_.store(false, std::memory_order_release); }

 private:
  Sync::template atomic<bool> closed_{false};
};

}  // namespace skua::detail
