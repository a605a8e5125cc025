#pragma once

#include <cstdint>

namespace skua::platform {

inline void prefetch_to_write(const void* address) noexcept {
#ifdef __x86_64__
  __asm__("prefetchw (%0)" : : "r"(address));
#else
  __builtin_prefetch(address, 1);
#endif
}

// For a thread that fills an array in order, and has reached `address`. A prefetch beyond the
// array's end does no harm.
inline void prefetch_to_write_ahead(const void* address) noexcept {
  constexpr std::uintptr_t lead = 256;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  prefetch_to_write(reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(address) + lead));
}

// One round of a spin loop.
inline void relax_cpu() noexcept {
#if defined(__x86_64__) || defined(__i386__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ __volatile__("yield");
#endif
}

}  // namespace skua::platform
