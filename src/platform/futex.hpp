#pragma once

#include <atomic>
#include <cstdint>
#include <skua/duration.hpp>

namespace skua::platform {

// Sleeps if the word is `expected`, until a wake or the deadline. It may return for no reason.
void sleep_on(const std::atomic<std::uint32_t>& word, std::uint32_t expected,
              detail::deadline limit) noexcept;

// Uses the address only, so the word may already be gone.
void wake_all_on(const std::atomic<std::uint32_t>* word) noexcept;

inline void prefetch_to_write(const void* address) noexcept {
#if defined(__x86_64__)
  __asm__("prefetchw (%0)" : : "r"(address));
#else
  __builtin_prefetch(address, 1);
#endif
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
