#pragma once

// The one seam between the lock-free protocols and the machine. Each protocol is a template over
// a type shaped like native_sync, so that a model checker can run the code that ships.
//
// A light fence and a heavy fence order memory against each other as two seq_cst fences would.
// Two light fences order nothing. The path that every task takes gets the light one.

#include <atomic>
#include <cstddef>
#include <skua/detail/export.hpp>

namespace skua::detail {

// Two 64-byte lines: x86 prefetches them in pairs, and some Arm cores have lines this long.
inline constexpr std::size_t cache_line = 128;

// Set while the OS can run a fence on every thread of the process.
SKUA_API extern constinit std::atomic<bool> os_has_heavy_fence;

struct SKUA_API native_sync {
  template <class T>
  using atomic = std::atomic<T>;

  [[gnu::always_inline]] static void light_fence() noexcept {
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (!os_has_heavy_fence.load(std::memory_order_relaxed)) [[unlikely]] {
      full_fence();
    }
    std::atomic_signal_fence(std::memory_order_seq_cst);
  }

  // GCC warns of a fence under ThreadSanitizer, so there the library's own file has it.
#ifdef __SANITIZE_THREAD__
  static void full_fence() noexcept { outlined_fence(); }
#elif defined(__clang__) && defined(__x86_64__)
  // What GCC emits. Clang's mfence takes several times as long.
  [[gnu::always_inline]] static void full_fence() noexcept {
    __asm__ __volatile__("lock orl $0, (%%rsp)" ::: "memory", "cc");
  }
#else
  [[gnu::always_inline]] static void full_fence() noexcept {
    std::atomic_thread_fence(std::memory_order_seq_cst);
  }
#endif
  static void outlined_fence() noexcept;
  static void heavy_fence() noexcept;
  static void yield() noexcept;

  // Memory of any size, which goes back to the system once a burst is over.
  static void* allocate(std::size_t size);
  static void deallocate(void* memory, std::size_t size) noexcept;
};

}  // namespace skua::detail
