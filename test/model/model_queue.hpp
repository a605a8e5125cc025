#pragma once

// The global queue, with no more guarantees than moodycamel's gives: an enqueue has no fence, order
// holds for each producer only, the size is a relaxed snapshot, and a dequeue can fail for nothing.

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <span>

#include "model_sync.hpp"

namespace skua::model {

template <class T>
class model_queue {
 public:
  void push(unsigned thread, T* item) {
    producer& own = producers_.at(thread);
    const std::size_t tail = own.tail.peek();
    own.items.at(tail) = item;
    own.tail.store(tail + 1, std::memory_order_release);
  }

  std::size_t pop(std::span<T*> room) {
    if (false_failures_ > 0 && choose(4) == 0) {
      --false_failures_;
      return 0;
    }
    const unsigned first = choose(most_threads);
    for (unsigned i = 0; i < most_threads; ++i) {
      if (const std::size_t count = producers_.at((first + i) % most_threads).pop(room)) {
        return count;
      }
    }
    return 0;
  }

  [[nodiscard]] bool empty() const { return std::ranges::all_of(producers_, &producer::empty); }

 private:
  struct producer {
    std::array<T*, 16> items{};
    atomic<std::size_t> head;
    atomic<std::size_t> tail;

    // No step is spent on a producer that has never pushed.
    [[nodiscard]] bool empty() const {
      return tail.peek() == 0 ||
             tail.load(std::memory_order_relaxed) <= head.load(std::memory_order_relaxed);
    }

    std::size_t pop(std::span<T*> room) {
      if (empty()) {
        return 0;
      }
      const std::size_t end = tail.load(std::memory_order_acquire);
      std::size_t first = head.peek();
      const std::size_t count = std::min(room.size(), end - std::min(end, first));
      if (!head.compare_exchange_strong(first, first + count, std::memory_order_relaxed,
                                        std::memory_order_relaxed)) {
        return 0;
      }
      std::ranges::copy(std::span(items).subspan(first, count), room.begin());
      return count;
    }
  };

  std::array<producer, most_threads> producers_;
  unsigned false_failures_ = choose(2);
};

}  // namespace skua::model
