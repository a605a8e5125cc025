#pragma once

#include <atomic>
#include <cstdint>
#include <skua/detail/sync.hpp>

namespace skua::detail {

// Written by one thread, so it needs no read-modify-write. Any thread may read it.
template <class Sync>
class basic_counter {
 public:
  [[gnu::always_inline]] void add(std::uint64_t amount = 1) noexcept {
    // Release, with get(): whoever sees a job counted as retired sees all that it did.
    value_.store(value_.load(std::memory_order_relaxed) + amount, std::memory_order_release);
  }

  [[nodiscard]] std::uint64_t get() const noexcept {
    return value_.load(std::memory_order_acquire);
  }

 private:
  Sync::template atomic<std::uint64_t> value_{0};
};

using counter = basic_counter<native_sync>;

}  // namespace skua::detail
