#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <functional>
#include <iterator>
#include <optional>
#include <skua/detail/callable.hpp>
#include <skua/fork_join.hpp>
#include <skua/thread_pool.hpp>
#include <type_traits>
#include <utility>

namespace skua {
namespace detail {

// A quicksort whose two sides are forked. It keeps O(n log n) on any input.
template <std::random_access_iterator Iterator, class Less>
class sorter {
 public:
  sorter(pool_at_site pool, Less& less) noexcept : pool_(pool), less_(less) {}

  void sort(Iterator first, Iterator last) {
    const auto greater = [&](auto&& a, auto&& b) { return less(b, a); };
    if (std::ranges::is_sorted(first, last, std::ref(less_))) {
      return;
    }
    if (std::ranges::is_sorted(first, last, greater)) {
      std::ranges::reverse(first, last);
      return;
    }
    // Before any element moves, so that a pool which refuses leaves them as they were.
    std::optional<visit> inside;
    if (last - first >= smallest_forked) {
      inside.emplace(pool_.pool);
    }
    const auto depth = 2 * std::bit_width(static_cast<std::size_t>(last - first));
    sort(first, last, static_cast<int>(depth), false);
  }

 private:
  using value = std::iter_value_t<Iterator>;

  // Copying these costs less than a mispredicted branch.
  static constexpr bool is_cheap = std::is_trivially_copyable_v<value> && std::copyable<value> &&
                                   sizeof(value) <= 16 &&
                                   std::is_same_v<std::iter_reference_t<Iterator>, value&>;
  static constexpr std::ptrdiff_t largest_unpartitioned = is_cheap ? 12 : 16;
  static constexpr std::ptrdiff_t smallest_forked = is_cheap ? 1024 : 128;

  bool less(auto&& a, auto&& b) const { return std::invoke(less_, a, b); }

  // If `bounded`, the element before `first` is final, and no greater than any in the range.
  void sort(Iterator first, Iterator last, int depth, bool bounded) {
    for (; last - first > largest_unpartitioned && depth > 0; --depth) {
      std::ranges::iter_swap(first, choose_pivot(first, last));
      if (bounded && !less(first[-1], *first)) {
        // The pivot is the least value, and all that equal it are done.
        first = partition(first + 1, last, first,
                          [&](auto&& item, auto&& pivot) { return !less(pivot, item); });
        continue;
      }
      const Iterator middle =
          partition(first + 1, last, first,
                    [&](auto&& item, auto&& pivot) { return less(item, pivot); }) -
          1;
      if (middle != first) {
        std::ranges::iter_swap(first, middle);
      }
      if (last - first >= smallest_forked) {
        fork_join(
            pool_, [&] { sort_side(first, middle, depth - 1, bounded); },
            [&] { sort_side(middle + 1, last, depth - 1, true); });
        return;
      }
      sort(first, middle, depth - 1, bounded);
      first = middle + 1;
      bounded = true;
    }
    finish(first, last);
  }

  void sort_side(Iterator first, Iterator last, int depth, bool bounded) {
    try {
      if (!failed_.load(std::memory_order_relaxed)) {
        sort(first, last, depth, bounded);
      }
    } catch (...) {
      failed_.store(true, std::memory_order_relaxed);
      throw;
    }
  }

  void finish(Iterator first, Iterator last) const {
    if (last - first > largest_unpartitioned) {
      std::ranges::make_heap(first, last, std::ref(less_));
      std::ranges::sort_heap(first, last, std::ref(less_));
      return;
    }
    for (Iterator next = first; next != last; ++next) {
      for (Iterator at = next; at != first; --at) {
        if constexpr (is_cheap && std::is_arithmetic_v<value>) {
          const value a = at[-1];
          const value b = *at;
          const bool swapped = less(b, a);
          at[-1] = swapped ? b : a;
          *at = swapped ? a : b;
        } else if (less(*at, at[-1])) {
          std::ranges::iter_swap(at, at - 1);
        } else {
          break;
        }
      }
    }
  }

  Iterator median(Iterator a, Iterator b, Iterator c) const {
    const bool ab = less(*a, *b);
    const bool bc = less(*b, *c);
    const bool ac = less(*a, *c);
    return ab == bc ? b : (ab == ac ? c : a);
  }

  // Samples at uneven steps, which regular patterns such as an organ pipe do not fool.
  Iterator choose_pivot(Iterator first, Iterator last) const {
    const auto size = last - first;
    if (size < 128) {
      return median(first + (size / 5), first + (size / 2), last - 1 - (size / 7));
    }
    const auto at = [&](int step) { return first + (size / 61 * step); };
    return median(median(at(2), at(23), at(47)), median(at(9), at(31), at(53)),
                  median(at(16), at(40), at(59)));
  }

  template <class GoesLeft>
  static Iterator partition(Iterator first, Iterator last, Iterator pivot, GoesLeft goes_left) {
    if constexpr (is_cheap) {
      // Swaps every element, so that nothing branches on a comparison.
      value bound = *pivot;
      Iterator split = first;
      for (; first != last; ++first) {
        value item = *first;
        const bool left = goes_left(item, bound);
        *first = *split;
        *split = item;
        split += left ? 1 : 0;
      }
      return split;
    } else {
      return std::ranges::partition(first, last,
                                    [&](auto&& item) { return goes_left(item, *pivot); })
          .begin();
    }
  }

  pool_at_site pool_;
  Less& less_;
  std::atomic<bool> failed_{false};
};

}  // namespace detail

// Sorts in place, and not stably. The result is the same at every pool size. If the comparator
// throws, the elements are left in no particular order, as std::sort leaves them.
template <std::ranges::random_access_range Range, class Less = std::less<>>
  requires std::sortable<std::ranges::iterator_t<Range>, Less>
void parallel_sort(detail::pool_at_site pool, Range&& range, Less less = {}) {
  detail::require_target(less);
  const auto first = std::ranges::begin(range);
  detail::sorter<std::ranges::iterator_t<Range>, Less>(pool, less)
      .sort(first, first + std::ranges::distance(range));
}

}  // namespace skua
