#pragma once

// The allocator's fast path: each thread has a free list for each size class. Any thread may free
// any block. Lists that fill up or run dry are traded whole, in src/memory.

#include <array>
#include <cstddef>
#include <cstdint>
#include <new>
#include <skua/detail/export.hpp>

namespace skua::detail {

inline constexpr std::size_t largest_block = 5120;

// Classes are 16 bytes apart up to 128; after that there are four to each doubling.
constexpr std::size_t size_class_of(std::size_t size) {
  if (size <= 128) {
    return (size - 1) / 16;
  }
  std::size_t first = 8;
  std::size_t step = 32;
  for (; size > 8 * step; step *= 2) {
    first += 4;
  }
  return first + ((size - 1) / step) - 4;
}

inline constexpr std::size_t size_class_count = size_class_of(largest_block) + 1;

struct free_block {
  free_block* next;
};

struct free_list {
  free_block* head = nullptr;
  std::size_t room = 0;  // blocks that it can still take
};

SKUA_API extern constinit thread_local std::array<free_list, size_class_count> free_lists;

SKUA_API void* allocate_from_empty_list(std::size_t size_class);
SKUA_API void free_to_full_list(void* memory, std::size_t size_class) noexcept;

[[gnu::always_inline]] inline void* allocate_block(std::size_t size_class) {
  free_list& list = free_lists[size_class];
  free_block* block = list.head;
  if (block == nullptr) [[unlikely]] {
    return allocate_from_empty_list(size_class);
  }
  list.head = block->next;
  ++list.room;
  return block;
}

[[gnu::always_inline]] inline void deallocate_block(void* memory, std::size_t size_class) noexcept {
  free_list& list = free_lists[size_class];
  if (list.room == 0) [[unlikely]] {
    free_to_full_list(memory, size_class);
    return;
  }
  list.head = ::new (memory) free_block{list.head};
  --list.room;
}

// Derive from this, and `new` and `delete` use the free lists wherever the object fits.
struct pooled {
  // NOLINTNEXTLINE(misc-new-delete-overloads): the sized delete below is its partner
  [[gnu::always_inline]] static void* operator new(std::size_t size) {
    return size <= largest_block ? allocate_block(size_class_of(size)) : ::operator new(size);
  }

  [[gnu::always_inline]] static void operator delete(void* memory, std::size_t size) noexcept {
    if (size <= largest_block) {
      deallocate_block(memory, size_class_of(size));
    } else {
      ::operator delete(memory);
    }
  }

  static void* operator new(std::size_t size, std::align_val_t alignment) {
    return ::operator new(size, alignment);
  }

  static void operator delete(void* memory, std::align_val_t alignment) noexcept {
    ::operator delete(memory, alignment);
  }
};

}  // namespace skua::detail
