#pragma once

// The queue that all threads share, made of moodycamel queues. Callers are inside the roster's
// gate, so that renew() can replace the queues and with them the memory that they keep.
//
// A dequeue from one of those reads every producer's lines until its batch is full, and a full one
// writes a word that all consumers share. So the normal lane is in shards of a few producers each.
// The other lanes have one queue.

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <skua/detail/job.hpp>
#include <skua/detail/sync.hpp>
#include <span>
#include <utility>

#include "memory/lock_free_queue.hpp"
#include "platform/cpu_hints.hpp"

namespace skua::detail {

// In the order in which they are served. A worker that blocks or loses its place leaves its jobs
// in `handed_over`, so that what it waits for does not queue behind newer tasks.
enum class lane : std::uint8_t { high, handed_over, normal, low };

inline constexpr std::array all_lanes{lane::high, lane::handed_over, lane::normal, lane::low};

// Nearby is two shards: the one whose turn it is, and the one that last had jobs.
enum class reach : std::uint8_t { nearby, everywhere };

class global_queue {
  static constexpr std::size_t producers_per_shard = 4;
  static constexpr std::size_t most_shards = 16;
  static constexpr std::size_t queue_count = all_lanes.size() - 1 + most_shards;

 public:
  // One thread's way into every queue.
  class tokens {
   public:
    auto begin() noexcept { return each_.begin(); }
    auto end() noexcept { return each_.end(); }

   private:
    friend global_queue;

    std::uint8_t home_ = 0;      // the shard that it pushes to, once it has a producer token
    std::uint8_t next_ = 0;      // the shard whose turn it is
    std::uint8_t fruitful_ = 0;  // the last one that had jobs
    std::array<queue_tokens, queue_count> each_;
  };

  global_queue() noexcept { renew(); }

  // False if memory ran out.
  [[nodiscard, gnu::always_inline]] bool push(tokens& own, lane where, job* work) noexcept {
    // A thread has one producer token for a lane. It stays with the lane's first queue's tokens.
    queue_tokens& way_in = own.each_[index(where)];
    if (where == lane::normal && !(way_in.producer && way_in.producer->valid())) [[unlikely]] {
      return push_to_new_home(own, work);
    }
    return queues_[where == lane::normal ? own.home_ : index(where)]->push(way_in, slot(work));
  }

  std::size_t pop(tokens& own, lane where, std::span<job*> jobs,
                  reach how_far = reach::everywhere) noexcept {
    if (where == lane::normal && is_sharded()) {
      return pop_from_shards(own, jobs, how_far);
    }
    return pop_from(index(where), own, jobs);
  }

  // True if `reach::nearby` can miss a job.
  [[nodiscard]] bool is_sharded() const noexcept { return shards() > 1; }

  [[nodiscard]] std::size_t size(lane where) const noexcept {
    std::size_t total = 0;
    for (std::size_t i = where == lane::normal ? shards() : 1; i-- > 0;) {
      total += queues_[index(where) + i]->size();
    }
    return total;
  }

  [[nodiscard]] std::size_t size() const noexcept {
    std::size_t total = 0;
    for (const lane where : all_lanes) {
      total += size(where);
    }
    return total;
  }

  // The queue must be empty, and every token destroyed.
  void renew() noexcept {
    for (auto& queue : queues_) {
      queue.emplace();
    }
    producers_.store(0, std::memory_order_relaxed);
  }

 private:
  // NOLINTBEGIN(readability-identifier-naming): moodycamel's names
  struct traits : queue_traits {
    // A producer waits for several cache lines at the start of each block. This is the largest that
    // the pooled allocator holds.
    static constexpr std::size_t BLOCK_SIZE = 512;
    // pop_from() does the rotating. moodycamel's moves each consumer on by the batches that all
    // have taken, so two that alternate between two producers stay on the same one.
    static constexpr std::uint32_t EXPLICIT_CONSUMER_CONSUMPTION_QUOTA_BEFORE_ROTATE = UINT32_MAX;

    static void* malloc(std::size_t size) noexcept;
    static void free(void* memory) noexcept;
  };
  // NOLINTEND(readability-identifier-naming)

  // A job in a block. Consumers read the block's lines last, so each would stall the producer. Only
  // the constructor that moodycamel calls can know which come next, and ask for them early.
  struct slot {
    explicit slot(job* queued) noexcept : work(queued) {}
    slot(const slot& given) noexcept : work(given.work) { platform::prefetch_to_write_ahead(this); }
    slot& operator=(const slot&) = delete;
    operator job*() const noexcept { return work; }  // for a dequeue

    job* work;
  };

  // A lane's first queue. The shards come first, then the other lanes.
  static std::size_t index(lane where) {
    constexpr std::array<std::size_t, all_lanes.size()> first{most_shards, most_shards + 1, 0,
                                                              most_shards + 2};
    return first[std::to_underlying(where)];
  }

  // Those in use. A producer is counted before it pushes, so whatever shows a thread the job shows
  // it the shard too.
  [[nodiscard]] std::size_t shards() const noexcept {
    const std::size_t producers = producers_.load(std::memory_order_relaxed);
    return std::min((producers + producers_per_shard - 1) / producers_per_shard, most_shards);
  }

  std::size_t pop_from(std::size_t chosen, tokens& own, std::span<job*> jobs) noexcept {
    const std::size_t taken = queues_[chosen]->pop(own.each_[chosen], jobs);
    // A short batch has been to every producer. A full one may have passed a quiet producer over,
    // and each new token starts at the next one.
    if (taken == jobs.size()) {
      own.each_[chosen].consumer.reset();
    }
    return taken;
  }

  [[gnu::cold]] bool push_to_new_home(tokens& own, job* work) noexcept;
  std::size_t pop_from_shards(tokens& own, std::span<job*> jobs, reach how_far) noexcept;

  alignas(cache_line) std::atomic<std::size_t> producers_{0};  // of the normal lane, so far
  alignas(cache_line) std::array<std::optional<lock_free_queue<slot, traits>>, queue_count> queues_;
};

}  // namespace skua::detail
