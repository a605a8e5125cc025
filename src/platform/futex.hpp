#pragma once

#include <atomic>
#include <cstdint>
#include <skua/duration.hpp>

namespace skua::platform {

// Sleeps if the word is `expected`, until a wake or the deadline. It may return for no reason.
void sleep_on(const std::atomic<std::uint32_t>& word, std::uint32_t expected,
              detail::deadline limit) noexcept;

// These use the address only, so the word may already be gone.
void wake_one_on(const std::atomic<std::uint32_t>* word) noexcept;
void wake_all_on(const std::atomic<std::uint32_t>* word) noexcept;

}  // namespace skua::platform
