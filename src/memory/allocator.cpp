#include "memory/allocator.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <new>
#include <skua/detail/pooled.hpp>
#include <skua/detail/sync.hpp>
#include <utility>

#include "memory/depot.hpp"
#include "platform/pages.hpp"
#include "platform/sanitizers.hpp"
#include "platform/thread.hpp"

namespace skua::detail {

constinit thread_local std::array<free_list, size_class_count> free_lists{};

namespace {

// A sanitizer must see each allocation, so there the lists stay empty and roomless, and every call
// reaches operator new or delete.
constexpr bool pooling = !platform::thread_sanitizer && !platform::address_sanitizer;

// Less growth than this is not worth a trim.
constexpr std::size_t trim_threshold = std::size_t{1} << 20;
// A thread that is never idle trims as it frees, but only this much or more, as it may need the
// memory again at once.
constexpr std::size_t eager_trim_threshold = 8 * trim_threshold;
// Sizing up the depot is slow, so a thread gives it this many batches before it looks again.
constexpr unsigned batches_between_looks = 128;
// From this size, an array gets pages of its own.
constexpr std::size_t smallest_mapped_array = 32 * std::size_t{1024};

constinit std::atomic<bool> trimming{false};
constinit std::atomic<std::size_t> mapped_after_trim{0};
constinit std::atomic<std::size_t> free_after_trim{0};

// The rest of a thread's cache. The spare batch keeps a thread that allocates and frees around a
// list's limit away from the depot.
struct reserve {
  depot_client depot;
  batch spare;
};

void give_all_back() noexcept;

struct thread_reserves {
  // Built in place on first use, since freeing a block must not need memory.
  alignas(reserve) std::array<std::byte, sizeof(reserve) * size_class_count> storage{};
  reserve* built = nullptr;
  platform::exit_hook at_exit{give_all_back};
  unsigned batches_given = 0;
  bool trims_when_idle = false;
};

constinit thread_local thread_reserves reserves;

reserve& reserve_of(std::size_t size_class) noexcept {
  if (reserves.built == nullptr) [[unlikely]] {
    reserves.built = reinterpret_cast<reserve*>(reserves.storage.data());
    std::uninitialized_value_construct_n(reserves.built, size_class_count);
    reserves.at_exit.arm();
  }
  return reserves.built[size_class];
}

void push_all(std::size_t size_class, batch blocks) noexcept {
  while (blocks.head != nullptr) {
    deallocate_block(std::exchange(blocks.head, blocks.head->next), size_class);
  }
}

batch take_list(std::size_t size_class) noexcept {
  batch blocks{std::exchange(free_lists[size_class], {}).head, 0};
  for (const free_block* block = blocks.head; block != nullptr; block = block->next) {
    ++blocks.count;
  }
  return blocks;
}

void flush(std::size_t size_class) noexcept {
  reserve& own = reserve_of(size_class);
  for (const batch blocks : {take_list(size_class), std::exchange(own.spare, {})}) {
    if (!own.depot.give(size_class, blocks)) {
      push_all(size_class, blocks);
    }
  }
}

void give_all_back() noexcept {
  give_up_cached_blocks();
  std::destroy_n(std::exchange(reserves.built, nullptr), size_class_count);
}

bool time_to_look() noexcept {
  return reserves.batches_given >= batches_between_looks &&
         std::exchange(reserves.batches_given, 0U);
}

// Waiting for the free memory to double keeps the cost of all trims in proportion to the frees.
bool mostly_free() noexcept {
  const std::size_t free = depot_bytes();
  return free > mapped_bytes() / 2 &&
         free > eager_trim_threshold + (2 * free_after_trim.load(std::memory_order_relaxed));
}

}  // namespace

void* allocate_from_empty_list(std::size_t size_class) {
  if constexpr (!pooling) {
    return ::operator new(block_size(size_class));
  }
  reserve& own = reserve_of(size_class);
  const batch blocks =
      own.spare.head != nullptr ? std::exchange(own.spare, {}) : own.depot.take(size_class);
  const std::size_t length = batch_length(size_class);
  free_lists[size_class] = {blocks.head->next, length - std::min(length, blocks.count - 1)};
  return blocks.head;
}

void free_to_full_list(void* memory, std::size_t size_class) noexcept {
  if constexpr (!pooling) {
    ::operator delete(memory);
    return;
  }
  reserve& own = reserve_of(size_class);
  free_list& list = free_lists[size_class];
  if (list.head != nullptr && own.depot.give(size_class, own.spare)) {
    own.spare = {std::exchange(list.head, nullptr), batch_length(size_class)};
  }
  list = {::new (memory) free_block{list.head}, batch_length(size_class) - 1};

  ++reserves.batches_given;
  if (!reserves.trims_when_idle && time_to_look() && mostly_free()) {
    trim_allocator();
  }
}

bool allocator_needs_trim() noexcept {
  if (mapped_bytes() > mapped_after_trim.load(std::memory_order_relaxed) + trim_threshold) {
    return true;
  }
  return time_to_look() &&
         depot_bytes() > free_after_trim.load(std::memory_order_relaxed) + trim_threshold;
}

void give_up_cached_blocks() noexcept {
  for (std::size_t size_class = 0; pooling && size_class < size_class_count; ++size_class) {
    flush(size_class);
  }
}

void trim_allocator() noexcept {
  if (!pooling || trimming.exchange(true, std::memory_order_acquire)) {
    return;
  }
  give_up_cached_blocks();
  for (std::size_t size_class = 0; size_class < size_class_count; ++size_class) {
    push_all(size_class, reserve_of(size_class).depot.trim(size_class));
  }
  mapped_after_trim.store(mapped_bytes(), std::memory_order_relaxed);
  free_after_trim.store(depot_bytes(), std::memory_order_relaxed);
  trimming.store(false, std::memory_order_release);
}

void trim_when_idle() noexcept { reserves.trims_when_idle = true; }

void* native_sync::allocate(std::size_t size) {
  return pooling && size >= smallest_mapped_array ? platform::map_pages(size)
                                                  : pooled::operator new(size);
}

void native_sync::deallocate(void* memory, std::size_t size) noexcept {
  if (pooling && size >= smallest_mapped_array) {
    platform::unmap_pages(memory, size);
  } else {
    pooled::operator delete(memory, size);
  }
}

}  // namespace skua::detail
