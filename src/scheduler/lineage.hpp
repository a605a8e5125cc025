#pragma once

// What a thread's forks descend from: the forks that were stolen on the way to it, and the loops
// that those were parts of. A waiter reads it to tell whose forks it may run.
//
// Invariant: a lineage changes only while its thread has no forks, so it holds for all of them.
//
// Only its thread writes one. Another may read it from the `wanted` of a steal from that thread's
// forks: the deque orders the values, and the steal fails if they were stale.

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <skua/detail/sync.hpp>

namespace skua::detail {

class lineage {
  // Later ancestors go unnoted, which only costs a waiter the chance to help.
  static constexpr std::size_t longest = 31;

  struct list {
    std::array<const void*, longest> ancestors;
    std::size_t length = 0;
  };

 public:
  // For the time that a thread runs a fork which it has just stolen.
  class theft {
   public:
    theft(lineage& own, const void* fork) noexcept : own_(own) {
      own_.read(before_);
      own_.write(own_.victims_);
      own_.add(fork);
      ++own_.thefts_;
    }

    theft(const theft&) = delete;
    theft& operator=(const theft&) = delete;

    ~theft() {
      --own_.thefts_;
      own_.write(before_);
    }

   private:
    lineage& own_;
    list before_;
  };

  void prepare_to_steal_from(const lineage& victim) noexcept { victim.read(victims_); }

  // At the start of a theft, and for the rest of it.
  void add(const void* ancestor) noexcept {
    if (const std::size_t end = length(); end < longest && !includes(ancestor)) {
      ancestors_[end].store(ancestor, std::memory_order_relaxed);
      length_.store(end + 1, std::memory_order_relaxed);
    }
  }

  [[nodiscard]] bool includes(const void* ancestor) const noexcept {
    return std::any_of(ancestors_.begin(), ancestors_.begin() + length(), [&](const auto& each) {
      return each.load(std::memory_order_relaxed) == ancestor;
    });
  }

  // How many are on the thread's stack.
  [[nodiscard]] unsigned thefts() const noexcept { return thefts_; }

 private:
  [[nodiscard]] std::size_t length() const noexcept {
    return length_.load(std::memory_order_relaxed);
  }

  void read(list& copy) const noexcept {
    copy.length = length();
    for (std::size_t i = 0; i < copy.length; ++i) {
      copy.ancestors[i] = ancestors_[i].load(std::memory_order_relaxed);
    }
  }

  void write(const list& copy) noexcept {
    for (std::size_t i = 0; i < copy.length; ++i) {
      ancestors_[i].store(copy.ancestors[i], std::memory_order_relaxed);
    }
    length_.store(copy.length, std::memory_order_relaxed);
  }

  alignas(cache_line) std::atomic<std::size_t> length_{0};
  std::array<std::atomic<const void*>, longest> ancestors_{};
  list victims_{};
  unsigned thefts_ = 0;
};

}  // namespace skua::detail
