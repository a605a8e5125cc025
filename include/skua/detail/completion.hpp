#pragma once

// A word that says when something is done, and that any number of threads can wait on. The thread
// that finishes touches it once, so a waiter may destroy it the moment it sees `done`.
//
// Bits are only ever set. Every operation acquires and releases, so each bit publishes what its
// setter did before.

#include <atomic>
#include <cstdint>
#include <skua/detail/export.hpp>
#include <skua/detail/sync.hpp>
#include <skua/duration.hpp>

namespace skua::detail {

// The seam of the protocols that sleep on a word.
struct SKUA_API futex_sync : native_sync {
  // Sleeps if the word is `expected`, until a wake or the deadline. It may return for no reason.
  static void sleep_on(const atomic<std::uint32_t>& word, std::uint32_t expected,
                       deadline limit) noexcept;
  // Uses the address only, as the word may be gone.
  static void wake_all_on(const atomic<std::uint32_t>* word) noexcept;
};

template <class Sync>
class SKUA_API basic_completion {
 public:
  static constexpr std::uint32_t done = 1;
  static constexpr std::uint32_t sleeper = 2;
  static constexpr std::uint32_t first_free_bit = 4;  // the rest are the owner's

  [[nodiscard]] std::uint32_t bits() const noexcept {
    return word_.load(std::memory_order_acquire);
  }
  [[nodiscard]] bool is_done() const noexcept { return (bits() & done) != 0; }

  // Returns the bits from before.
  std::uint32_t set(std::uint32_t added) noexcept {
    return word_.fetch_or(added, std::memory_order_acq_rel);
  }

  // Fails, and updates `seen`, if the word is no longer `seen`.
  bool try_set(std::uint32_t& seen, std::uint32_t added) noexcept {
    // No model needs the acquire on success, as every caller has acquired `seen` already. Arm has
    // one instruction for both outcomes, so the acquire on failure pays for it anyway.
    return word_.compare_exchange_weak(seen, seen | added, std::memory_order_acq_rel,
                                       std::memory_order_acquire);
  }

  // For a word that no other thread can see yet.
  void preset(std::uint32_t added) noexcept {
    word_.store(word_.load(std::memory_order_relaxed) | added, std::memory_order_relaxed);
  }

  // As try_set(), with `done` too.
  bool try_finish(std::uint32_t& seen, std::uint32_t added) noexcept {
    if (!try_set(seen, done | added)) {
      return false;
    }
    if ((seen & sleeper) != 0) [[unlikely]] {
      Sync::wake_all_on(&word_);
    }
    return true;
  }

  void finish(std::uint32_t added = 0) noexcept {
    for (std::uint32_t seen = bits(); !try_finish(seen, added);) {
    }
  }

  // It may return early, and says whether it is done.
  bool sleep_until(deadline limit) noexcept {
    const std::uint32_t seen = set(sleeper) | sleeper;
    if ((seen & done) == 0) {
      Sync::sleep_on(word_, seen, limit);
    }
    return is_done();
  }

 private:
  Sync::template atomic<std::uint32_t> word_{0};
};

class SKUA_API completion : public basic_completion<futex_sync> {
 public:
  // Spins briefly, then sleeps; a worker lets a spare stand in. False at the deadline.
  bool wait_until(deadline limit) noexcept;
};

}  // namespace skua::detail
