#pragma once

// A split deque of pointers. Its owner pushes and pops the newest with no fence and no atomic
// read-modify-write; thieves take the oldest.
//
//        head            split            tail
//          |    shared     |    private     |
//
// Invariants:
//  - Thieves take only shared items, by compare-and-swap on the boundary (split, shared count).
//  - The owner shares half of its private items whenever it finds nothing shared.
//  - head and split only grow, so no boundary recurs until the 32-bit indices wrap. The owner gets
//    shared items back by taking them all, as a thief would, and pushing them again.
//  - If the owner stalls with only private items, a thief can raid: share them on its behalf.

#include <algorithm>
#include <atomic>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <new>
#include <skua/detail/ring.hpp>
#include <skua/detail/sync.hpp>
#include <span>

namespace skua::detail {

enum class steal_status : std::uint8_t { taken, empty, lost_race };

struct steal_result {
  steal_status status;
  std::size_t count = 0;
};

// Listener is called each time items become shared, and when the last shared one is stolen, as
// private ones may be behind it.
template <class T, std::invocable Listener, class Sync = native_sync,
          std::uint32_t FirstCapacity = 128>
class work_deque {
 public:
  explicit work_deque(Listener on_shared) : on_shared_(on_shared) {}
  work_deque(const work_deque&) = delete;
  work_deque& operator=(const work_deque&) = delete;
  ~work_deque() { ring_type::destroy(ring_.load(std::memory_order_relaxed)); }

  // ---- The owner ----

  // Throws std::bad_alloc, with the deque unchanged, if it cannot grow.
  [[gnu::always_inline]] void push(T* item) {
    if (!try_push(item)) [[unlikely]] {
      grow_and_push(item);
    }
  }

  // False if it may have to grow.
  [[nodiscard, gnu::always_inline]] bool try_push(T* item) noexcept {
    const index tail = tail_.load(std::memory_order_relaxed);
    if (!has_room_at(tail)) [[unlikely]] {
      return false;
    }
    slot(tail).store(item, std::memory_order_relaxed);
    extend_to(tail + 1);
    return true;
  }

  // For an item that the owner expects to take back at once. It stays private, and the listener is
  // not called: the caller must see to it that a raider comes if the owner stalls.
  [[gnu::always_inline]] void push_privately(T* item) {
    reserve_one();
    const index tail = tail_.load(std::memory_order_relaxed);
    slot(tail).store(item, std::memory_order_relaxed);
    tail_.store(tail + 1, std::memory_order_release);  // with raid()
  }

  // Makes a private push an ordinary one.
  void publish() noexcept { extend_to(tail_.load(std::memory_order_relaxed)); }

  // Pushes the items in order, into room that reserve() has made.
  void push_reserved(std::span<T* const> items) noexcept {
    index tail = tail_.load(std::memory_order_relaxed);
    for (T* item : items) {
      slot(tail++).store(item, std::memory_order_relaxed);
    }
    extend_to(tail);
  }

  [[gnu::noinline]] void reserve(std::size_t count) {
    const index tail = tail_.load(std::memory_order_relaxed);
    // Acquire, with steal(): a thief has read the slots that it took before they are reused.
    const index head = load_boundary(std::memory_order_acquire).head();
    ring_type* current = ring_.load(std::memory_order_relaxed);
    const std::size_t needed = std::size_t{tail - head} + count;
    if (current == nullptr || needed > current->capacity()) {
      current = ring_type::grow(current, std::max<std::size_t>(needed, FirstCapacity), head, tail);
      ring_.store(current, std::memory_order_release);  // with steal()
      slots_ = current->slots();
      mask_ = current->capacity() - 1;
    }
    limit_ = head + current->capacity();
  }

  [[nodiscard, gnu::always_inline]] bool has_room() const noexcept {
    return has_room_at(tail_.load(std::memory_order_relaxed));
  }

  // After this, the next push cannot throw.
  [[gnu::always_inline]] void reserve_one() {
    if (!has_room()) [[unlikely]] {
      reserve(1);
    }
  }

  [[nodiscard]] bool try_reserve(std::size_t count) noexcept {
    try {
      reserve(count);
      return true;
    } catch (const std::bad_alloc&) {
      return false;
    }
  }

  // Removes the newest item, for a caller that knows what it is. False if thieves have it.
  [[gnu::always_inline]] bool drop_newest() noexcept {
    return drop(tail_.load(std::memory_order_relaxed) - 1);
  }

  [[gnu::always_inline]] T* pop() noexcept {
    if (empty() || !drop_newest()) {
      return nullptr;
    }
    return slot(tail_.load(std::memory_order_relaxed)).load(std::memory_order_relaxed);
  }

