#include "memory/chart.hpp"

#include <algorithm>
#include <array>
#include <new>

#include "platform/cpu_hints.hpp"

namespace skua::detail {
namespace {

// About as many misses as a core can have under way.
constexpr std::size_t stretches = 32;
// Longer blocks gain nothing, as a batch has few of them.
constexpr std::size_t longest_charted = 512;

static_assert(block_size(0) >= 2 * sizeof(free_block));

// Each stretch but one also has a block with a second link.
std::size_t stretch_length(batch blocks) {
  return std::max<std::size_t>(blocks.count / stretches, 2) - 1;
}

// Charts `count` stretches, and returns the block after them. The list may end sooner.
free_block* draw_stretches(free_block* block, std::size_t count, std::size_t length) {
  if (count == 1 || block == nullptr) {
    for (; length > 0 && block != nullptr; --length) {
      block = block->next;
    }
    return block;
  }
  free_block* middle = draw_stretches(block->next, count / 2, length);
  ::new (block + 1) free_block{middle};
  return draw_stretches(middle, count / 2, length);
}

}  // namespace

void draw_chart(batch blocks, std::size_t size_class) noexcept {
  if (block_size(size_class) <= longest_charted) {
    draw_stretches(blocks.head, stretches, stretch_length(blocks));
  }
}

void prefetch_by_chart(batch blocks, std::size_t size_class) noexcept {
  if (block_size(size_class) > longest_charted) {
    return;
  }
  const auto move_to = [bytes = block_size(size_class)](free_block*& walker, free_block* block) {
    constexpr std::size_t line = 64;
    walker = block;
    for (std::size_t offset = 0; block != nullptr && offset < bytes; offset += line) {
      platform::prefetch_to_write(reinterpret_cast<char*>(block) + offset);
    }
  };
  std::array<free_block*, stretches> walkers{blocks.head};
  for (std::size_t count = 1; count < stretches; count *= 2) {
    for (std::size_t i = 0; i < count; ++i) {
      if (free_block* block = walkers[i]) {
        move_to(walkers[count + i], std::launder(block + 1)->next);
        move_to(walkers[i], block->next);
      }
    }
  }
  for (std::size_t left = stretch_length(blocks); left > 1; --left) {
    for (free_block*& walker : walkers) {
      move_to(walker, walker != nullptr ? walker->next : nullptr);
    }
  }
}

}  // namespace skua::detail
