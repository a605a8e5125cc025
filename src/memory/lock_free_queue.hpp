#pragma once

// The one wrapper around moodycamel's ConcurrentQueue. Three of its traits shape all uses:
//  - A failed dequeue does not mean empty, as a preempted consumer can hide items. Ask size().
//  - Producers without a token are never recycled, so every producer here has one.
//  - It keeps its blocks until it is destroyed, and a token must not outlive it.

// GCC warns that ThreadSanitizer does not model its fences; ordered_by_fences() sees to that.
#if defined(__SANITIZE_THREAD__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wtsan"
#endif

#include <concurrentqueue.h>

#include <concepts>
#include <cstddef>
#include <optional>
#include <span>

#include "platform/sanitizers.hpp"

namespace skua::detail {

struct queue_traits : moodycamel::ConcurrentQueueDefaultTraits {
  // NOLINTNEXTLINE(readability-identifier-naming)
  static constexpr std::size_t INITIAL_IMPLICIT_PRODUCER_HASH_SIZE = 0;
};

// One thread's way into one queue. Each half is made on first use.
struct queue_tokens {
  std::optional<moodycamel::ProducerToken> producer;
  std::optional<moodycamel::ConsumerToken> consumer;

  void reset() noexcept {
    producer.reset();
    consumer.reset();
  }
};

template <class T, class Traits = queue_traits>
class lock_free_queue {
 public:
  // False if memory ran out.
  [[nodiscard]] bool push(queue_tokens& tokens, const T& item) noexcept {
    return platform::ordered_by_fences([&] {
      if (!tokens.producer || !tokens.producer->valid()) [[unlikely]] {
        if (!tokens.producer.emplace(queue_).valid()) {
          return false;
        }
      }
      return queue_.enqueue(*tokens.producer, item);
    });
  }

  // Keeps the order of each producer's items.
  template <class Item>
    requires std::convertible_to<T, Item>
  std::size_t pop(queue_tokens& tokens, std::span<Item> items) noexcept {
    return platform::ordered_by_fences([&] {
      if (!tokens.consumer) [[unlikely]] {
        tokens.consumer.emplace(queue_);
      }
      return queue_.try_dequeue_bulk(*tokens.consumer, items.data(), items.size());
    });
  }

  // Counts each item that is seen to be pushed and that no consumer has in hand.
  [[nodiscard]] std::size_t size() const noexcept {
    return platform::ordered_by_fences([&] { return queue_.size_approx(); });
  }

 private:
  moodycamel::ConcurrentQueue<T, Traits> queue_{0};
};

}  // namespace skua::detail