  // As pop(), but with no fence if `alone` says that no thief has come, and that any later one
  // will see the store that was just made.
  template <std::predicate Alone>
  [[gnu::always_inline]] T* pop_alone(Alone alone) noexcept {
    if (empty()) {
      return nullptr;
    }
    const index newest = tail_.load(std::memory_order_relaxed) - 1;
    // No model needs the release, as Relacy lets a thread's relaxed store carry on its release
    // sequence. C++20 does not, and raid() acquires the items below from this store.
    tail_.store(newest, std::memory_order_release);
    if (!alone() && !drop(newest)) {
      return nullptr;
    }
    return slot(tail_.load(std::memory_order_relaxed)).load(std::memory_order_relaxed);
  }

  // Where the next item will go. An item keeps its place for as long as it is private.
  [[nodiscard]] std::uint32_t next_place() const noexcept {
    return tail_.load(std::memory_order_relaxed);
  }

  // For a prefetch. The deque must have a ring.
  [[nodiscard]] const void* next_slot() noexcept { return &slot(next_place()); }

  // After a light fence and true, whoever takes the item sees what the owner did before the fence.
  [[nodiscard]] bool holds_privately(std::uint32_t place, const T* item) noexcept {
    const boundary seen = load_boundary(std::memory_order_relaxed);
    return seen.shared != raided && place - seen.split < next_place() - seen.split &&
           slot(place).load(std::memory_order_relaxed) == item;
  }

  // May give null when a thief got there first.
  T* pop_oldest() noexcept {
    share_half(tail_.load(std::memory_order_relaxed));
    T* item = nullptr;
    return steal({&item, 1}).count == 1 ? item : nullptr;
  }

  // For an owner that is about to be busy for long enough to make that worth a compare-and-swap.
  void share_all() noexcept {
    const index tail = tail_.load(std::memory_order_relaxed);
    for (boundary seen = load_boundary(std::memory_order_relaxed); seen.split != tail;) {
      if (try_move(seen, {tail, distance(seen.head(), tail)})) {
        on_shared_();
        return;
      }
    }
  }

  [[nodiscard]] std::size_t capacity() const noexcept { return std::size_t{mask_} + 1; }

  // Frees the rings of an empty deque. No thief may be inside steal(). Another thread may call it
  // while it keeps the owner from pushing.
  void release_memory() noexcept {
    ring_type::destroy(ring_.exchange(nullptr, std::memory_order_relaxed));
    mask_ = 0;
    limit_ = tail_.load(std::memory_order_relaxed);
  }

  // ---- Any thread ----

  // Takes the older half of the shared items, or as many as fit, oldest first. `wanted` is asked
  // while those items are known to be in the deque, and can call the theft off.
  template <std::predicate Wanted>
  steal_result steal(std::span<T*> loot, Wanted wanted) noexcept {
    // Acquire, with try_move(): the shared slots, and what they point to, are written.
    boundary seen = load_boundary(std::memory_order_acquire);
    if (seen.shared <= 0 || !wanted()) {
      return {steal_status::empty};
    }
    const index count = (std::min)(half(seen.shared), static_cast<index>(loot.size()));
    ring_type& source = *ring_.load(std::memory_order_acquire);  // with reserve()
    for (index i = 0; i < count; ++i) {
      loot[i] = source[seen.head() + i].load(std::memory_order_relaxed);
    }
    if (!try_move(seen, {seen.split, seen.shared - static_cast<std::int32_t>(count)})) {
      return {steal_status::lost_race};
    }
    if (count == static_cast<index>(seen.shared)) {
      on_shared_();  // a push that saw these items shared has told nobody
    }
    return {steal_status::taken, count};
  }

  steal_result steal(std::span<T*> loot) noexcept {
    return steal(loot, [] { return true; });
  }

  // Shares every private item if none is shared, unless the owner acts first. It costs a heavy
  // fence, so it is a last resort.
  void raid() noexcept {
    boundary seen = load_boundary(std::memory_order_relaxed);
    if (seen.shared > 0 || empty() || !try_move(seen, {seen.split, raided})) {
      return;
    }
    seen.shared = raided;
    // With move_tail(): either we see the owner's pop, or the owner sees the mark and settles the
    // matter by compare-and-swap. Only the owner removes an unused mark.
    Sync::heavy_fence();
    const index tail = tail_.load(std::memory_order_acquire);  // with move_tail()
    const std::int32_t count = distance(seen.split, tail);
    if (count > 0 && try_move(seen, {tail, count})) {
      on_shared_();
    }
  }

  // A snapshot. The tail is below the split while the owner takes items back, and that counts too.
  [[nodiscard]] std::size_t size() const noexcept {
    const boundary seen = load_boundary(std::memory_order_acquire);  // before the tail
    const std::int32_t hidden = distance(seen.split, tail_.load(std::memory_order_relaxed));
    return static_cast<std::size_t>((std::max)(seen.shared, 0)) +
           static_cast<std::size_t>(hidden < 0 ? 1 : hidden);
  }

  [[nodiscard]] bool has_shared() const noexcept {
    return load_boundary(std::memory_order_relaxed).shared > 0;
  }

  // The most that a steal would take now.
  [[nodiscard]] std::size_t stealable() const noexcept {
    return half((std::max)(load_boundary(std::memory_order_relaxed).shared, 0));
  }

