#include "memory/allocator.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <skua/detail/pooled.hpp>
#include <skua/detail/sync.hpp>
#include <span>
#include <thread>
#include <vector>

#include "memory/depot.hpp"
#include "support/sanitizers.hpp"
#include "support/sized_pool.hpp"

namespace skua::test {
namespace {

// Memory that holds one value throughout, unless another allocation overlaps it.
class stamped_memory {
 public:
  stamped_memory(std::size_t size, std::size_t serial)
      : bytes_(static_cast<std::byte*>(detail::native_sync::allocate(size)), release{size}),
        stamp_(static_cast<std::byte>(serial)) {
    std::ranges::fill(all(), stamp_);
  }

  [[nodiscard]] bool intact() const {
    return std::ranges::count(all(), stamp_) == std::ssize(all());
  }
  [[nodiscard]] std::uintptr_t address() const {
    return reinterpret_cast<std::uintptr_t>(bytes_.get());
  }

 private:
  struct release {
    std::size_t size;
    void operator()(std::byte* bytes) const { detail::native_sync::deallocate(bytes, size); }
  };

  [[nodiscard]] std::span<std::byte> all() const {
    return {bytes_.get(), bytes_.get_deleter().size};
  }

  std::unique_ptr<std::byte, release> bytes_;
  std::byte stamp_;
};

std::vector<stamped_memory> allocate_stamped(std::size_t count, std::size_t size) {
  std::vector<stamped_memory> blocks;
  blocks.reserve(count);
  for (std::size_t serial = 0; serial < count; ++serial) {
    blocks.emplace_back(size, serial);
  }
  return blocks;
}

bool all_intact(const std::vector<stamped_memory>& blocks) {
  return std::ranges::all_of(blocks, &stamped_memory::intact);
}

TEST(size_classes, each_size_gets_the_smallest_block_that_holds_it) {
  for (std::size_t size = 1; size <= detail::largest_block; ++size) {
    const std::size_t size_class = detail::size_class_of(size);
    ASSERT_LT(size_class, detail::size_class_count);
    ASSERT_GE(detail::block_size(size_class), size);
    ASSERT_TRUE(size_class == 0 || detail::block_size(size_class - 1) < size) << size;
    ASSERT_LE(detail::block_size(size_class) - size, std::max<std::size_t>(15, size / 4));
  }
}

TEST(allocator, memory_of_any_size_is_aligned_and_overlaps_no_other) {
  for (const std::size_t size : {1U, 16U, 17U, 48U, 128U, 129U, 700U, 5120U, 5121U, 40'000U}) {
    const auto blocks = allocate_stamped(2 + (200'000 / (size + 16)), size);
    EXPECT_TRUE(all_intact(blocks)) << size;
    for (const stamped_memory& block : blocks) {
      ASSERT_EQ(block.address() % alignof(std::max_align_t), 0U) << size;
    }
  }
}

TEST(allocator, an_over_aligned_object_gets_its_alignment) {
  struct alignas(256) wide : detail::pooled {};
  std::array<std::unique_ptr<wide>, 8> objects;
  for (auto& object : objects) {
    object = std::make_unique<wide>();
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(object.get()) % 256, 0U);
  }
}

TEST(allocator, threads_may_free_each_others_blocks_while_they_trim) {
  constexpr std::size_t threads = 4;
  std::array<std::vector<stamped_memory>, threads> held;
  for (std::size_t round = 0; round < 20; ++round) {
    run_on_threads(threads, [&](std::size_t thread) {
      auto& inherited = held.at((thread + round) % threads);
      auto fresh = allocate_stamped(3000, 48);
      detail::trim_allocator();
      EXPECT_TRUE(all_intact(inherited));
      inherited = std::move(fresh);
    });
  }
}

// Under a sanitizer every block comes from operator new, so there are no slabs to count.
#ifndef SKUA_TEST_SANITIZED

class slabs : public testing::Test {
 protected:
  static constexpr std::size_t block = 1024;
  static constexpr std::size_t megabyte = std::size_t{1} << 20;
  static constexpr std::size_t blocks_per_megabyte = megabyte / block;

  slabs() {
    detail::trim_allocator();
    at_start_ = detail::mapped_bytes();
  }

  [[nodiscard]] std::size_t growth() const {
    return std::max(detail::mapped_bytes(), at_start_) - at_start_;
  }

 private:
  std::size_t at_start_ = 0;
};

TEST_F(slabs, blocks_that_another_thread_frees_are_used_again) {
  for (int round = 0; round < 20; ++round) {
    auto blocks = allocate_stamped(blocks_per_megabyte, block);
    std::thread([&] { blocks.clear(); }).join();
  }
  EXPECT_LT(growth(), 2 * megabyte);
}

TEST_F(slabs, a_thread_that_ends_leaves_no_block_behind) {
  run_on_threads(50, [](std::size_t) { allocate_stamped(20, block); });
  detail::trim_allocator();
  EXPECT_EQ(growth(), 0U);
}

TEST_F(slabs, a_trim_gives_a_burst_back) {
  EXPECT_FALSE(detail::allocator_needs_trim());
  allocate_stamped(4 * blocks_per_megabyte, block);
  EXPECT_GT(growth(), 3 * megabyte);
  EXPECT_TRUE(detail::allocator_needs_trim());
  detail::trim_allocator();
  EXPECT_EQ(growth(), 0U);
  EXPECT_FALSE(detail::allocator_needs_trim());
}

TEST_F(slabs, a_trim_keeps_only_the_slabs_that_are_in_use) {
  auto blocks = allocate_stamped(4 * blocks_per_megabyte, block);
  std::erase_if(blocks, [serial = 0](const auto&) mutable { return serial++ % 1000 != 0; });
  detail::trim_allocator();
  EXPECT_LT(growth(), megabyte);
  const auto later = allocate_stamped(blocks_per_megabyte, block);
  EXPECT_TRUE(all_intact(blocks));
  EXPECT_TRUE(all_intact(later));
}

TEST_F(slabs, the_blocks_that_sleeping_workers_freed_last_keep_no_slab) {
  thread_pool pool(12);
  latch allocated(pool.size());
  run_together(pool, pool.size(), [&] {
    auto blocks = allocate_stamped(2 * blocks_per_megabyte, block);
    allocated.arrive_and_wait();
    // The rest, one from each slab, are freed last.
    std::erase_if(blocks, [serial = 0](const auto&) mutable { return serial++ % 64 != 0; });
  });
  EXPECT_TRUE(eventually([&] { return growth() < 3 * megabyte; })) << growth();
}

TEST_F(slabs, a_thread_that_is_never_idle_trims_as_it_frees) {
  allocate_stamped(64 * blocks_per_megabyte, block);
  EXPECT_LT(growth(), 32 * megabyte);
}

TEST_F(slabs, a_thread_that_trims_when_idle_keeps_a_burst_until_then) {
  std::thread([] {
    detail::trim_when_idle();
    allocate_stamped(32 * blocks_per_megabyte, block);
  }).join();
  EXPECT_GT(growth(), 31 * megabyte);
  detail::trim_allocator();
}

#endif

}  // namespace
}  // namespace skua::test
