#pragma once

// A deque's storage: a power-of-two array that is indexed modulo its size. A ring keeps the ones
// that it outgrew, since a slow thief may still read them.

#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>

namespace skua::detail {

template <class T, class Sync>
class ring {
 public:
  using slot = Sync::template atomic<T*>;

  // Gives a ring of at least `needed` slots that holds [head, tail) of `old`, which may be null.
  static ring* grow(ring* old, std::size_t needed, std::uint32_t head, std::uint32_t tail) {
    if (needed > max_capacity) {
      throw std::bad_alloc();
    }
    const auto capacity = static_cast<std::uint32_t>(std::bit_ceil(needed));
    auto* grown = ::new (Sync::allocate(bytes(capacity))) ring(old, capacity);
    for (std::uint32_t i = head; old != nullptr && i != tail; ++i) {
      (*grown)[i].store((*old)[i].load(std::memory_order_relaxed), std::memory_order_relaxed);
    }
    return grown;
  }

  static void destroy(ring* newest) noexcept {
    while (newest != nullptr) {
      ring* doomed = std::exchange(newest, newest->outgrown_);
      for (std::uint32_t i = 0; i < doomed->capacity_; ++i) {
        (*doomed)[i].~slot();
      }
      Sync::deallocate(doomed, bytes(doomed->capacity_));
    }
  }

  [[nodiscard]] std::uint32_t capacity() const noexcept { return capacity_; }
  slot* slots() noexcept { return reinterpret_cast<slot*>(this + 1); }
  slot& operator[](std::uint32_t position) noexcept { return slots()[position & (capacity_ - 1)]; }

 private:
  // Keeps the difference of two 32-bit indices unambiguous.
  static constexpr std::size_t max_capacity = std::size_t{1} << 30;

  static std::size_t bytes(std::uint32_t capacity) {
    return sizeof(ring) + capacity * sizeof(slot);
  }

  ring(ring* outgrown, std::uint32_t capacity) : outgrown_(outgrown), capacity_(capacity) {
    for (std::uint32_t i = 0; i < capacity; ++i) {
      ::new (slots() + i) slot(nullptr);
    }
  }

  ring* outgrown_;
  std::uint32_t capacity_;
};

}  // namespace skua::detail
