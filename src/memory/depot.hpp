#pragma once

// The free blocks that no thread holds, and the slabs that they come from. All of it is lock-free.

#include <cstddef>
#include <skua/detail/pooled.hpp>

#include "memory/lock_free_queue.hpp"

namespace skua::detail {

constexpr std::size_t block_size(std::size_t size_class) {
  return size_class < 8 ? (size_class + 1) * 16 : (5 + (size_class % 4)) << ((size_class / 4) + 3);
}

// Trading this much at a time makes the depot's cost vanish.
inline constexpr std::size_t batch_bytes = 8192;

constexpr std::size_t batch_length(std::size_t size_class) {
  return batch_bytes / block_size(size_class);
}

struct batch {
  free_block* head = nullptr;
  std::size_t count = 0;
};

// One thread's way into the depot of one size class.
class depot_client {
 public:
  // Maps a slab if the depot is empty. Throws std::bad_alloc.
  batch take(std::size_t size_class);

  // False, if memory ran out: the batch is then still the caller's.
  [[nodiscard]] bool give(std::size_t size_class, batch blocks) noexcept;

  // Unmaps each slab that is wholly in the depot. Returns the blocks that it could not put back.
  [[nodiscard]] batch trim(std::size_t size_class) noexcept;

 private:
  void gather(std::size_t size_class, batch& open, void* block) noexcept;

  queue_tokens tokens_;
};

std::size_t mapped_bytes() noexcept;

// An estimate, which takes time in proportion to the number of threads.
std::size_t depot_bytes() noexcept;

}  // namespace skua::detail
