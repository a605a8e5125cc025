#pragma once

// Moving work in batches: a thread takes several items from elsewhere, runs one, and keeps the rest
// in a deque of its own, where thieves can reach them.

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <span>

#include "platform/cpu_hints.hpp"

namespace skua::detail {

// Each move takes a few cache lines from whoever fills the source, so it has to bring many items.
inline constexpr std::size_t largest_batch = 256;

template <class Deque, class T>
concept deque_of = requires(Deque& deque, std::span<T*> items) {
  { deque.try_reserve(items.size()) } -> std::same_as<bool>;
  deque.push_reserved(items);
};

// The part of `buffer` that may be filled. Room is made before items are taken, so that running out
// of memory loses none. Without a deque, there is room only for the one to run.
template <class T, deque_of<T> Deque>
std::span<T*> room_in(Deque* deque, std::span<T*> buffer) noexcept {
  return deque != nullptr && deque->try_reserve(buffer.size()) ? buffer : buffer.first(1);
}

// Returns the last item, or null, and keeps the others.
template <class T, deque_of<T> Deque>
T* keep(Deque* deque, std::span<T*> items) noexcept {
  if (items.size() > 1) {
    deque->push_reserved(items.first(items.size() - 1));
  }
  return items.empty() ? nullptr : items.back();
}

// Returns the first item, or null, and keeps the others so that they are popped in order.
template <class T, deque_of<T> Deque>
T* keep_in_order(Deque* deque, std::span<T*> items) noexcept {
  std::ranges::for_each(items, platform::prefetch_to_write);
  std::ranges::reverse(items);
  return keep(deque, items);
}

}  // namespace skua::detail
