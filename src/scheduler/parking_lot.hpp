#pragma once

// The parked threads: a bit and a semaphore for each. Whoever clears a thread's bit has woken it.
// The bit is the truth, and the semaphore only ends the sleep. The lowest number is woken first,
// so a light load keeps the same few threads warm and lets the others retire.
//
// A waker sees the bits through the sleep protocol's word, which it has just written.

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace skua::detail {

template <class Semaphore, class Sync>
class parking_lot {
 public:
  explicit parking_lot(std::size_t most_threads)
      : marks_((most_threads + word_bits - 1) / word_bits), semaphores_(most_threads) {}

  // ---- The thread itself ----

  void enter(std::size_t thread) noexcept {
    word_of(thread).fetch_or(bit_of(thread), std::memory_order_relaxed);
  }

  // False if the thread has been woken. Acquire, as in sleep().
  bool leave(std::size_t thread) noexcept {
    const auto before = word_of(thread).fetch_and(~bit_of(thread), std::memory_order_acquire);
    return (before & bit_of(thread)) != 0;
  }

  // True if the thread has been woken; false after a poke or at the deadline.
  template <class Deadline>
  bool sleep(std::size_t thread, Deadline limit) noexcept {
    semaphores_[thread].acquire_until(limit);
    // Acquire, with wake_one(): we may be here before its release of the semaphore.
    return (word_of(thread).load(std::memory_order_acquire) & bit_of(thread)) == 0;
  }

  // ---- Any thread ----

  bool wake_one() noexcept {
    for (std::size_t i = 0; i < marks_.size(); ++i) {
      std::uint64_t seen = marks_[i].bits.load(std::memory_order_relaxed);
      while (seen != 0) {
        if (marks_[i].bits.compare_exchange_weak(seen, seen & (seen - 1), std::memory_order_release,
                                                 std::memory_order_relaxed)) {
          poke((i * word_bits) + static_cast<std::size_t>(std::countr_zero(seen)));
          return true;
        }
      }
    }
    return false;
  }

  void poke(std::size_t thread) noexcept { semaphores_[thread].release(); }

  [[nodiscard]] bool empty() const noexcept {
    return std::ranges::all_of(
        marks_, [](const mark& word) { return word.bits.load(std::memory_order_relaxed) == 0; });
  }

 private:
  static constexpr std::size_t word_bits = 64;

  struct mark {
    Sync::template atomic<std::uint64_t> bits{0};
  };

  auto& word_of(std::size_t thread) noexcept { return marks_[thread / word_bits].bits; }
  static std::uint64_t bit_of(std::size_t thread) {
    return std::uint64_t{1} << (thread % word_bits);
  }

  std::vector<mark> marks_;
  std::vector<Semaphore> semaphores_;
};

}  // namespace skua::detail
