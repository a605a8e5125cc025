#include "memory/depot.hpp"

#include <array>
#include <atomic>
#include <cstdint>
#include <new>
#include <span>
#include <utility>

#include "memory/chart.hpp"
#include "platform/pages.hpp"

namespace skua::detail {
namespace {

constexpr std::size_t slab_size = 64 * std::size_t{1024};

// Sits at the start of a slab. Only the one trimming thread uses it.
struct alignas(64) slab {
  slab* next_seen = nullptr;
  std::size_t free_count = 0;
  free_block* free_blocks = nullptr;

  static slab& of(free_block* block) {
    const std::size_t offset = reinterpret_cast<std::uintptr_t>(block) % slab_size;
    return *reinterpret_cast<slab*>(reinterpret_cast<char*>(block) - offset);
  }
};

constexpr std::size_t blocks_per_slab(std::size_t size_class) {
  return (slab_size - sizeof(slab)) / block_size(size_class);
}

constinit std::atomic<std::size_t> mapped{0};

// Never destroyed: blocks are freed until the last thread ends.
lock_free_queue<batch>& depot(std::size_t size_class) {
  using queues = std::array<lock_free_queue<batch>, size_class_count>;
  alignas(queues) static std::array<std::byte, sizeof(queues)> storage;
  static queues& all = *::new (storage.data()) queues;
  return all[size_class];
}

}  // namespace

batch depot_client::take(std::size_t size_class) {
  batch blocks;
  if (depot(size_class).pop(tokens_, std::span(&blocks, 1)) == 1) {
    prefetch_by_chart(blocks, size_class);
    return blocks;
  }
  // Linked in address order, which the prefetcher likes.
  auto* header = ::new (platform::map_aligned_pages(slab_size)) slab;
  auto* first = reinterpret_cast<char*>(header + 1);
  mapped.fetch_add(slab_size, std::memory_order_relaxed);
  for (std::size_t i = blocks_per_slab(size_class); i-- > 0;) {
    gather(size_class, blocks, first + (i * block_size(size_class)));
  }
  return blocks;
}

bool depot_client::give(std::size_t size_class, batch blocks) noexcept {
  draw_chart(blocks, size_class);
  return blocks.count == 0 || depot(size_class).push(tokens_, blocks);
}

void depot_client::gather(std::size_t size_class, batch& open, void* block) noexcept {
  if (open.count >= batch_length(size_class) && give(size_class, open)) {
    open = {};
  }
  open = {::new (block) free_block{open.head}, open.count + 1};
}

batch depot_client::trim(std::size_t size_class) noexcept {
  slab* seen = nullptr;
  batch blocks;
  for (std::size_t left = depot(size_class).size();
       left > 0 && depot(size_class).pop(tokens_, std::span(&blocks, 1)) == 1; --left) {
    while (free_block* block = blocks.head) {
      blocks.head = block->next;
      slab& home = slab::of(block);
      if (home.free_count++ == 0) {
        home.next_seen = std::exchange(seen, &home);
      }
      block->next = std::exchange(home.free_blocks, block);
    }
  }

  batch kept;
  while (seen != nullptr) {
    slab& home = *std::exchange(seen, seen->next_seen);
    const slab found = std::exchange(home, {});
    if (found.free_count == blocks_per_slab(size_class)) {
      platform::unmap_pages(&home, slab_size);
      mapped.fetch_sub(slab_size, std::memory_order_relaxed);
      continue;
    }
    for (free_block* block = found.free_blocks; block != nullptr;) {
      gather(size_class, kept, std::exchange(block, block->next));
    }
  }
  return give(size_class, kept) ? batch{} : kept;
}

std::size_t mapped_bytes() noexcept { return mapped.load(std::memory_order_relaxed); }

std::size_t depot_bytes() noexcept {
  std::size_t batches = 0;
  for (std::size_t size_class = 0; size_class < size_class_count; ++size_class) {
    batches += depot(size_class).size();
  }
  return batches * batch_bytes;
}

}  // namespace skua::detail
