#pragma once

// The queue that all threads share: one moodycamel queue for each lane. Callers are inside the
// roster's gate, so that renew() can replace the queues and with them the memory that they keep.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <skua/detail/job.hpp>
#include <span>

#include "memory/lock_free_queue.hpp"

namespace skua::detail {

// In the order in which they are served. A worker that blocks or loses its place leaves its jobs
// in `handed_over`, so that what it waits for does not queue behind newer tasks.
enum class lane : std::uint8_t { high, handed_over, normal, low };

inline constexpr std::array all_lanes{lane::high, lane::handed_over, lane::normal, lane::low};

class global_queue {
 public:
  using tokens = std::array<queue_tokens, all_lanes.size()>;

  global_queue() noexcept { renew(); }

  // False if memory ran out.
  [[nodiscard]] bool push(tokens& own, lane where, job* work) noexcept {
    return lanes_[index(where)]->push(own[index(where)], work);
  }

  std::size_t pop(tokens& own, lane where, std::span<job*> jobs) noexcept {
    return lanes_[index(where)]->pop(own[index(where)], jobs);
  }

  [[nodiscard]] std::size_t size(lane where) const noexcept { return lanes_[index(where)]->size(); }

  [[nodiscard]] std::size_t size() const noexcept {
    std::size_t total = 0;
    for (const lane where : all_lanes) {
      total += size(where);
    }
    return total;
  }

  // The queue must be empty, and every token destroyed.
  void renew() noexcept {
    for (auto& queue : lanes_) {
      queue.emplace();
    }
  }

 private:
  // NOLINTBEGIN(readability-identifier-naming): moodycamel's names
  struct traits : queue_traits {
    // Large enough to spread a block's header thinly, and small enough for the pooled allocator.
    static constexpr std::size_t BLOCK_SIZE = 128;
    // Consumers move on after every full batch, so a busy producer cannot starve a quiet one.
    static constexpr std::uint32_t EXPLICIT_CONSUMER_CONSUMPTION_QUOTA_BEFORE_ROTATE = 1;

    static void* malloc(std::size_t size) noexcept;
    static void free(void* memory) noexcept;
  };
  // NOLINTEND(readability-identifier-naming)

  static std::size_t index(lane where) { return static_cast<std::size_t>(where); }

  std::array<std::optional<lock_free_queue<job*, traits>>, all_lanes.size()> lanes_;
};

}  // namespace skua::detail