  [[nodiscard]] bool empty() const noexcept {
    const boundary seen = load_boundary(std::memory_order_acquire);  // before the tail
    return seen.shared <= 0 && seen.split == tail_.load(std::memory_order_relaxed);
  }

 private:
  using index = std::uint32_t;
  using ring_type = ring<T, Sync>;

  // In place of a shared count of zero: a raider may be about to share the private items.
  static constexpr std::int32_t raided = -1;

  struct boundary {
    index split;
    std::int32_t shared;

    [[nodiscard]] index head() const { return split - static_cast<index>((std::max)(shared, 0)); }
  };

  static std::int32_t distance(index from, index to) {
    return static_cast<std::int32_t>(to - from);
  }
  static index half(std::int32_t count) { return static_cast<index>(count + 1) / 2; }

  [[nodiscard, gnu::always_inline]] bool has_room_at(index tail) const noexcept {
    return distance(tail, limit_) > 0;
  }

  [[gnu::always_inline]] auto& slot(index position) noexcept { return slots_[position & mask_]; }

  [[nodiscard, gnu::always_inline]] boundary load_boundary(std::memory_order order) const noexcept {
    return std::bit_cast<boundary>(boundary_.load(order));
  }

  // On failure, `seen` becomes the current boundary. Release publishes newly shared slots and
  // ends a thief's reads; acquire is the other side of both.
  bool try_move(boundary& seen, boundary next) noexcept {
    auto word = std::bit_cast<std::uint64_t>(seen);
    const bool moved =
        boundary_.compare_exchange_strong(word, std::bit_cast<std::uint64_t>(next),
                                          std::memory_order_acq_rel, std::memory_order_relaxed);
    seen = std::bit_cast<boundary>(word);
    return moved;
  }

  [[gnu::always_inline]] boundary move_tail(index tail) noexcept {
    tail_.store(tail, std::memory_order_release);  // with raid()
    Sync::light_fence();                           // with raid(), and a sleeper's last look
    return load_boundary(std::memory_order_relaxed);
  }

  [[gnu::always_inline]] bool drop(index newest) noexcept {
    const boundary seen = move_tail(newest);
    if (seen.shared > 0 && distance(seen.split, newest) >= 0) [[likely]] {
      return true;
    }
    return drop_at_boundary(newest, seen);
  }

  [[gnu::noinline]] void grow_and_push(T* item) {
    reserve(1);
    push_reserved({&item, 1});
  }

  [[gnu::always_inline]] void extend_to(index tail) noexcept {
    if (move_tail(tail).shared <= 0) [[unlikely]] {
      share_half(tail);
    }
  }

  [[gnu::noinline]] void share_half(index tail) noexcept {
    boundary seen = load_boundary(std::memory_order_relaxed);
    while (seen.shared <= 0 && distance(seen.split, tail) > 0 && !try_share_half(seen, tail)) {
    }
  }

  bool try_share_half(boundary& seen, index tail) noexcept {
    const index count = half(distance(seen.split, tail));
    if (!try_move(seen, {seen.split + count, static_cast<std::int32_t>(count)})) {
      return false;
    }
    on_shared_();
    return true;
  }

  // The tail is already at `newest`. On success the item is in the slot at the tail.
  [[gnu::noinline]] bool drop_at_boundary(index newest, boundary seen) noexcept {
    for (;;) {
      const std::int32_t other_private = distance(seen.split, newest);
      if (other_private < 0 && seen.shared <= 0) {
        // No model needs the release, as the tail only returns to the split. But in C++20 a relaxed
        // store would end the release sequence that a raid() acquires the tail from.
        tail_.store(newest + 1, std::memory_order_release);
        return false;
      }
      if (other_private > 0) {
        if (seen.shared > 0 || try_share_half(seen, newest)) {
          return true;
        }
      } else if (other_private == 0 && seen.shared != raided) {
        return true;
      } else if (try_move(seen, {newest + 1, 0})) {
        push_again(seen.head(), newest + 1);
        return true;
      }
    }
  }

  // Copies [first, end), which the owner has just taken, to start at `end`. The last one stays
  // outside the deque.
  void push_again(index first, index end) noexcept {
    const index count = end - first;
    for (index i = 0; i < count; ++i) {
      slot(end + i).store(slot(first + i).load(std::memory_order_relaxed),
                          std::memory_order_relaxed);
    }
    extend_to(end + count - 1);
  }

  // What thieves poll, apart from what the owner writes for each item.
  alignas(cache_line) Sync::template atomic<std::uint64_t> boundary_{0};
  Sync::template atomic<ring_type*> ring_{nullptr};
  Listener on_shared_;

  alignas(cache_line) Sync::template atomic<index> tail_{0};
  index limit_ = 0;  // the tail can reach this without a look at the head
  index mask_ = 0;
  ring_type::slot* slots_ = nullptr;
};

}  // namespace skua::detail
